package org.apache.hudi.dataframe.parity.results;

import static org.apache.hudi.dataframe.parity.harness.Options.BULK_INSERT;
import static org.apache.hudi.dataframe.parity.harness.Options.COW;
import static org.apache.hudi.dataframe.parity.harness.Options.MOR;
import static org.apache.hudi.dataframe.parity.harness.Options.NO_PADDING;
import static org.apache.hudi.dataframe.parity.harness.Options.ORDERED;
import static org.apache.hudi.dataframe.parity.harness.Options.PARTIAL_UPDATES;
import static org.apache.hudi.dataframe.parity.harness.Options.SPARK_RECORDS;
import static org.apache.hudi.dataframe.parity.harness.Options.VERSION_6;
import static org.apache.hudi.dataframe.parity.harness.Options.VERSION_8;
import static org.apache.hudi.dataframe.parity.harness.Options.VERSION_9;
import static org.apache.hudi.dataframe.parity.harness.Options.WRITE;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.hudi.client.SparkRDDWriteClient;
import org.apache.hudi.client.common.HoodieSparkEngineContext;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.config.HoodieWriteConfig;
import org.apache.hudi.dataframe.parity.harness.Batch;
import org.apache.hudi.dataframe.parity.harness.MetadataAudit;
import org.apache.hudi.dataframe.parity.harness.Options;
import org.apache.hudi.dataframe.parity.harness.Release;
import org.apache.hudi.dataframe.parity.harness.Rows;
import org.apache.hudi.dataframe.parity.harness.Variants;
import org.apache.hudi.dataframe.parity.harness.Wide;
import org.apache.hudi.dataframe.shim.Schemas;
import org.apache.hudi.hadoop.fs.HadoopFSUtils;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.StructType;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Filters find their rows through the statistics of files and partitions. */
class StatisticsTest {
    private static final String CHANGE_CAPTURE = "hoodie.table.cdc.enabled=true;";
    private static final String HUDIS_MERGE = "hoodie.combine.before.upsert=false;";

    /** Each column's name, its value in rows 1 to 3, and a plain value that is none of them. */
    private static final List<List<String>> COLUMNS = List.of(
            List.of("x", "7.5d", "double('NaN')", "-0.0d", "1d"),
            List.of("f", "float('NaN')", "0.1f", "float('-Infinity')", "1f"),
            List.of("note", "'keep'", "repeat('z', 5000)", "concat('a', repeat('é', 5000))", "'m'"),
            List.of("wide", "'\uFF21'", "'\uD83D\uDE00'", "repeat('\uDBFF\uDFFF', 2000)", "'m'"),
            List.of("d", "cast(500 as decimal(10,2))", "99999999.99", "-99999999.99", "1.00"),
            List.of("big", "0BD", "9".repeat(38), "-" + "9".repeat(38), "cast(1 as decimal(38,0))"),
            List.of("day", "date'1582-10-10'", "date'9999-12-31'", "date'1582-10-14'", "date'2020-01-01'"),
            List.of("era", "date'0001-01-01'", "date'1500-03-01'", "date'1582-10-04'", "date'1000-01-01'"),
            List.of(
                    "at",
                    "timestamp'0001-01-01 00:00:00'",
                    "timestamp'1500-01-01 01:02:03'",
                    "timestamp'1582-10-20 00:00:00'",
                    "timestamp'1000-01-01'"),
            List.of(
                    "local",
                    "timestamp_ntz'1500-01-01 00:00:00'",
                    "timestamp_ntz'1969-12-31 23:59:59.999999'",
                    "timestamp_ntz'9999-12-31 00:00:00'",
                    "timestamp_ntz'2020-01-01'"),
            List.of("flag", "true", "false", "true", "false"),
            List.of("small", "-2147483648", "2147483647", "0", "1"),
            List.of("n", Long.MIN_VALUE + "L", Long.MAX_VALUE + "L", "0L", "1L"));

    /** Hudi's table services refuse old dates, and Spark's Parquet filters miss the days that 1582 left out. */
    private static final int WITHOUT_OLD_DATES = 6;

    private List<List<String>> columns = COLUMNS;
    private final SoftAssertions softly = new SoftAssertions();

