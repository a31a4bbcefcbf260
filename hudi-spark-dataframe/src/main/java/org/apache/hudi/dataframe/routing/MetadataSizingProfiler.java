package org.apache.hudi.dataframe.routing;

import java.util.OptionalDouble;
import org.apache.hudi.common.model.HoodieWriteStat;
import org.apache.hudi.util.Lazy;
import org.apache.spark.unsafe.types.UTF8String;

/** Sizes new rows by the average row of the base files that the latest commits wrote. */
public final class MetadataSizingProfiler implements SizingProfiler {
    private final Lazy<OptionalDouble> rowBytes;

    MetadataSizingProfiler(CommitHistory history) {
        this.rowBytes = Lazy.lazily(() -> history.latestFirst()
                .map(CommitHistory::baseFiles)
                .filter(files -> files.stream().anyMatch(file -> file.getNumWrites() > 0))
                .mapToDouble(files -> (double) files.stream()
                                .mapToLong(HoodieWriteStat::getFileSizeInBytes)
                                .sum()
                        / files.stream()
                                .mapToLong(HoodieWriteStat::getNumWrites)
                                .sum())
                .findFirst());
    }

    @Override
    public OptionalDouble fileBytes(UTF8String partition, Workload.Load newKeys) {
        return rowBytes.get().stream().map(bytes -> bytes * newKeys.rows).findFirst();
    }
}
