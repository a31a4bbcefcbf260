package org.apache.hudi.dataframe.parity.results;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Timestamp;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.apache.hudi.com.codahale.metrics.MetricRegistry;
import org.apache.hudi.dataframe.parity.harness.Options;
import org.apache.hudi.dataframe.parity.harness.SharedSpark;
import org.apache.hudi.metrics.Metrics;
import org.apache.hudi.metrics.custom.CustomizableMetricsReporter;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SaveMode;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.streaming.Trigger;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What docs/monitoring.md promises of {@code hudi_writes}, of a fallback's commit, and of Hudi's metrics. */
class MonitoringTest {
    private static final String REBASE = "spark.sql.avro.datetimeRebaseModeInWrite";
    private static final String MERGE =
            "MERGE INTO $table t USING (SELECT 1 id, 9L ts, 'x' p) s ON t.id = s.id AND t.p = s.p"
                    + " WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *";
    private static final String REPORTED =
            "hoodie.metrics.on=true;hoodie.metrics.reporter.type=INMEMORY;hoodie.metrics.reporter.class="
                    + Reporter.class.getName() + ";";

    private static final List<String> PHASES =
            List.of("plan", "begin", "read", "tag", "route", "write", "commit", "services", "finish");

    /** Keeps the gauges that Hudi has it report. */
    public static final class Reporter extends CustomizableMetricsReporter {
        static final Map<String, Object> REPORTED = new ConcurrentHashMap<>();

        public Reporter(Properties options, MetricRegistry registry) {
            super(options, registry);
        }

        @Override
        public void start() {}

        @Override
        public void report() {
            getRegistry().getGauges().forEach((name, gauge) -> REPORTED.put(name, gauge.getValue()));
        }

        @Override
        public void stop() {}
    }

    @Test
    @Tag("every-pair")
    void tellsWhoWroteEachCommitAndWhy() throws Exception {
        UserTable table = new UserTable(UserTable.LEAN, Options.MOR, Options.ORDERED, REPORTED);
        save(table, "(1, 1L, 'x'), (2, 1L, 'x')").register();
        fallBack(table);
        table.spark().conf().set("spark.sql.redaction.string.regex", "LEGACY");
        table.sql(MERGE);
        save(table, "(2, 2L, 'x')", "hoodie.compact.inline=true;hoodie.compact.inline.max.delta.commits=2");

        assertThat(UserTable.text(
                        writes(table.path()),
                        "action,operation,writer,reason_codes,rows_in,rows_inserted,rows_updated"))
                .containsExactly(
                        "deltacommit,upsert,native,null,2,2,0",
                        "deltacommit,upsert,legacy,[DATE_REBASE],null,0,1",
                        "deltacommit,upsert,legacy,[DATE_REBASE],null,0,1",
                        "commit,compact,legacy,null,null,0,2");
        assertThat(table.spark()
                        .sql(recipe().replace("sales.orders", "default." + table.name()))
                        .collectAsList())
                .hasSize(2)
                .allSatisfy(row -> assertThat(row.<String>getAs("reason"))
                        .startsWith(REBASE + "=*********(redacted)")
                        .endsWith("[DATE_REBASE]"));
        assertThat(table.spark().conf().contains("_hoodie.dataframe.write.fallback"))
                .isFalse();
        // The statement ran without the option that turns the metrics on.
        assertThat(Stream.of("nativeWrites", "fallbacks", "handOvers").map(name -> reported(table, name)))
                .containsExactly(1L, 1L, 0L);
    }

    @Test
    void thePhasesCoverTheCommitAndWhatFollowsIt() throws Exception {
        UserTable table = new UserTable(UserTable.LEAN, REPORTED);
        save(table, "(1, 1L, 'x')");
        Row commit = writes(table.path()).head();
        Map<String, Long> stored = commit.getJavaMap(commit.fieldIndex("phase_millis"));
        assertThat(stored.keySet())
                .containsExactlyInAnyOrder("plan", "begin", "read", "tag", "route", "write", "commit");
        assertThat(List.of("plan", "begin", "read", "tag", "route", "write"))
                .allSatisfy(phase ->
                        assertThat(reported(table, "phaseMillis." + phase)).isEqualTo(stored.get(phase)));
        assertThat(reported(table, "phaseMillis.commit")).isGreaterThanOrEqualTo(stored.get("commit"));

        // Hudi's own clock says when the commit began and ended. Each phase is rounded down.
        LocalDateTime began =
                LocalDateTime.parse(commit.<String>getAs("instant"), DateTimeFormatter.ofPattern("yyyyMMddHHmmssSSS"));
        long open = Duration.between(
                        began, commit.<Timestamp>getAs("completed_at").toLocalDateTime())
                .toMillis();
        assertThat(PHASES.stream()
                        .mapToLong(phase -> reported(table, "phaseMillis." + phase) + 1)
                        .sum())
                .isGreaterThanOrEqualTo(open);
    }

