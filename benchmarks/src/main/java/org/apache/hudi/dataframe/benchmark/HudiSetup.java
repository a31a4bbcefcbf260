package org.apache.hudi.dataframe.benchmark;

import java.util.HashMap;
import java.util.Map;

/**
 * What a workload changes in Hudi's options, for both writers alike.
 *
 * @param tableName the base table's key in the work folder, so equal names must mean equal table options
 * @param tableOptions options of the base table and of the timed write
 * @param writeOptions options of the timed write alone
 */
record HudiSetup(String tableName, Map<String, String> tableOptions, Map<String, String> writeOptions) {
    private static final String CODEC = "hoodie.parquet.compression.codec";
    private static final String INDEX = "hoodie.index.type";

    static final HudiSetup COPY_ON_WRITE = new HudiSetup("cow", Map.of(), Map.of());
    static final HudiSetup SNAPPY = new HudiSetup("snappy", Map.of(CODEC, "snappy"), Map.of());
    static final HudiSetup ZSTD = new HudiSetup("zstd", Map.of(CODEC, "zstd"), Map.of());
    static final HudiSetup MERGE_ON_READ =
            new HudiSetup("mor", Map.of("hoodie.datasource.write.table.type", "MERGE_ON_READ"), Map.of());
    /** Otherwise the table's files count as small, and are rewritten to take the new keys. */
    static final HudiSetup LOGS_ONLY =
            new HudiSetup("mor", MERGE_ON_READ.tableOptions, Map.of("hoodie.parquet.small.file.limit", "0"));

    static final HudiSetup COMPACTED_BY_CALL = LOGS_ONLY.with("hoodie.compact.inline", "false");
    static final HudiSetup SORTED_CLUSTERS =
            COPY_ON_WRITE.with("hoodie.clustering.plan.strategy.sort.columns", "customer");
    static final HudiSetup PARTIAL_UPDATES = new HudiSetup(
            "partial",
            Map.of("hoodie.datasource.write.payload.class", "org.apache.hudi.common.model.PartialUpdateAvroPayload"),
            Map.of());
    static final HudiSetup CHANGE_CAPTURE = new HudiSetup("cdc", Map.of("hoodie.table.cdc.enabled", "true"), Map.of());

    static final HudiSetup RECORD_INDEX = new HudiSetup(
            "record-index",
            Map.of(INDEX, "GLOBAL_RECORD_LEVEL_INDEX", "hoodie.metadata.global.record.level.index.enable", "true"),
            Map.of());
    static final HudiSetup BUCKET_INDEX =
            new HudiSetup("bucket", Map.of(INDEX, "BUCKET", "hoodie.bucket.index.num.buckets", "2"), Map.of());
    static final HudiSetup GLOBAL_SIMPLE = new HudiSetup("cow", Map.of(), Map.of(INDEX, "GLOBAL_SIMPLE"));

    /** Keeps Hudi's default proportion between the largest file and a small one. */
    static HudiSetup withFileSize(long bytes) {
        return new HudiSetup(
                "cow",
                Map.of(),
                Map.of(
                        "hoodie.parquet.max.file.size", Long.toString(bytes),
                        "hoodie.parquet.small.file.limit", Long.toString(bytes * 5 / 6)));
    }

    private HudiSetup with(String writeOption, String value) {
        Map<String, String> options = new HashMap<>(writeOptions);
        options.put(writeOption, value);
        return new HudiSetup(tableName, tableOptions, Map.copyOf(options));
    }

    /** Delta and Iceberg then mark changed rows in deletion vectors, and rewrite no file either. */
    boolean rewritesNoFile() {
        return equals(LOGS_ONLY);
    }

    boolean mergesOnRead() {
        return tableOptions.equals(MERGE_ON_READ.tableOptions);
    }
}