    @Test
    void theWriteThatUpgradesATable() {
        String columns = "id int, p string, x double";
        new UserTable()
                .write(Batch.rows(columns, "(1,'a',double('NaN'))"), Options.VERSION_6)
                .write(Batch.rows(columns, "(2,'a',250)"))
                .expectWhere("x = 250", "id", "2");
    }

    @AfterEach
    void report() {
        softly.assertAll();
    }

    @Variants(
            always = 2,
            value = {
                COW,
                MOR + VERSION_8,
                MOR,
                COW + VERSION_8,
                MOR + VERSION_6,
                MOR + VERSION_8 + SPARK_RECORDS,
                COW + CHANGE_CAPTURE,
                COW + HUDIS_MERGE,
                COW + ORDERED + PARTIAL_UPDATES + VERSION_8,
                MOR + ORDERED + PARTIAL_UPDATES
            })
    void oddValuesInUpdates(String options) {
        UserTable table = table(options);
        write(table, row(1, "a", 4), row(2, "a", 4), row(3, "a", 4), row(4, "b", 4));
        write(table, row(1, "a", 1), row(2, "a", 2), row(3, "a", 3));
        findsOddRows(table);
    }

    @Variants({
        MOR + "hoodie.compact.inline.max.delta.commits=2",
        COW + "hoodie.clustering.inline=true;hoodie.clustering.inline.max.commits=2"
    })
    void oddValuesAfterATableService(String options) {
        columns = COLUMNS.subList(0, WITHOUT_OLD_DATES);
        UserTable table = table(options);
        write(table, row(1, "a", 4), row(2, "a", 4), row(3, "a", 4), row(4, "b", 4));
        write(table, row(1, "a", 1), row(2, "a", 2), row(3, "a", 3));
        assertThat(table.metaClient().getCommitsTimeline().countInstants()).isEqualTo(3);
        findsOddRows(table);
    }

    /** With an index in memory, Hudi runs the bulk insert. */
    @Variants({"", "hoodie.index.type=INMEMORY", MOR + VERSION_8 + "hoodie.bulkinsert.sort.mode=GLOBAL_SORT"})
    void oddValuesInABulkInsert(String options) {
        UserTable table = table(BULK_INSERT + options);
        write(table, row(1, "a", 1), row(2, "a", 2), row(3, "a", 3), row(4, "b", 4));
        findsOddRows(table);
    }

    @Wide
    @Test
    void oddValuesInSeveralFilesOfAPartition() {
        columns = COLUMNS.subList(0, WITHOUT_OLD_DATES);
        UserTable table = table(NO_PADDING);
        write(table, row(1, "a", 1), row(4, "b", 4));
        write(table, row(2, "a", 2));
        write(table, row(3, "a", 3));
        findsOddRows(table);
    }

    @Wide
    @Test
    void decimalsInLogsOfAnUpgradedTable() {
        String schema = "id int, p string, d decimal(10,2)";
        UserTable table = table(MOR)
                .write(Batch.rows(schema, "(1, 'a', 1)"), VERSION_8)
                .write(Batch.rows(schema, "(1, 'a', 500)"), VERSION_9);
        finds(table, "d > 100", "1");
    }

    @Wide
    @Test
    void filesAreStillSkipped() {
        UserTable table = table(COW).write(Batch.rows("(1, 'a', 1, 'one'), (2, 'b', 2, 'two')"));
        for (String filter : List.of("ts = 1", "v = 'one'", "v = 'two'")) {
            Dataset<Row> rows = table.read().where(filter);
            assertThat(rows.collectAsList()).hasSize(1);
            assertThat(rows.queryExecution()
                            .executedPlan()
                            .collectLeaves()
                            .head()
                            .metrics()
                            .apply("numFiles")
                            .value())
                    .isEqualTo(1);
        }
    }

    /** In version 2 of the index, Hudi's reader cannot decode the bounds of a binary. */
    @Wide
    @Variants(
            always = 2,
            value = {COW + VERSION_8, MOR + VERSION_8})
    void binaries(String options) {
        String schema = "id int, p string, b binary";
        UserTable table = table(options)
                .write(Batch.rows(schema, "(1, 'a', x'01'), (2, 'a', x'02'), (4, 'b', x'03')"))
                .write(Batch.rows(schema, "(2, 'a', x'80'), (3, 'a', unhex(repeat('FF', 5000)))"), NO_PADDING);
        finds(table, "b = x'01'", "1");
        finds(table, "b > x'7F'", "2", "3");
        finds(table, "b > x'FFFF'", "3");
        audit(table);
    }

