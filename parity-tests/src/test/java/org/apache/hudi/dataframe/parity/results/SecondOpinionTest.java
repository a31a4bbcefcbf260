package org.apache.hudi.dataframe.parity.results;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.hudi.dataframe.parity.harness.Options;
import org.apache.hudi.dataframe.parity.harness.SharedSpark;
import org.apache.hudi.dataframe.parity.harness.Wide;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Test;

/**
 * The same statements run on a Delta table and, under locks, on both types of Hudi table. Rows, errors and the returned
 * counts must agree. No statement here meets a rule that only a table with a key has.
 */
class SecondOpinionTest {
    /** @param forDelta the same statement, or one that means the same where Delta takes no subquery */
    private record Case(String sql, String forDelta, boolean fails) {}

    /** @param result empty if the statement failed */
    private record Outcome(Map<String, Object> result, List<String> removed, List<String> added) {}

    private static final String COLUMNS = "id, ts, v, n, ship, day, is_current, p";
    private static final String DEFINITION =
            "(id int, ts int, v string, n int, ship struct<city:string,zip:int>, day date, is_current boolean, p string)";
    /** With the table's names and types, or Delta would cast them, and so turn a null struct into one of nulls. */
    private static final String ROWS = "SELECT id, 5 ts, if(id = 8, null, concat('v', id)) v, id n,"
            + " cast(if(id % 5 = 3, null, named_struct('city', 'Lima', 'zip', id)) AS struct<city:string,zip:int>) ship,"
            + " date'2023-12-31' + id AS day, id % 2 = 1 is_current, if(id <= 15, 'a', 'b') p FROM (SELECT int(id) id FROM range(1, 31, 1, 1))";

    private static final String UPSERT = " WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *";

    @Test
    void denseStatements() {
        compare(
                List.of(runs(merge("1, 3, 4, 5, 7, 100") + "t.id <=> s.id AND t.day >= date'2024-01-03'"
                        + " WHEN MATCHED AND NOT t.is_current THEN DELETE WHEN MATCHED AND t.n = 7 THEN DELETE"
                        + " WHEN MATCHED THEN UPDATE SET ship.city = s.v, n = t.n + s.n, p = 'c'"
                        + " WHEN NOT MATCHED AND s.id > 1 THEN INSERT *"
                        + " WHEN NOT MATCHED BY SOURCE AND t.n = 1 THEN UPDATE SET ts = 0"
                        + " WHEN NOT MATCHED BY SOURCE AND t.n > 28 THEN DELETE")),
                Options.MOR + UserTable.LEAN);
    }

    @Wide
    @Test
    void everyFormOfOn() {
        String nothing = "MERGE INTO $table t USING (SELECT string(null) v, 77 n) s ON ";
        compare(
                List.of(
                        runs(merge("25, 26, 100") + "t.id = s.id AND t.day >= date_sub(date'2024-01-30', 7)" + UPSERT),
                        runs(merge("1, 2")
                                + "t.id = s.id AND t.is_current WHEN MATCHED THEN UPDATE SET is_current = false"),
                        runs(nothing + "t.v <=> s.v WHEN MATCHED THEN UPDATE SET n = s.n"),
                        runs(
                                nothing
                                        + "t.v = s.v WHEN MATCHED THEN DELETE WHEN NOT MATCHED THEN INSERT (id, ts, p) VALUES (101, 1, 'c')"),
                        runs(merge("1, 2") + "t.n = s.n WHEN MATCHED THEN UPDATE SET v = concat(t.v, s.v)"),
                        runs(merge("3") + "t.id < s.id WHEN MATCHED THEN UPDATE SET n = t.n + s.n"),
                        runs(merge("4") + "t.id = s.id OR t.id = s.n / 2 WHEN MATCHED THEN UPDATE SET v = 'either'"),
                        runs(merge("102, 103") + "false" + UPSERT),
                        fails(merge("3, 4") + "t.id < s.id WHEN MATCHED THEN UPDATE SET n = s.n"),
                        fails(merge("101, 102") + "t.id > s.id WHEN MATCHED AND t.n > 0 THEN DELETE"),
                        runs(merge("101, 102") + "t.id > s.id WHEN MATCHED THEN DELETE"),
                        runs(
                                merge("5, 6, 104")
                                        + "t.id = s.id AND s.id > 5 WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED AND s.id > 100 THEN INSERT *"),
                        runs(
                                "MERGE INTO $table t USING (SELECT id, 7 ts, 'b' p FROM range(30, 32)) s ON t.id = s.id"
                                        + " WHEN MATCHED THEN UPDATE SET ts = s.ts WHEN NOT MATCHED THEN INSERT (id, ts, p) VALUES (s.id, s.ts, s.p)"),
                        runs(
                                "MERGE INTO $table t USING (SELECT * FROM $table WHERE id IN (11, 12)) s ON t.id = s.id + 1 WHEN MATCHED THEN UPDATE SET n = s.n * 100 + t.n"),
                        rewritten(
                                merge("14, 15")
                                        + "t.id = s.id AND %s WHEN MATCHED THEN UPDATE SET v = s.v WHEN NOT MATCHED BY SOURCE AND t.id BETWEEN 14 AND 16 THEN DELETE",
                                "EXISTS (SELECT 1 FROM range(15, 20) r WHERE r.id = t.id)",
                                "t.id BETWEEN 15 AND 19")),
                Options.COW,
                Options.MOR);
    }

