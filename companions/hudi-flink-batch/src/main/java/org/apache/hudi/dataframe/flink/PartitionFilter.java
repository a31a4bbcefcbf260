package org.apache.hudi.dataframe.flink;

import java.io.Serializable;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Chooses the partitions to read. The files of the others are not listed. */
@FunctionalInterface
public interface PartitionFilter extends Serializable {
    /**
     * Tells whether a partition is read.
     *
     * @param path the partition's folder within the table, such as {@code day=2024-01-02}
     * @param values the columns whose values the path tells, each as a {@code String}, {@code Integer}, {@code Long},
     *     {@code Boolean}, {@code BigDecimal}, {@code LocalDate} or null
     */
    boolean keeps(String path, Map<String, @Nullable Object> values);
}
