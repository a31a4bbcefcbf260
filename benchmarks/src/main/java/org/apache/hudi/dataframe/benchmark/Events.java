package org.apache.hudi.dataframe.benchmark;

import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/**
 * The synthetic table and its batches. Every value is a hash of the row's number {@code n} and of a version, so a batch
 * is only a choice of numbers and versions.
 */
record Events(long rows, int partitions) implements Source {
    static final int DEFAULT_PARTITIONS = 8;

    /** Changes one column in 8% of the rows. */
    static final String UPDATE_CLAUSES = "SET status = 'closed' WHERE quantity < 80";

    /** Deletes 1% of the matched rows. */
    static final String DELETE_CLAUSE = " WHEN MATCHED AND t.quantity < 10 THEN DELETE";

    private static final int TASKS = 8;

    /** The number of delta commits after which Hudi compacts by default. */
    private static final int CYCLE_UPSERTS = 5;

    Events(long rows) {
        this(rows, DEFAULT_PARTITIONS);
    }

    /** About 1,000 rows to a partition. */
    static Events wide(long rows) {
        return new Events(rows, (int) Math.max(1, rows / 1000 / TASKS) * TASKS);
    }

    @Override
    public Layout layout() {
        return new Layout(List.of("id"), "region", "ts", false);
    }

    @Override
    public Rows table() {
        return table("table", TASKS);
    }

    /** The table in as many tasks, each of which holds one partition's rows if the partitions divide their number. */
    Rows table(String name, int tasks) {
        long perPartition = (rows + partitions - 1) / partitions;
        String number = "id %% %d * %d + id div %d".formatted(perPartition, partitions, perPartition);
        return named(
                name,
                spark -> version(
                        spark.range(0, perPartition * partitions, 1, tasks)
                                .selectExpr(number + " AS n")
                                .where("n < " + rows),
                        0));
    }

    Rows spread() {
        return named(
                "spread",
                spark -> version(stored(spark, 80), 1)
                        .union(version(stored(spark, 1), 2))
                        .union(version(fresh(spark, rows * 15 / 1000), 1)));
    }

    /** {@link #spread} with null in all but five columns. */
    Rows partial() {
        Set<String> given = Set.of("id", "ts", "region", "amount", "status");
        Rows spread = spread();
        return new Rows(spread.name() + "-partial", spark -> {
            Dataset<Row> whole = spread.in(spark);
            return whole.selectExpr(Stream.of(whole.columns())
                    .map(column -> given.contains(column) ? column : "IF(false, " + column + ", NULL) AS " + column)
                    .toArray(String[]::new));
        });
    }

    /** Successive versions of the same 2% of the keys. */
    List<Rows> cycle() {
        return IntStream.rangeClosed(1, CYCLE_UPSERTS)
                .mapToObj(round -> named("cycle" + round, spark -> version(stored(spark, 20), round)))
                .toList();
    }

    /** One of a series like {@link #spread}, each with other keys. */
    Rows successive(int round) {
        long added = rows * 15 / 1000;
        long before = rows + (round - 1) * added;
        return named(
                "round" + round,
                spark -> version(
                        numbers(spark, before + added, "id")
                                .where("n >= %d OR pmod(xxhash64(n, %d, 0), 100) < 8".formatted(before, round)),
                        round));
    }

    Rows heavy() {
        return named("heavy", spark -> version(stored(spark, 500), 1).union(version(fresh(spark, rows / 4), 1)));
    }

    Rows narrow() {
        return named("narrow", spark -> stored(spark, 80).selectExpr("n", "1 AS edit", "0 AS version"));
    }

    Rows tiny() {
        long perPartition = rows / partitions;
        long keys = Math.min(1000, perPartition);
        return named("tiny", spark -> version(numbers(spark, keys, "id * " + perPartition / keys * partitions), 1));
    }

    /** Updates of as many keys, at an even distance from each other. */
    Rows updates(long keys) {
        // An odd distance visits every partition.
        long distance = (rows / keys - 1) | 1;
        return named("updates" + keys, spark -> version(numbers(spark, keys, "id * " + distance), 1));
    }

    /** Half as many new rows as the table has, 80% of them in one partition, and updates to two other partitions. */
    Rows skew() {
        String number = "(%d + id) * %d + IF(id %% 5 < 4, 0, 1 + id %% %d)".formatted(rows, partitions, partitions - 1);
        return named(
                "skew",
                spark -> version(
                        numbers(spark, rows / 2, number)
                                .union(stored(spark, 300).where("n % " + partitions + " IN (1, 2)")),
                        1));
    }

    private Rows named(String batch, Function<SparkSession, Dataset<Row>> choice) {
        return new Rows("events-%dx%d-%s".formatted(rows, partitions, batch), choice.andThen(this::columns));
    }

    private static Dataset<Row> numbers(SparkSession spark, long count, String fromId) {
        return spark.range(0, count, 1, TASKS).selectExpr(fromId + " AS n");
    }

    private Dataset<Row> stored(SparkSession spark, int perThousand) {
        return numbers(spark, rows, "id").where("pmod(xxhash64(n, 'chosen'), 1000) < " + perThousand);
    }

    private Dataset<Row> fresh(SparkSession spark, long count) {
        return numbers(spark, count, "id + " + rows);
    }

    private static Dataset<Row> version(Dataset<Row> numbers, int version) {
        return numbers.selectExpr("n", version + " AS edit", version + " AS version");
    }

    /** {@code edit} decides {@code ts} and {@code amount}, and {@code version} the other columns. */
    private Dataset<Row> columns(Dataset<Row> choice) {
        return choice.selectExpr(
                "concat(%s, %s) AS id".formatted(hex("xxhash64(n, 1)"), hex("xxhash64(n, 2)")),
                "1700000000000 + edit * 1000000 + pmod(xxhash64(n, edit), 1000000) AS ts",
                "concat('r', lpad(n %% %d, 4, '0')) AS region".formatted(partitions),
                "CAST(pmod(xxhash64(n, edit, 3), 10000000) / 100 AS DECIMAL(12, 2)) AS amount",
                draw(4, 50_000_000) + " AS customer",
                "IF(%s = 0, NULL, %s) AS product".formatted(draw(5, 10), draw(6, 200_000)),
                "CAST(%s AS INT) AS quantity".formatted(draw(7, 1000)),
                draw(8, 180_000_000) + " / 1e6 - 90 AS latitude",
                draw(9, 360_000_000) + " / 1e6 - 180 AS longitude",
                "timestamp_millis(1700000000000 + %s) AS created".formatted(draw(10, 30_000_000_000L)),
                "date_from_unix_date(19000 + CAST(%s AS INT)) AS due".formatted(draw(11, 1000)),
                draw(12, 2) + " = 0 AS paid",
                "elt(1 + CAST(%s AS INT), 'new', 'packed', 'shipped', 'returned') AS status".formatted(draw(13, 4)),
                "concat('city-', %s) AS city".formatted(draw(14, 300)),
                "concat(%s, '@example.com') AS email".formatted(hex("xxhash64(n, version, 15)")),
                "IF(%s < 7, NULL, concat('see ticket ', %s)) AS note".formatted(draw(16, 10), draw(17, 1_000_000_000)));
    }

    private static String draw(int column, long bound) {
        return "pmod(xxhash64(n, version, %d), %d)".formatted(column, bound);
    }

    private static String hex(String hash) {
        return "lpad(hex(" + hash + "), 16, '0')";
    }
}
