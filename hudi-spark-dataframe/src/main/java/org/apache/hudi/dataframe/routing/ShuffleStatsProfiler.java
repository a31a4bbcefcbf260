package org.apache.hudi.dataframe.routing;

import java.util.Arrays;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.stream.IntStream;
import org.apache.hudi.common.model.HoodieCommitMetadata;
import org.apache.hudi.util.Lazy;
import org.apache.spark.unsafe.types.UTF8String;

/**
 * Sizes new rows by their compressed shuffle blocks, scaled by the ratio of file bytes to shuffle bytes in the latest
 * commit that recorded it. Unlike a row count, this follows partitions whose rows differ in width.
 */
public final class ShuffleStatsProfiler implements SizingProfiler {
    /** In a commit's extra metadata: the shuffle bytes of the rows that it inserted. */
    public static final String SHUFFLE_BYTES = "hoodie.dataframe.shuffle.bytes";

    private final HoodieRoutingShuffle.MapOutput output;
    private final double[] shuffleBytesPerByte;
    private final Lazy<OptionalDouble> fileBytesPerShuffleByte;

    ShuffleStatsProfiler(HoodieRoutingShuffle.MapOutput output, CommitHistory history) {
        this.output = output;
        this.shuffleBytesPerByte = compression(output);
        this.fileBytesPerShuffleByte = Lazy.lazily(() -> history.latestFirst()
                .mapToDouble(ShuffleStatsProfiler::ratio)
                .filter(ratio -> ratio > 0)
                .findFirst());
    }

    /** For each reducer. Above Spark's limit the tracker has only averages for each block, and only their sum holds. */
    private static double[] compression(HoodieRoutingShuffle.MapOutput output) {
        long[] shuffled = output.reducerBytes();
        long[] sent = new long[shuffled.length];
        output.workload().partitions().forEach((path, partition) -> {
            sent[HoodieRoutingShuffle.reducer(path, null, sent.length)] += partition.newKeys.bytes;
            partition.files.forEach(
                    (fileId, load) -> sent[HoodieRoutingShuffle.reducer(path, fileId, sent.length)] += load.bytes);
        });
        double overall = (double) Arrays.stream(shuffled).sum()
                / Math.max(1, Arrays.stream(sent).sum());
        boolean exact = sent.length <= HoodieRoutingShuffle.EXACT_REDUCERS;
        return IntStream.range(0, sent.length)
                .mapToDouble(i -> exact && sent[i] > 0 ? (double) shuffled[i] / sent[i] : overall)
                .toArray();
    }

    private static double ratio(HoodieCommitMetadata commit) {
        String recorded = commit.getExtraMetadata().getOrDefault(SHUFFLE_BYTES, "");
        if (!recorded.matches("[1-9][0-9]{0,17}")) {
            return 0;
        }
        double insertedBytes = CommitHistory.baseFiles(commit).stream()
                .mapToDouble(file ->
                        (double) file.getFileSizeInBytes() * file.getNumInserts() / Math.max(1, file.getNumWrites()))
                .sum();
        return insertedBytes / Long.parseLong(recorded);
    }

    private double shuffleBytes(UTF8String partition, Workload.Load newKeys) {
        return newKeys.bytes
                * shuffleBytesPerByte[HoodieRoutingShuffle.reducer(partition, null, shuffleBytesPerByte.length)];
    }

    @Override
    public OptionalDouble fileBytes(UTF8String partition, Workload.Load newKeys) {
        return fileBytesPerShuffleByte.get().stream()
                .map(ratio -> ratio * shuffleBytes(partition, newKeys))
                .findFirst();
    }

    @Override
    public Map<String, String> commitMetadata() {
        double bytes = output.workload().partitions().entrySet().stream()
                .mapToDouble(partition -> shuffleBytes(partition.getKey(), partition.getValue().newKeys))
                .sum();
        return Map.of(SHUFFLE_BYTES, Long.toString(Math.round(bytes)));
    }
}
