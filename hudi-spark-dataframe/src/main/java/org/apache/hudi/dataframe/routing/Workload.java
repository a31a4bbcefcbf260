package org.apache.hudi.dataframe.routing;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import org.apache.hudi.dataframe.accounting.Tally;
import org.apache.hudi.dataframe.files.Change;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** How much the routing shuffle's map stage sent where. It grows with partitions and file groups, not with rows. */
public final class Workload implements Tally.Report<Workload> {
    private static final long serialVersionUID = 1L;

    /** A number of changes, and their size in memory. */
    static final class Load implements Serializable {
        private static final long serialVersionUID = 1L;

        long rows;
        long bytes;
        boolean doubtful;

        void add(long moreRows, long moreBytes) {
            rows += moreRows;
            bytes += moreBytes;
        }
    }

    /** The changes of one partition. */
    static final class Partition implements Serializable {
        private static final long serialVersionUID = 1L;

        final HashMap<UTF8String, Load> files = new HashMap<>();
        final Load newKeys = new Load();

        /** The bytes of the new keys by lane. Only the driver's sum has them. */
        long[] laneBytes = {};
    }

    private final HashMap<UTF8String, Partition> partitions = new HashMap<>();
    private final ArrayList<UnsafeRow> sample = new ArrayList<>();
    private final int lane;
    private long sampleBytesLeft;
    private long rows;

    /** @param sampleBytes how much of the first new rows to keep, to measure how large they are in a file */
    Workload(int lane, long sampleBytes) {
        this.lane = lane;
        this.sampleBytesLeft = sampleBytes;
    }

    void observe(Change change) {
        add(change.partition(), change.fileId(), 1, change.bytes()).doubtful |=
                change.verdict() == Change.Verdict.DOUBTFUL;
        if (sampleBytesLeft > 0 && change.isNewKey() && change.action() == Change.Action.UPSERT) {
            sample.add(change.row().copy());
            sampleBytesLeft -= change.bytes();
        }
    }

    /** Notes changes to a file group, or new keys if it is null. */
    Load add(UTF8String partitionPath, @Nullable UTF8String fileId, long count, long bytes) {
        Partition partition = entry(partitions, partitionPath, Partition::new);
        Load load = fileId == null ? partition.newKeys : entry(partition.files, fileId, Load::new);
        load.add(count, bytes);
        rows += count;
        return load;
    }

    @Override
    public void add(Workload task) {
        task.partitions.forEach((path, theirs) -> {
            theirs.files.forEach((fileId, load) -> add(path, fileId, load.rows, load.bytes).doubtful |= load.doubtful);
            add(path, null, theirs.newKeys.rows, theirs.newKeys.bytes);
            Partition ours = entry(partitions, path, Partition::new);
            if (theirs.newKeys.rows > 0) {
                ours.laneBytes = Arrays.copyOf(ours.laneBytes, Math.max(ours.laneBytes.length, task.lane + 1));
                ours.laneBytes[task.lane] += theirs.newKeys.bytes;
            }
        });
        sample.addAll(task.sample);
    }

    /** Copies the key only when it is new: it points into a reused row. */
    private static <V> V entry(Map<UTF8String, V> map, UTF8String key, Supplier<V> create) {
        V value = map.get(key);
        if (value == null) {
            value = create.get();
            map.put(key.copy(), value);
        }
        return value;
    }

    @Override
    public long fingerprint() {
        return rows;
    }

    Map<UTF8String, Partition> partitions() {
        return partitions;
    }

    /** How many changes name a file group that has some. */
    long changes(String partition, String fileId) {
        Partition load = Objects.requireNonNull(partitions.get(UTF8String.fromString(partition)));
        return Objects.requireNonNull(load.files.get(UTF8String.fromString(fileId))).rows;
    }

    List<UnsafeRow> sample() {
        return sample;
    }

    /** The partitions that receive any change. */
    public List<String> partitionPaths() {
        return partitions.keySet().stream().map(UTF8String::toString).sorted().toList();
    }
}