    @Wide
    @Variants({MOR, COW, MOR + VERSION_8})
    void addedAndWidenedColumns(String options) {
        String narrow = "id int, p string, n int, f float, d decimal(5,2)";
        // Hudi 1.1 lets a decimal grow only within its bytes.
        String wide = "id int, p string, n long, f double, d decimal(" + (Release.HUDI_1_1 ? 6 : 12) + ",2), extra int";
        String large = Release.HUDI_1_1 ? "9999.5" : "9999999.5";
        UserTable table = table(options)
                .write(Batch.rows(narrow, "(1, 'a', 7, 0.1, 1.5), (2, 'b', 8, 0.2, 2.5)"))
                .write(Batch.rows(narrow, "(1, 'a', 6, 0.3, 1.5)"))
                .write(Batch.rows(wide, "(2, 'b', 5000000000, 0.2, " + large + ", 1)"));
        finds(table, "extra is null", "1");
        finds(table, "n = 6", "1");
        finds(
                table,
                "d = 1.5 and f = "
                        + UserTable.text(table.read().where("id = 1"), "f").get(0) + "d",
                "1");
        finds(table, "n = 5000000000 and d > 1000 and extra = 1", "2");
    }

    @Test
    void negativeZeroInAColumnOfFewValues() {
        UserTable table = table("hoodie.metadata.enable=false");
        write(table, "select id, 'a' p, if(id = 7, -0.0d, 1d) x, if(id = 7, -0.0f, 1f) f from range(100)");
        finds(table, "x = 0 and f = 0", "7");
    }

    @Test
    void aRowThatIsFoldedFromTwoFiles() {
        String schema = "id int, p string, ts long, a int, b string";
        UserTable table = table(MOR + ORDERED + PARTIAL_UPDATES)
                .write(Batch.rows(schema, "(1, 'a', 1, 10, 'old')"))
                .write(Batch.rows(schema, "(1, 'a', 2, null, 'new')"));
        finds(table, "a = 10 and b = 'new'", "1");
    }

    /** Spark has no type for milliseconds, so the table's first schema is given in Avro's terms. */
    @Test
    void millisecondsInLogs() throws IOException {
        UserTable table = table(MOR + WRITE + "reconcile.schema=true");
        HoodieTableMetaClient.newTableBuilder()
                .setTableType("MERGE_ON_READ")
                .setTableName(table.name())
                .setRecordKeyFields("id")
                .setPartitionFields("p")
                .initTable(
                        HadoopFSUtils.getStorageConfWithCopy(
                                table.spark().sparkContext().hadoopConfiguration()),
                        table.path());
        String avro = """
                {"type": "record", "name": "row", "fields": [
                  {"name": "id", "type": ["null", "int"], "default": null},
                  {"name": "p", "type": ["null", "string"], "default": null},
                  {"name": "ts", "type": ["null", {"type": "long", "logicalType": "timestamp-millis"}], "default": null}]}
                """;
        JavaSparkContext spark = JavaSparkContext.fromSparkContext(table.spark().sparkContext());
        HoodieWriteConfig config = HoodieWriteConfig.newBuilder()
                .withPath(table.path())
                .forTable(table.name())
                .withSchema(avro)
                .build();
        try (SparkRDDWriteClient<Object> client =
                new SparkRDDWriteClient<>(new HoodieSparkEngineContext(spark), config)) {
            String instant = client.startCommit();
            client.commit(instant, client.insert(spark.emptyRDD(), instant));
        }
        String schema = "id int, p string, ts timestamp";
        // From 1.2.1 on, Hudi wants to be told that the column keeps its unit.
        String unit = "hoodie.write.timestamp.logical.type.overrides=ts:timestamp-millis";
        table.write(Batch.rows(schema, "(1, 'a', '2021-01-01')"), unit)
                .write(Batch.rows(schema, "(1, 'a', '2022-01-01')"), unit);
        assertThat(Schemas.latest(table.metaClient()).orElseThrow().toString()).contains("timestamp-millis");
        finds(table, "ts = timestamp'2022-01-01'", "1");
    }