    @Wide
    @Test
    void everyFormOfClauseAndAssignment() {
        compare(
                List.of(
                        runs(
                                merge("1, 2, 3")
                                        + "t.id = s.id WHEN MATCHED AND s.id = 1 THEN DELETE WHEN MATCHED AND t.v = 'v2' THEN DELETE WHEN MATCHED THEN UPDATE SET n = t.n - s.n"),
                        runs(
                                "MERGE INTO $table t USING (VALUES (4), (4), (null), (999) AS k(id)) s ON t.id = s.id WHEN MATCHED THEN DELETE"),
                        runs(
                                merge("27, 29")
                                        + "t.id = s.id WHEN NOT MATCHED BY SOURCE AND t.id > 28 THEN DELETE WHEN NOT MATCHED BY SOURCE AND t.id > 25 THEN UPDATE SET ts = 1, p = 'c'"),
                        runs(
                                "MERGE INTO $table t USING (SELECT int(id) id FROM range(0)) s ON t.id = s.id WHEN MATCHED THEN DELETE WHEN NOT MATCHED BY SOURCE THEN UPDATE SET n = n + 1"),
                        rewritten(
                                merge("5, 6, 100, 101")
                                        + "t.id = s.id WHEN MATCHED AND %s THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *",
                                "t.id IN (SELECT id FROM range(6))",
                                "t.id < 6"),
                        rewritten(
                                merge("7") + "t.id = s.id WHEN MATCHED THEN UPDATE SET n = %s",
                                "(SELECT max(o.id) FROM $table o WHERE o.p = t.p)",
                                "101"),
                        rewritten(
                                "MERGE INTO $table t USING (SELECT * FROM $table WHERE id IN (9, 10)) s ON t.id = s.id + 1 WHEN MATCHED AND %s THEN UPDATE SET v = s.v",
                                "EXISTS (SELECT 1 FROM range(11, 13) r WHERE r.id = t.id)", "t.id = 11"),
                        rewritten(
                                merge("7") + "t.id = s.id WHEN NOT MATCHED BY SOURCE AND %s THEN DELETE",
                                "NOT EXISTS (SELECT 1 FROM $table o WHERE o.id = t.id + 1) AND t.id < 100",
                                "t.id IN (3, 29)"),
                        runs(merge("12, 13")
                                + "t.id = s.id WHEN MATCHED THEN UPDATE SET t.ship.zip = s.ship.zip + t.n"),
                        runs(merge("14, 20")
                                + "t.id = s.id WHEN MATCHED THEN UPDATE SET p = if(t.p = 'a', 'b', 'a'), v = t.p"),
                        runs(
                                "MERGE INTO $table t USING (SELECT 15 id, current_timestamp() at) s ON t.id = s.id WHEN MATCHED THEN UPDATE SET v = string(s.at = current_timestamp())"),
                        fails(merge("15") + "t.id = s.id WHEN MATCHED THEN UPDATE SET n = s.n * 9999999999"),
                        fails(merge("15") + "t.id = s.id WHEN MATCHED THEN UPDATE SET ship = s.ship, ship.zip = 1"),
                        runs("UPDATE $table SET ship.city = concat(v, '!') WHERE id IN (17, 18)"),
                        runs(
                                "UPDATE $table SET p = if(id = 21, null, 'd'), ship.zip = n, n = ship.zip WHERE id BETWEEN 21 AND 23"),
                        runs("UPDATE $table SET p = 'b', ts = ts - 1 WHERE p IS NULL OR id = 24"),
                        fails("UPDATE $table SET ship.city = 'x', ship.city = 'y'")),
                Options.COW,
                Options.MOR);
    }

