package org.apache.hudi.dataframe.files.pages;

import java.util.Set;
import org.apache.hudi.config.HoodieWriteConfig;
import org.apache.hudi.table.HoodieTable;
import org.apache.spark.sql.types.StructType;

/**
 * The commit that a task's base files go into.
 *
 * @param dataType the Spark form of the write schema, without meta fields
 * @param marked the names of the files whose markers exist already
 */
public record Destination(
        HoodieWriteConfig config,
        String instant,
        HoodieTable<?, ?, ?, ?> table,
        StructType dataType,
        Set<String> marked) {}