    /** Blocks of a few rows, in one log file or in several. The last has only deletes. */
    @Wide
    @Variants({VERSION_9, "hoodie.logfile.max.size=1", VERSION_6})
    void logsOfSeveralBlocks(String options) {
        UserTable table = table(MOR
                + "hoodie.logfile.data.block.max.size=1000;hoodie.metadata.index.column.stats.column.list=id,ts,s.n;"
                + options);
        String rows =
                "select int(id), 'a' p, id * %d ts, named_struct('n', id * %1$d) s, %s _hoodie_is_deleted from range(20) order by id";
        write(table, rows.formatted(1, "false"));
        write(table, rows.formatted(100, "id >= 10"));
        finds(table, "ts in (0, 900) and s.n = ts", "0", "9");
        finds(table, "ts = 100", "1");
        finds(table, "ts = 500", "5");
        finds(table, "ts = 900", "9");
        write(table, rows.formatted(100, "true") + " limit 2");
        finds(table, "ts < 400", "2", "3");
        audit(table);
    }

    @Wide
    @Test
    void anIndexThatIsBuiltAnewLosesTheFaultsOfTheOld() {
        String schema = "id int, p string, x double";
        UserTable table = new UserTable()
                .write(Batch.rows(schema, "(1, 'a', 7.5), (2, 'a', double('NaN'))"), UserTable.LEGACY)
                .write(Batch.rows(schema, "(3, 'b', 1)"), "hoodie.metadata.index.column.stats.enable=false")
                .write(Batch.rows(schema, "(4, 'b', 2)"));
        assertThat(table.metaClient().getTableConfig().getMetadataPartitions())
                .contains("column_stats", "partition_stats");
        finds(table, "x = 7.5", "1");
    }

    @Variants(
            always = 2,
            value = {
                COW,
                COW + HUDIS_MERGE,
                COW + CHANGE_CAPTURE,
                MOR,
                MOR + CHANGE_CAPTURE,
                COW + PARTIAL_UPDATES + ORDERED
            })
    void sequenceNumbersAreUnique(String options) {
        UserTable table = table(options + "hoodie.metadata.enable=false");
        String rows = "select id, string(id %% 12) p, 1 ts from range(%d)";
        write(table, rows.formatted(6));
        write(table, rows.formatted(24));
        assertThat(UserTable.text(table.read(), "_hoodie_commit_seqno"))
                .hasSize(24)
                .doesNotHaveDuplicates()
                .allMatch(number -> number.matches("\\d{17}_\\d+_\\d+"));
    }

    /** Hudi's reader would otherwise answer statistics that it cannot read by skipping nothing. */
    private static UserTable table(String options) {
        return new UserTable(options)
                .sql("set hoodie.fileIndex.dataSkippingFailureMode=strict")
                .sql("set spark.sql.parquet.datetimeRebaseModeInRead=CORRECTED")
                .sql("set spark.sql.parquet.datetimeRebaseModeInWrite=CORRECTED");
    }

    private String row(int id, String partition, int values) {
        return columns.stream()
                .map(column -> "if(true, %s, coalesce(%s)) %s"
                        .formatted(column.get(values), String.join(",", column.subList(1, 5)), column.get(0)))
                .collect(Collectors.joining(", ", "select %d id, '%s' p, 1 ts, ".formatted(id, partition), ""));
    }

    private static void write(UserTable table, String... queries) {
        table.writer(table.spark().sql(String.join(" union all ", queries)).coalesce(1))
                .save();
    }

    /** One filter asks for all values of a row, so that a single wrong bound loses it. */
    private void findsOddRows(UserTable table) {
        for (int id = 1; id <= 3; id++) {
            int values = id;
            String filter = columns.stream()
                    .map(column -> column.get(values).contains("NaN")
                            ? column.get(0) + " > 1e38f"
                            : column.get(0) + " = " + column.get(values).replace("-0.0d", "0"))
                    .collect(Collectors.joining(" and "));
            finds(table, filter, "" + id);
        }
        finds(table, "note like 'ke%' and wide is not null and x != 1 and d in (500, 600)", "1");
        audit(table);
    }

    private void finds(UserTable table, String filter, String... ids) {
        softly.assertThatCode(() -> table.expectWhere(filter, "id", ids))
                .as(filter)
                .doesNotThrowAnyException();
    }

    private void audit(UserTable table) {
        softly.assertThatCode(() -> assertThat(
                                new MetadataAudit().check(table.metaClient(), new Rows(new StructType(), List.of())))
                        .isEmpty())
                .doesNotThrowAnyException();
    }
}
