package org.apache.hudi.dataframe.benchmark;

/** How a batch reaches the table. Delta and Iceberg upsert by {@code MERGE INTO}. */
enum Operation {
    LOAD,
    UPSERT,
    /** An upsert that is the first write of its JVM. */
    COLD_UPSERT,
    SQL_MERGE,
    SQL_UPDATE,
    MICRO_BATCH
}
