package org.apache.hudi.dataframe.routing;

import java.util.List;
import java.util.OptionalDouble;
import org.apache.hudi.dataframe.plan.WriteContext;
import org.apache.hudi.util.Lazy;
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
        this.fileBytesPerByte = Lazy.lazily(() -> SampleFile.bytesPerByte(write, sample));
        this.defaultRowBytes = write.config().getCopyOnWriteRecordSizeEstimate();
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
}
