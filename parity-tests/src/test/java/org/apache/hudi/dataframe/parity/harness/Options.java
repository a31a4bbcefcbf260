package org.apache.hudi.dataframe.parity.harness;

import java.util.Map;

/**
 * Hudi options as text: {@code key=value;} sets one and {@code key;} unsets it. Being constants, they can be joined
 * with {@code +} inside an annotation.
 */
public final class Options {
    public static final String WRITE = "hoodie.datasource.write.";
    public static final String READ = "hoodie.datasource.read.";
    public static final String TIME_BASED = "hoodie.keygen.timebased.";

    public static final String COW = WRITE + "table.type=COPY_ON_WRITE;";
    public static final String MOR = WRITE + "table.type=MERGE_ON_READ;";
    public static final String VERSION_6 = "hoodie.write.table.version=6;";
    public static final String VERSION_8 = "hoodie.write.table.version=8;";
    public static final String VERSION_9 = "hoodie.write.table.version=9;";

    public static final String INSERT = WRITE + "operation=insert;";
    public static final String UPSERT = WRITE + "operation=upsert;";
    public static final String DELETE = WRITE + "operation=delete;";
    public static final String BULK_INSERT = WRITE + "operation=bulk_insert;";
    public static final String INSERT_OVERWRITE = WRITE + "operation=insert_overwrite;";
    public static final String INSERT_OVERWRITE_TABLE = WRITE + "operation=insert_overwrite_table;";

    public static final String ORDERED = "hoodie.table.ordering.fields=ts;";
    public static final String UNORDERED = "hoodie.table.ordering.fields;";
    public static final String NO_KEY = WRITE + "recordkey.field;";
    public static final String NO_PARTITION = WRITE + "partitionpath.field;";
    public static final String HIVE_STYLE = WRITE + "hive_style_partitioning=true;";
    public static final String URL_ENCODED = WRITE + "partitionpath.urlencode=true;";
    public static final String DROP_DUPLICATES = WRITE + "insert.drop.duplicates=true;";
    public static final String DROP_PARTITION_COLUMNS = WRITE + "drop.partition.columns=true;";
    public static final String NO_META_FIELDS = "hoodie.populate.meta.fields=false;";
    public static final String NO_PADDING = "hoodie.parquet.small.file.limit=0;";
    public static final String NULL_FOR_MISSING_COLUMNS = "hoodie.write.set.null.for.missing.columns=true;";
    public static final String EVENT_TIME = "hoodie.write.record.merge.mode=EVENT_TIME_ORDERING;";
    public static final String COMMIT_TIME = "hoodie.write.record.merge.mode=COMMIT_TIME_ORDERING;";
    public static final String PAYLOAD = WRITE + "payload.class=org.apache.hudi.common.model.";
    public static final String DEFAULT_PAYLOAD = PAYLOAD + "DefaultHoodieRecordPayload;";
    public static final String PARTIAL_UPDATES = PAYLOAD + "PartialUpdateAvroPayload;";
    public static final String PARQUET_LOGS = "hoodie.logfile.data.block.format=parquet;";
    public static final String SPARK_RECORDS =
            "hoodie.write.record.merge.custom.implementation.classes=org.apache.hudi.DefaultSparkRecordMerger;";
    public static final String OPTIMISTIC = "hoodie.write.concurrency.mode=optimistic_concurrency_control;"
            + "hoodie.clean.failed.writes.policy=LAZY;"
            + "hoodie.write.lock.provider=org.apache.hudi.client.transaction.lock.InProcessLockProvider;";

    /** The metadata table with Hudi's default indexes: files, column stats and partition stats. */
    public static final String METADATA = "hoodie.metadata.enable=true;";
    /** The metadata table with the file listing alone. */
    public static final String FILE_LISTING = METADATA + "hoodie.metadata.index.column.stats.enable=false;";

    public static final String GLOBAL_SIMPLE = "hoodie.index.type=GLOBAL_SIMPLE;";
    public static final String BLOOM = "hoodie.index.type=BLOOM;";
    public static final String GLOBAL_BLOOM = "hoodie.index.type=GLOBAL_BLOOM;";
    public static final String BUCKET = "hoodie.index.type=BUCKET;hoodie.bucket.index.num.buckets=2;";
    public static final String RECORD_INDEX = FILE_LISTING
            + "hoodie.index.type=RECORD_INDEX;hoodie.metadata.record.index.enable=true;"
            + "hoodie.metadata.record.index.min.filegroup.count=1;hoodie.metadata.record.index.max.filegroup.count=1;";
    public static final String PARTITIONED_RECORD_INDEX =
            FILE_LISTING + "hoodie.index.type=RECORD_LEVEL_INDEX;hoodie.metadata.record.level.index.enable=true;";
    public static final String ROWS_MOVE = "hoodie.simple.index.update.partition.path=true;"
            + "hoodie.bloom.index.update.partition.path=true;hoodie.record.index.update.partition.path=true;";
    public static final String ROWS_STAY = "hoodie.simple.index.update.partition.path=false;"
            + "hoodie.bloom.index.update.partition.path=false;hoodie.record.index.update.partition.path=false;";

    public static final String TIMELINE_SERVER = "hoodie.embed.timeline.server=true;";

    public static final String READ_OPTIMIZED = "hoodie.datasource.query.type=read_optimized;";
    public static final String SKIP_MERGE = "hoodie.datasource.merge.type=skip_merge;";

    private Options() {}

    public static String key(String fields) {
        return WRITE + "recordkey.field=" + fields + ";";
    }

    public static String partition(String fields) {
        return WRITE + "partitionpath.field=" + fields + ";";
    }

    public static String ordering(String fields) {
        return "hoodie.table.ordering.fields=" + fields + ";";
    }

    /** One of Hudi's key generators, such as {@code Simple} or {@code TimestampBased}. */
    public static String keyGenerator(String kind) {
        return WRITE + "keygenerator.class=org.apache.hudi.keygen." + kind + "KeyGenerator;";
    }

    public static String secondaryIndex(String column) {
        return "hoodie.metadata.index.secondary.enable=true;hoodie.index.name=idx_" + column
                + ";hoodie.metadata.index.secondary.column=" + column + ";";
    }

    public static String clusterEvery(int commits, String sortColumns) {
        return "hoodie.clustering.inline=true;hoodie.clustering.inline.max.commits=" + commits
                + ";hoodie.clustering.plan.strategy.sort.columns=" + sortColumns + ";";
    }

    public static String compactEvery(int commits) {
        return "hoodie.compact.inline=true;hoodie.compact.inline.max.delta.commits=" + commits + ";";
    }

    public static Map<String, String> apply(Map<String, String> target, String... options) {
        for (String option : String.join(";", options).split(";", -1)) {
            int equals = option.indexOf('=');
            if (equals < 0) {
                target.remove(option);
            } else {
                target.put(option.substring(0, equals), option.substring(equals + 1));
            }
        }
        return target;
    }
}
