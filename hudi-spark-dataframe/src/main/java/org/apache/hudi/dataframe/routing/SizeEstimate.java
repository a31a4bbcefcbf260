package org.apache.hudi.dataframe.routing;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalDouble;
import org.apache.hudi.dataframe.files.Change;
import org.apache.hudi.dataframe.files.pages.FileSchema;
import org.apache.hudi.dataframe.files.pages.TrialFile;
import org.apache.hudi.dataframe.plan.FileJob;
import org.apache.hudi.dataframe.reasons.HudiHandle;
import org.apache.hudi.dataframe.stages.WriteContext;
import org.apache.hudi.util.Lazy;
import org.apache.parquet.io.ParquetEncodingException;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.unsafe.types.UTF8String;

/**
 * How large a partition's new keys will be in base files. The profiler's figure stands while it fits a sample of the
 * batch; on a first commit, or when rows have changed their width, the sample's does.
 */
final class SizeEstimate implements PiecePlanner.Sizes {
    private static final double AGREEMENT = 1.15;

    private final SizingProfiler profiler;
    private final Lazy<OptionalDouble> fileBytesPerByte;
    private final long defaultRowBytes;

    SizeEstimate(SizingProfiler profiler, WriteContext write, List<UnsafeRow> sample) {
        this.profiler = profiler;
        this.fileBytesPerByte = Lazy.lazily(() -> measure(write, sample));
        this.defaultRowBytes = write.plan().layout().defaultRowBytes();
    }

    /** Bytes in a file for each byte in memory; empty if there is no sample, or no way to encode it. */
    OptionalDouble fileBytesPerByte() {
        return fileBytesPerByte.get();
    }

    @Override
    public double fileBytes(UTF8String partition, Workload.Load newKeys) {
        if (fileBytesPerByte.get().isEmpty()) {
            return profiler.fileBytes(partition, newKeys).orElse((double) newKeys.rows * defaultRowBytes);
        }
        double sampled = newKeys.bytes * fileBytesPerByte.get().getAsDouble();
        double profiled = profiler.fileBytes(partition, newKeys).orElse(sampled);
        return profiled <= sampled * AGREEMENT && sampled <= profiled * AGREEMENT ? profiled : sampled;
    }

    private static OptionalDouble measure(WriteContext write, List<UnsafeRow> sample) {
        FileJob job = write.plan().files();
        FileSchema schema = new FileSchema(job.format(), write.spark().hadoopConfiguration());
        boolean orc = job.handles()
                .newFiles()
                .hudisFor()
                .filter(reason -> reason.code() == HudiHandle.ORC)
                .isPresent();
        if (sample.isEmpty() || orc || schema.obstacle().isPresent()) {
            return OptionalDouble.empty();
        }
        List<Map.Entry<UTF8String, InternalRow>> rows = sample.stream()
                .map(Change::new)
                .map(change -> Map.<UTF8String, InternalRow>entry(
                        change.key(),
                        Objects.requireNonNull(change.data(job.dataType().size()))))
                .toList();
        // The second half alone tells the cost of further rows: the first also pays for dictionaries and the footer.
        int half = rows.size() / 2;
        double fileBytes;
        try {
            fileBytes = Math.max(1, TrialFile.bytes(schema, rows) - TrialFile.bytes(schema, rows.subList(0, half)));
        } catch (ParquetEncodingException e) {
            // Hudi's handle may take what the trial does not, such as null elements. If not, the write says so.
            return OptionalDouble.empty();
        }
        return OptionalDouble.of(fileBytes
                / sample.stream()
                        .skip(half)
                        .mapToLong(UnsafeRow::getSizeInBytes)
                        .sum());
    }
}
