package org.apache.hudi.dataframe.benchmark;

/** How a batch reaches the table. Delta and Iceberg upsert by {@code MERGE INTO}. */
enum Operation {
    LOAD,
    UPSERT,
    SQL_MERGE,
    SQL_UPDATE,
    MICRO_BATCH
}