    private static void compare(List<Case> cases, String... hudiOptions) {
        Subject delta = deltaTable();
        Map<String, Subject> hudi = new TreeMap<>();
        for (String options : hudiOptions) {
            hudi.put(options, hudiTable(options));
        }
        SoftAssertions softly = new SoftAssertions();
        hudi.values().forEach(table -> assertThat(table.rows).isEqualTo(delta.rows));
        for (Case one : cases) {
            Outcome expected = delta.run(one.forDelta());
            softly.assertThat(expected.removed().isEmpty() && expected.added().isEmpty())
                    .as("whether Delta changes nothing by %s%n%s", one.forDelta(), delta.failure)
                    .isEqualTo(one.fails());
            softly.assertThat(expected.result().isEmpty())
                    .as("whether Delta refuses %s", one.forDelta())
                    .isEqualTo(one.fails());
            hudi.forEach((options, table) -> {
                Outcome actual = table.run(one.sql());
                // Delta's UPDATE returns only the first of the counts.
                if (!expected.result().isEmpty()) {
                    actual.result().keySet().retainAll(expected.result().keySet());
                }
                softly.assertThat(actual)
                        .as("%s on %s%n%s", one.sql(), options, table.failure)
                        .isEqualTo(expected);
            });
        }
        softly.assertAll();
    }

    /** A table, and its rows after the last statement. */
    private static final class Subject {
        private final SparkSession spark;
        private final String name;
        private List<String> rows = List.of();
        private String failure = "";

        Subject(SparkSession spark, String name) {
            this.spark = spark;
            this.name = name;
            run("INSERT INTO $table " + ROWS);
            assertThat(rows).as(failure).hasSize(30);
        }

        Outcome run(String statement) {
            SparkSession.setActiveSession(spark);
            Map<String, Object> result = new TreeMap<>();
            failure = Objects.toString(
                    catchThrowable(() -> {
                        for (Row row :
                                spark.sql(statement.replace("$table", name)).collectAsList()) {
                            Stream.of(row.schema().fieldNames())
                                    .forEach(column -> result.put(column, row.getAs(column)));
                        }
                    }),
                    "");
            List<String> before = rows;
            rows = spark.sql("SELECT " + COLUMNS + " FROM " + name).collectAsList().stream()
                    .map(Row::toString)
                    .sorted()
                    .toList();
            return new Outcome(result, without(before, rows), without(rows, before));
        }

        private static List<String> without(List<String> rows, List<String> others) {
            List<String> left = new ArrayList<>(rows);
            others.forEach(left::remove);
            return left;
        }
    }

    private static Subject hudiTable(String options) {
        UserTable table = new UserTable();
        Options.apply(new HashMap<>(), options, Options.OPTIMISTIC)
                .forEach(table.spark().conf()::set);
        table.sql("CREATE TABLE $table " + DEFINITION
                + " USING hudi PARTITIONED BY (p) LOCATION '$path' TBLPROPERTIES (type='"
                + (options.contains(Options.MOR) ? "mor" : "cow") + "', primaryKey='id', orderingFields='ts')");
        return new Subject(table.spark(), table.name());
    }

    private static Subject deltaTable() {
        SparkSession spark = SharedSpark.withExtension("io.delta.sql.DeltaSparkSessionExtension");
        spark.conf().set("spark.sql.catalog.spark_catalog", "org.apache.spark.sql.delta.catalog.DeltaCatalog");
        spark.conf().set("spark.databricks.delta.snapshotPartitions", "1");
        // Compiling code for so few rows would take most of the time.
        spark.conf().set("spark.sql.codegen.wholeStage", "false");
        SparkSession.setActiveSession(spark);
        String name = "delta.`" + SharedSpark.folder(UUID.randomUUID().toString()) + "`";
        spark.sql("CREATE TABLE " + name + " " + DEFINITION + " USING delta PARTITIONED BY (p)");
        return new Subject(spark, name);
    }

    /** Up to its {@code ON}, with a source row for each of these keys. */
    private static String merge(String keys) {
        return "MERGE INTO $table t USING (SELECT id, 6 ts, concat('s', id) v, id * 10 n, named_struct('city', 'Oslo', 'zip', -id) ship,"
                + " date'2024-02-01' day, true is_current, 'a' p FROM (SELECT explode(array(" + keys + ")) id)) s ON ";
    }

    private static Case runs(String sql) {
        return new Case(sql, sql, false);
    }

    private static Case fails(String sql) {
        return new Case(sql, sql, true);
    }

    private static Case rewritten(String sql, String subquery, String equivalent) {
        return new Case(sql.formatted(subquery), sql.formatted(equivalent), false);
    }
}