    @Tag("wide")
    @ParameterizedTest
    @ValueSource(strings = {Options.VERSION_6, Options.VERSION_9})
    void listsArchivedCommits(String version) {
        UserTable table = new UserTable(
                UserTable.LEAN,
                version,
                Options.MOR,
                "hoodie.keep.min.commits=2;hoodie.keep.max.commits=3;hoodie.clean.commits.retained=1;hoodie.commits.archival.batch=1;hoodie.compact.inline.max.delta.commits=2");
        save(table, "(1, 1L, 'x')", Options.INSERT_OVERWRITE);
        fallBack(table);
        save(table, "(1, 2L, 'x')");
        table.spark().conf().unset(REBASE);
        for (int i = 0; i < 5; i++) {
            save(table, "(1, 3L, 'x')");
        }

        Dataset<Row> writes = writes(table.path());
        List<String> instants = UserTable.text(writes, "instant");
        assertThat(instants).isSorted().doesNotHaveDuplicates();
        assertThat(table.metaClient().getCommitsTimeline().firstInstant().get().requestedTime())
                .isGreaterThan(instants.get(2));
        assertThat(UserTable.text(writes.where("operation != 'compact'"), "operation,writer,reason_codes,rows_in"))
                .startsWith(
                        "insert_overwrite,native,null,1", "upsert,legacy,[DATE_REBASE],null", "upsert,native,null,1")
                .hasSize(7);
        assertThat(UserTable.text(writes.where("operation = 'compact'"), "writer"))
                .isNotEmpty()
                .containsOnly("native");
        assertThat(UserTable.text(writes.where("instant > '" + instants.get(0) + "'"), "instant"))
                .isEqualTo(instants.subList(1, instants.size()));
        Timestamp second = writes.collectAsList().get(1).getAs("completed_at");
        assertThat(UserTable.text(writes.where(writes.col("completed_at").geq(second)), "instant"))
                .isEqualTo(instants.subList(1, instants.size()));
    }

    @Test
    @Tag("wide")
    void everyEntryPointLeavesItsReasonAndIsCounted() throws Exception {
        UserTable table = new UserTable(UserTable.LEAN, Options.ORDERED, REPORTED);
        Options.apply(new HashMap<>(), REPORTED + UserTable.LEAN + Options.WRITE + "commitmeta.key.prefix=own.")
                .forEach(table.spark().conf()::set);
        fallBack(table);
        table.sql(
                        "CREATE TABLE $table USING hudi PARTITIONED BY (p) LOCATION '$path' TBLPROPERTIES (primaryKey='id', preCombineField='ts') AS SELECT 1 id, 1L ts, 'x' p")
                .sql("INSERT INTO $table VALUES (2, 1, 'x')")
                .sql("UPDATE $table SET ts = 2")
                .sql("DELETE FROM $table WHERE id = 2")
                .sql(MERGE);
        assertThat(table.lastCommit().getMetadata("own.hoodie.dataframe.write.fallback"))
                .startsWith("{\"version\":1,\"codes\":[\"DATE_REBASE\"],\"reason\":");
        String source = SharedSpark.folder(table.name() + "_source").toString();
        rows(table, "(3, 1L, 'x')").write().parquet(source);
        table.spark()
                .readStream()
                .schema("id int, ts long, p string")
                .parquet(source)
                .writeStream()
                .format("hudi")
                .options(table.options())
                .option("checkpointLocation", source + "_checkpoint")
                .trigger(Trigger.AvailableNow())
                .start()
                .awaitTermination();
        table.spark().conf().unset(REBASE);
        save(table, "(4, 1L, 'x')", Options.WRITE + "operation=delete_partition")
                .sql("INSERT INTO $table VALUES (4, 1, 'y')");
        // As when the driver ends.
        Metrics.shutdownAllMetrics();

        // A bulk insert is handed over, as the deletion of a partition is.
        String fallback = "legacy,[DATE_REBASE]";
        assertThat(UserTable.text(writes(table.name()), "writer,reason_codes"))
                .containsExactly(
                        "legacy,null", fallback, fallback, fallback, fallback, fallback, "legacy,null", "native,null");
        assertThat(Stream.of("nativeWrites", "fallbacks", "handOvers").map(name -> reported(table, name)))
                .containsExactly(1L, 5L, 2L);

        fallBack(table);
        table.writer(rows(table, "(5, 1L, 'x')")).mode(SaveMode.Overwrite).save();
        assertThat(UserTable.text(writes(table.name()), "writer,reason_codes")).containsExactly("legacy,[DATE_REBASE]");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            hudi_writes()                | takes one string
            hudi_writes(7)               | but got (7)
            hudi_writes(string(null))    | takes one string
            hudi_writes('/no/such')      | '/no/such': it holds no Hudi table
            hudi_writes('no_such_table') | TABLE_OR_VIEW_NOT_FOUND
            hudi_writes('numbers')       | 'numbers': it is not a Hudi table
            """)
    void namesWhatIsWrongWithItsArgument(String call, String message) {
        SparkSession spark = UserTable.newSession();
        spark.range(1).createOrReplaceTempView("numbers");
        assertThatThrownBy(() -> spark.sql("SELECT * FROM " + call)).hasMessageContaining(message);
    }

    private static String recipe() throws IOException {
        return Files.readString(Path.of("../docs/monitoring.md"))
                .split("```sql", -1)[1]
                .split("```", -1)[0];
    }

    private static void fallBack(UserTable table) {
        table.spark().conf().set(Options.WRITE + "dataframe.fallback", "legacy");
        table.spark().conf().set(REBASE, "LEGACY");
    }

    private static long reported(UserTable table, String metric) {
        return (Long) Reporter.REPORTED.get(table.name() + ".dataframe." + metric);
    }

    private static Dataset<Row> rows(UserTable table, String rows) {
        return table.spark().sql("SELECT * FROM VALUES " + rows + " AS r(id, ts, p)");
    }

    private static UserTable save(UserTable table, String rows, String... options) {
        table.writer(rows(table, rows), options).save();
        return table;
    }

    private static Dataset<Row> writes(String table) {
        return SharedSpark.session().sql("SELECT * FROM hudi_writes(:table)", Map.<String, Object>of("table", table));
    }
}
