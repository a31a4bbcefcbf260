package org.apache.hudi.dataframe.planning;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hudi.common.model.HoodieCommitMetadata;
import org.apache.hudi.common.model.HoodieTableType;
import org.apache.hudi.common.table.HoodieTableConfig;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.common.table.timeline.HoodieActiveTimeline;
import org.apache.hudi.common.table.timeline.HoodieInstant;
import org.apache.hudi.common.util.Option;
import org.apache.hudi.dataframe.TestSpark;
import org.apache.hudi.dataframe.plan.FileJob;
import org.apache.hudi.dataframe.plan.Layout;
import org.apache.hudi.dataframe.plan.Locator;
import org.apache.hudi.dataframe.plan.Matches;
import org.apache.hudi.dataframe.plan.WritePlan;
import org.apache.hudi.dataframe.reasons.Handover;
import org.apache.hudi.dataframe.reasons.HudiHandle;
import org.apache.hudi.dataframe.reasons.Reason;
import org.apache.hudi.dataframe.shim.Versions;
import org.apache.hudi.hadoop.fs.HadoopFSUtils;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SaveMode;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.Metadata;
import org.apache.spark.sql.types.MetadataBuilder;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What is planned for each kind of table and write. The tables have a commit and no file, and no Spark job runs. */
class PlannerTest {
    private static final StructType COLUMNS = StructType.fromDDL("id int, p string, ts long, v string");
    private static final String JOBS = "planning";

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
COPY_ON_WRITE | SIMPLE                    | upsert           | ts | PARTITION | LATEST | scan BASE         | DROPPED         | STAYS | UPSERT
COPY_ON_WRITE | SIMPLE                    | upsert           |    | PARTITION | LATEST | scan BASE         | NOT_WEIGHED     | STAYS | UPSERT
COPY_ON_WRITE | SIMPLE                    | delete           | ts | PARTITION | LATEST | scan BASE         | NOT_WEIGHED     | STAYS | DELETE
COPY_ON_WRITE | SIMPLE                    | insert           | ts | PARTITION | NONE   | none              | NOT_WEIGHED     | STAYS | APPEND
COPY_ON_WRITE | SIMPLE                    | insert_overwrite | ts | PARTITION | NONE   | none              | NOT_WEIGHED     | STAYS | APPEND
COPY_ON_WRITE | BLOOM                     | upsert           | ts | PARTITION | LATEST | bloom BASE        | DROPPED         | STAYS | UPSERT
COPY_ON_WRITE | GLOBAL_SIMPLE             | upsert           | ts | TABLE     | LATEST | scan LIVE         | DROPPED         | MOVES | UPSERT
COPY_ON_WRITE | GLOBAL_BLOOM              | upsert           | ts | TABLE     | LATEST | bloom LIVE        | DROPPED         | MOVES | UPSERT
COPY_ON_WRITE | GLOBAL_RECORD_LEVEL_INDEX | upsert           | ts | TABLE     | LATEST | index NEVER       | DROPPED         | STAYS | UPSERT
COPY_ON_WRITE | BUCKET                    | upsert           | ts | PARTITION | LATEST | bucket            | DROPPED         | STAYS | UPSERT
MERGE_ON_READ | SIMPLE                    | upsert           | ts | PARTITION | LATEST | scan BASE         | PASSED_ON       | STAYS | UPSERT
MERGE_ON_READ | SIMPLE                    | delete           | ts | PARTITION | LATEST | scan BASE         | NOT_WEIGHED     | STAYS | DELETE
MERGE_ON_READ | BLOOM                     | upsert           | ts | PARTITION | LATEST | bloom BASE        | PASSED_ON       | STAYS | UPSERT
MERGE_ON_READ | GLOBAL_SIMPLE             | upsert           | ts | TABLE     | LATEST | scan LIVE         | DROPPED         | MOVES | UPSERT
MERGE_ON_READ | GLOBAL_RECORD_LEVEL_INDEX | upsert           | ts | TABLE     | LATEST | index FOR_DELETES | DELETES_DROPPED | STAYS | UPSERT
MERGE_ON_READ | GLOBAL_RECORD_LEVEL_INDEX | upsert           |    | TABLE     | LATEST | index NEVER       | NOT_WEIGHED     | STAYS | UPSERT
MERGE_ON_READ | GLOBAL_RECORD_LEVEL_INDEX | delete           | ts | TABLE     | LATEST | index NEVER       | NOT_WEIGHED     | STAYS | DELETE
MERGE_ON_READ | RECORD_LEVEL_INDEX        | upsert           | ts | PARTITION | LATEST | index FOR_DELETES | DELETES_DROPPED | STAYS | UPSERT
MERGE_ON_READ | BUCKET                    | upsert           | ts | PARTITION | LATEST | bucket            | PASSED_ON       | STAYS | UPSERT
MERGE_ON_READ | BUCKET                    | insert           | ts | PARTITION | NONE   | bucket            | NOT_WEIGHED     | STAYS | APPEND
""")
    void typeIndexOperationAndOrderingDecide(
            HoodieTableType type,
            String index,
            String operation,
            String ordering,
            WritePlan.Scope scope,
            WritePlan.Dedup dedup,
            String locator,
            Matches.LateRows late,
            Matches.NewPartition newPartition,
            FileJob.Effect effect)
            throws IOException {
        Map<String, String> options =
                new HashMap<>(Map.of("hoodie.index.type", index, "hoodie.datasource.write.operation", operation));
        if (index.contains("RECORD")) {
            options.put(
                    index.startsWith("GLOBAL")
                            ? "hoodie.metadata.global.record.level.index.enable"
                            : "hoodie.metadata.record.level.index.enable",
                    "true");
        }

        WritePlan plan = plan(type, ordering, options);

        assertThat(List.of(
                        plan.scope(),
                        plan.dedup(),
                        describe(plan.locator()),
                        plan.matches().late(),
                        plan.matches().newPartition(),
                        plan.files().effect()))
                .isEqualTo(List.of(scope, dedup, locator, late, newPartition, effect));
        assertThat(plan.layout().updates() == Layout.Updates.LOGS).isEqualTo(type == HoodieTableType.MERGE_ON_READ);
    }

    @ParameterizedTest
    @CsvSource({
        "hoodie.parquet.compression.codec, zstd,",
        "hoodie.table.base.file.format, ORC, ORC",
        "hoodie.table.cdc.enabled, true,",
        "hoodie.avro.write.support.class, com.example.Support, WRITE_SUPPORT",
        "parquet.crypto.factory.class, com.example.Keys, ENCRYPTION",
        "parquet.bloom.filter.enabled#v, true, PARQUET_BLOOM_FILTER",
        "hoodie.datasource.write.payload.class, org.apache.hudi.common.model.PartialUpdateAvroPayload,",
        "hoodie.table.partial.update.mode, IGNORE_DEFAULTS,",
        "hoodie.combine.before.upsert, false, REPEATED_KEYS",
        "hoodie.write.merge.handle.class, org.apache.hudi.io.HoodieWriteMergeHandle, OLD_MERGE_HANDLE"
    })
    void anOptionSendsFilesThroughHudisHandle(String option, String value, HudiHandle code) throws IOException {
        Configuration hadoop = TestSpark.session().sparkContext().hadoopConfiguration();
        if (option.startsWith("parquet.")) {
            hadoop.set(option, value);
        }
        try {
            assertThat(plan(HoodieTableType.COPY_ON_WRITE, "ts", Map.of(option, value))
                            .files()
                            .handles()
                            .merges()
                            .hudisFor())
                    .isEqualTo(Optional.ofNullable(code).map(met -> met.of(option + "=" + value)));
        } finally {
            hadoop.unset(option);
        }
    }

    @Test
    void aVectorSendsFilesThroughHudisHandle() throws IOException {
        assumeTrue(Versions.RUNNING.hudiIsAtLeast(1, 2), "Vectors came with Hudi 1.2");
        Metadata vector =
                new MetadataBuilder().putString("hudi_type", "VECTOR(3)").build();
        StructType columns =
                COLUMNS.add("embedding", DataTypes.createArrayType(DataTypes.FloatType, false), false, vector);
        createTable(TestSpark.session(), HoodieTableType.COPY_ON_WRITE, "ts", Map.of());

        WritePlan plan = ((Decision.Native) decide(SaveMode.Append, columns, Map.of())).plan();

        assertThat(plan.files().handles().merges().hudisFor().map(Reason::code)).contains(HudiHandle.COLUMN_TYPE);
    }

    @ParameterizedTest
    @CsvSource({
        "Append, delete_partition, NO_RECORD_RDD, operation=delete_partition",
        "Ignore, upsert, WRITES_NOTHING, Ignore",
        "ErrorIfExists, upsert, WRITES_NOTHING, ErrorIfExists"
    })
    void aWriteThatWouldGainNothingIsHandedOver(SaveMode mode, String operation, Handover code, String named)
            throws IOException {
        createTable(TestSpark.session(), HoodieTableType.COPY_ON_WRITE, "ts", Map.of());

        Decision decision = decide(mode, COLUMNS, Map.of("hoodie.datasource.write.operation", operation));

        assertThat(((Decision.HandedOver) decision).reason().toString()).contains(code.tag(), named);
    }

    @ParameterizedTest
    @CsvSource({
        "hoodie.bulkinsert.user.defined.partitioner.class, com.example.Partitioner",
        "hoodie.parquet.spark.row.write.support.class, com.example.Support",
        "hoodie.datasource.write.insert.drop.duplicates, true",
        "hoodie.index.type, INMEMORY"
    })
    void aBulkInsertThatCannotBeNativeStaysHudis(String option, String value) throws IOException {
        createTable(TestSpark.session(), HoodieTableType.COPY_ON_WRITE, "ts", Map.of());

        Decision decision = decide(
                SaveMode.Append, COLUMNS, Map.of("hoodie.datasource.write.operation", "bulk_insert", option, value));

        assertThat(((Decision.HandedOver) decision).reason().toString())
                .contains(Handover.STAYS_BULK_INSERT.tag(), option + "=" + value);
    }

    @Test
    void theRecordIndexIsRefinedByTheBatch() {
        record Batch(boolean hasDeletes, boolean hasHighCharacters) implements Locator.BatchFacts {}
        Locator.LookUp index = new Locator.RecordIndex(Locator.RecordIndex.ReadsFiles.FOR_DELETES);

        assertThat(Stream.of(new Batch(false, false), new Batch(true, false), new Batch(false, true))
                        .map(batch -> describe(index.refine(batch))))
                .containsExactly("index NEVER", "index ALWAYS", "scan LIVE");
    }

    private WritePlan plan(HoodieTableType type, String ordering, Map<String, String> more) throws IOException {
        createTable(TestSpark.session(), type, ordering, more);
        return ((Decision.Native) decide(SaveMode.Append, COLUMNS, more)).plan();
    }

    private Decision decide(SaveMode mode, StructType columns, Map<String, String> more) {
        SparkSession spark = TestSpark.session();
        Map<String, String> options = new HashMap<>(more);
        options.put("path", folder.toString());
        options.put("hoodie.table.name", "t");
        spark.sparkContext().setJobGroup(JOBS, "", false);
        try {
            Decision decision =
                    Planner.decide(WriteRequest.of(mode, options, spark.createDataFrame(List.<Row>of(), columns)));
            assertThat(spark.sparkContext().statusTracker().getJobIdsForGroup(JOBS))
                    .isEmpty();
            return decision;
        } finally {
            spark.sparkContext().clearJobGroup();
        }
    }

    private void createTable(SparkSession spark, HoodieTableType type, String ordering, Map<String, String> options)
            throws IOException {
        // Version 9 turns Hudi's payload classes into merge modes.
        String payload = options.get("hoodie.datasource.write.payload.class");
        HoodieTableMetaClient table = HoodieTableMetaClient.newTableBuilder()
                .setTableType(type)
                .setTableName("t")
                .setRecordKeyFields("id")
                .setPartitionFields("p")
                .setOrderingFields(ordering)
                .setPayloadClassName(payload)
                .setTableVersion(payload == null ? 9 : 8)
                .initTable(
                        HadoopFSUtils.getStorageConfWithCopy(
                                spark.sparkContext().hadoopConfiguration()),
                        folder.toString());
        Properties stored = new Properties();
        options.forEach((key, value) -> {
            if (key.startsWith("hoodie.table.")) {
                stored.put(key, value);
            }
        });
        if (options.getOrDefault("hoodie.index.type", "").contains("RECORD")) {
            stored.put(HoodieTableConfig.TABLE_METADATA_PARTITIONS.key(), "files,record_index");
        }
        HoodieTableConfig.update(table.getStorage(), table.getMetaPath(), stored);
        HoodieActiveTimeline timeline = table.getActiveTimeline();
        HoodieInstant commit =
                table.createNewInstant(HoodieInstant.State.REQUESTED, table.getCommitActionType(), "20240101000000000");
        timeline.createNewInstant(commit);
        timeline.transitionRequestedToInflight(commit, Option.empty());
        timeline.saveAsComplete(
                false,
                table.createNewInstant(HoodieInstant.State.INFLIGHT, commit.getAction(), commit.requestedTime()),
                Option.of(new HoodieCommitMetadata()));
    }

    private static String describe(Locator locator) {
        if (locator instanceof Locator.KeyScan scan) {
            return (scan.test() == Locator.KeyScan.FileTest.KEY_RANGE ? "scan " : "bloom ") + scan.rows();
        }
        return locator instanceof Locator.RecordIndex index
                ? "index " + index.readsFiles()
                : locator.getClass().getSimpleName().toLowerCase(Locale.ROOT);
    }
}
