package org.apache.hudi.dataframe.parity.results;

import static org.apache.hudi.dataframe.parity.results.SqlFixture.tableOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.hudi.dataframe.parity.harness.Options;
import org.apache.hudi.dataframe.reasons.Refusal;
import org.apache.spark.sql.AnalysisException;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.util.QueryExecutionListener;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The row that a statement returns: affected, updated, deleted, inserted. */
class AffectedRowsTest {
    private static final String ORDERED = "preCombineField='ts'";
    private static final String ROWS = "(1, 5, 'a', 'x'), (2, 5, 'b', 'x'), (3, 5, 'c', 'x'), (4, 5, 'd', 'y')";
    private static final String LEAN = "hoodie.metadata.enable='false', hoodie.embed.timeline.server='false'";

    @Test
    @Tag("every-pair")
    void countsWhatAQueryFindsChangedInLogs() {
        countsWhatAQueryFindsChanged("mor", LEAN);
    }

    @Tag("wide")
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            cow | hoodie.index.type='SIMPLE'
            mor | hoodie.index.type='BUCKET', hoodie.bucket.index.num.buckets='1'
            cow | hoodie.index.type='BUCKET', hoodie.bucket.index.num.buckets='1'
            mor | hoodie.index.type='GLOBAL_RECORD_LEVEL_INDEX', hoodie.metadata.global.record.level.index.enable='true', hoodie.metadata.global.record.level.index.min.filegroup.count='1'
            cow | hoodie.write.merge.handle.class='org.apache.hudi.io.HoodieWriteMergeHandle'
            """)
    void countsWhatAQueryFindsChanged(String type, String properties) {
        UserTable table = tableOf(type, "ts long, v string", ROWS, ORDERED, properties);
        // 2 is older than the base file's row.
        expect(
                table,
                upsert("(1, 9, 'a1', 'x'), (2, 4, 'late', 'x'), (5, 5, 'e', 'x'), (5, 4, 'twice', 'x')"),
                "[2,1,0,1]");
        expect(table, "DELETE FROM $table WHERE id = 3", "[1,0,1,0]");
        // 1 is newer than the base file's row but older than the log's, and 3 comes back.
        expect(table, upsert("(1, 7, 'late', 'x'), (3, 6, 'c1', 'x')"), "[1,0,0,1]");
        expect(table, "UPDATE $table SET v = upper(v) WHERE id < 3", "[2,2,0,0]");
        expect(
                table,
                merge("(2, 6, 'drop', 'x'), (4, 6, 'd1', 'y'), (6, 1, 'f', 'y'), (7, 1, 'drop', 'y')")
                        + " WHEN MATCHED AND s.v = 'drop' THEN DELETE WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED AND s.v != 'drop' THEN INSERT *",
                "[3,1,1,1]");
        table.expect("id,v", "1,A1", "3,c1", "4,d1", "5,e", "6,f");
    }

    @Test
    void aMoveIsOneUpdateAndWhatIsNotKnownIsNull() {
        UserTable table = tableOf("cow", "ts long, v string", ROWS, ORDERED, LEAN, "hoodie.index.type='GLOBAL_SIMPLE'");
        table.spark().conf().set("hoodie.spark.sql.insert.into.operation", "upsert");
        Dataset<Row> result =
                run(table, "INSERT INTO $table VALUES (1, 6, 'moved', 'y'), (2, 4, 'late', 'y'), (5, 1, 'e', 'y')");
        assertThat(result.columns())
                .containsExactly("num_affected_rows", "num_updated_rows", "num_deleted_rows", "num_inserted_rows");
        assertThat(result.collectAsList()).hasToString("[[2,1,0,1]]");
        assertThat(result.select("num_updated_rows").head().getLong(0)).isEqualTo(1);
        assertThat(table.metaClient().getCommitsTimeline().countInstants())
                .as("reading the row runs nothing")
                .isEqualTo(2);
        table.expect("id,p", "1,y", "2,x", "3,x", "4,y", "5,y");

        table.spark().conf().unset("hoodie.spark.sql.insert.into.operation");
        expect(table, "DELETE FROM $table WHERE id = 99", "[0,0,0,0]");
        expect(table, "INSERT OVERWRITE $table VALUES (7, 1, 'g', 'x'), (8, 1, 'h', 'x')", "[2,0,null,2]");
        table.spark().conf().set(Options.WRITE + "dataframe.fallback", "legacy");
        table.spark().conf().set("spark.sql.avro.datetimeRebaseModeInWrite", "LEGACY");
        expect(table, "UPDATE $table SET v = 'i'", "[null,null,null,null]");
        table.spark().conf().set(Options.WRITE + "dataframe.path.enable", "false");
        assertThat(run(table, "DELETE FROM $table WHERE id = 7").columns()).isEmpty();
    }

    @Test
    @Tag("wide")
    void aRowBehindALoggedMarkerAndARepeatedKeyAreNotCounted() {
        UserTable table = tableOf(
                "mor",
                "ts long, _hoodie_is_deleted boolean",
                "(1, 5, false, 'x'), (2, 5, false, 'x')",
                ORDERED,
                LEAN,
                "hoodie.index.type='BUCKET'",
                "hoodie.bucket.index.num.buckets='1'");
        table.spark().conf().set("hoodie.spark.sql.insert.into.operation", "upsert");
        expect(table, "INSERT INTO $table VALUES (1, 9, true, 'x'), (2, 4, true, 'x'), (3, 9, true, 'x')", "[1,0,1,0]");
        expect(
                table,
                "INSERT INTO $table VALUES (1, 7, false, 'x'), (3, 7, false, 'x'), (4, 7, false, 'x')",
                "[1,0,0,1]");
        table.spark().conf().set("hoodie.combine.before.upsert", "false");
        expect(
                table,
                "INSERT INTO $table VALUES (2, 6, false, 'x'), (2, 7, false, 'x'), (5, 1, false, 'x'), (5, 2, false, 'x')",
                "[2,1,0,1]");
        table.expect("id,ts", "2,7", "4,7", "5,2");
    }

    @Test
    @Tag("wide")
    void aMisspelledFlagAmongATablesPropertiesIsRefused() {
        UserTable table = new UserTable();
        table.spark().conf().unset(Options.WRITE + "dataframe.path.enable");
        table.sql("CREATE TABLE $table (id int) USING hudi LOCATION '$path' TBLPROPERTIES (" + Options.WRITE
                + "dataframe.path.enabled='true')");
        SqlFixture.refused(table, "INSERT INTO $table VALUES (1)", Refusal.BAD_OPTION, "path.enabled", "nearest");
        table.sql("ALTER TABLE $table UNSET TBLPROPERTIES ('" + Options.WRITE + "dataframe.path.enabled')")
                .sql("INSERT INTO $table VALUES (1)")
                .expect("id", "1");
    }

    @Test
    @Tag("wide")
    void listenersSeeHudisCommandAndSparkStillChecksIt() throws Exception {
        UserTable table = tableOf("cow", "ts long, v string", ROWS, ORDERED, LEAN);
        List<String> roots = new CopyOnWriteArrayList<>();
        table.spark().listenerManager().register(new QueryExecutionListener() {
            @Override
            public void onSuccess(String name, QueryExecution query, long nanos) {
                roots.add(query.analyzed().nodeName());
            }

            @Override
            public void onFailure(String name, QueryExecution query, Exception failure) {}
        });
        expect(table, "WITH s AS (SELECT 9, 1, 'i', 'x') INSERT INTO $table SELECT * FROM s", "[1,0,0,1]");
        table.spark().sparkContext().listenerBus().waitUntilEmpty();
        assertThat(roots).containsOnlyOnce("InsertIntoHoodieTableCommand");
        assertThat(table.spark()
                        .sql(
                                "INSERT INTO " + table.name() + " VALUES (:id, 1, 'j', 'x')",
                                Map.<String, Object>of("id", 10))
                        .collectAsList())
                .hasToString("[[1,0,0,1]]");
        assertThatThrownBy(() -> run(table, "INSERT INTO $table SELECT id, max(ts), v, p FROM $table"))
                .isInstanceOf(AnalysisException.class)
                .hasMessageContaining("MISSING_GROUP_BY");
    }

    private static String merge(String rows) {
        return "MERGE INTO $table t USING (SELECT id, cast(ts AS long) ts, v, p FROM VALUES " + rows
                + " AS r(id, ts, v, p)) s ON t.id = s.id AND t.p = s.p";
    }

    private static String upsert(String rows) {
        return merge(rows) + " WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *";
    }

    private static Dataset<Row> run(UserTable table, String statement) {
        return table.spark().sql(statement.replace("$table", table.name()));
    }

    private static void expect(UserTable table, String statement, String row) {
        assertThat(run(table, statement).collectAsList()).as(statement).hasToString("[" + row + "]");
    }
}
