package org.apache.hudi.dataframe.ingest.benchmark;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import org.apache.hudi.dataframe.ingest.harness.KafkaBroker;
import org.apache.hudi.dataframe.ingest.harness.Pipeline;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.util.Utils;

/** Times a round against the same read and write by hand. With {@code --round-100}, also times that round against round 10. */
public final class IngestBenchmark {
    private static final int ROWS = 10_000;
    /** A whole cycle of archival and of the metadata table's compaction, which make some rounds half as long again. */
    private static final int MEASURED = 10;

    private static final String UNION = "SELECT id, item, 'order' AS note FROM orders UNION ALL ";
    private static final String AGING =
            UNION + "SELECT id, '', note FROM clicks UNION ALL SELECT id, '', note FROM notes";
    private static final String QUERY = UNION + """
            SELECT id, item, note FROM (SELECT id, note FROM clicks UNION ALL SELECT id, note FROM notes) JOIN orders_all USING (id)""";

    private IngestBenchmark() {}

    public static void main(String[] arguments) throws Exception {
        boolean late = List.of(arguments).equals(List.of("--round-100"));
        if (!late && arguments.length > 0) {
            throw new IllegalArgumentException("The only flag is --round-100");
        }
        KafkaBroker.shared();
        Pipeline.spark();
        Path folder = Utils.createTempDir(System.getProperty("java.io.tmpdir"), "ingest")
                .toPath();
        Feed old = new Feed(folder.resolve("old"));
        Feed young = new Feed(folder.resolve("young"));
        if (late) {
            age(old, 100, () -> {});
        }
        age(young, 10, () -> byHand(young, AGING));

        Map<String, Runnable> rounds = new LinkedHashMap<>();
        rounds.put("by hand", () -> byHand(young, QUERY));
        rounds.put("round 10", young::ingest);
        if (late) {
            rounds.put("round 100", old::ingest);
        }
        Map<String, List<Double>> seconds = new TreeMap<>();
        List<String> order = new ArrayList<>(rounds.keySet());
        // The first turn loads every key, and is not timed.
        for (int turn = 0; turn <= MEASURED; turn++) {
            if (late) {
                old.add(turn == 0 ? Feed.KEYS : ROWS, ROWS);
            }
            young.add(turn == 0 ? Feed.KEYS : ROWS, ROWS);
            Collections.rotate(order, 1);
            for (String name : order) {
                long started = System.nanoTime();
                rounds.get(name).run();
                if (turn > 0) {
                    seconds.computeIfAbsent(name, first -> new ArrayList<>()).add((System.nanoTime() - started) / 1e9);
                }
            }
        }
        seconds.forEach((name, times) -> System.out.printf(
                Locale.ROOT,
                "%-9s mean %.2f s of %s%n",
                name,
                mean(times),
                times.stream()
                        .map(time -> String.format(Locale.ROOT, "%.2f", time))
                        .toList()));
        double early = mean(seconds.get("round 10"));
        System.out.printf(Locale.ROOT, "round 10 / by hand: %.2f%n", early / mean(seconds.get("by hand")));
        if (late) {
            System.out.printf(Locale.ROOT, "round 100 / round 10: %.2f%n", mean(seconds.get("round 100")) / early);
        }
        if (!young.pipeline.rows().equals(Pipeline.text(young.pipeline.read("by_hand")))) {
            throw new IllegalStateException("The rounds and the job by hand have left different tables");
        }
        Pipeline.spark().stop();
    }

    private static double mean(List<Double> times) {
        return times.stream().mapToDouble(Double::doubleValue).average().orElseThrow();
    }

    /** Runs small rounds, so that the given round is the middle one of those that are timed. */
    private static void age(Feed feed, int middle, Runnable afterRound) throws Exception {
        feed.pipeline.sql(AGING);
        int last = middle - MEASURED / 2 - 2;
        for (int round = 1; round <= last; round++) {
            feed.add(round % 4 == 1 ? 1 : 0, 1);
            feed.ingest();
            afterRound.run();
            if (round % 10 == 0) {
                System.out.println(round + " of " + last + " small rounds");
            }
        }
        feed.pipeline.sql(QUERY);
    }

    /** Is given its positions, and neither stores nor checks any. */
    private static void byHand(Feed feed, String query) {
        SparkSession spark = Pipeline.spark();
        String orders = feed.pipeline.path("orders");
        spark.read()
                .format("hudi")
                .option("hoodie.datasource.query.type", "incremental")
                .option("hoodie.datasource.read.begin.instanttime", feed.ordersAfter)
                .load(orders)
                .createOrReplaceTempView("orders");
        spark.read().format("hudi").load(orders).createOrReplaceTempView("orders_all");
        spark.read().schema(Feed.EVENT).json(feed.files).createOrReplaceTempView("notes");
        String offset = "{\"" + feed.topic + "\":{\"0\":";
        spark.read()
                .format("kafka")
                .options(KafkaBroker.shared().options())
                .option("assign", "{\"" + feed.topic + "\":[0]}")
                .option("startingOffsets", offset + feed.firstOffset + "}}")
                .option("endingOffsets", offset + feed.endOffset + "}}")
                .load()
                .selectExpr("from_json(string(value), '" + Feed.EVENT + "') AS event")
                .select("event.*")
                .createOrReplaceTempView("clicks");
        feed.pipeline.write(
                "by_hand",
                query,
                Feed.RETENTION.entrySet().stream().map(Object::toString).toArray(String[]::new));
    }
}
