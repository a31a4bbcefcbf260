package org.apache.hudi.dataframe.ingest.benchmark;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hudi.dataframe.ingest.harness.KafkaBroker;
import org.apache.hudi.dataframe.ingest.harness.Pipeline;

/** A Hudi table, a topic and a folder, with the pipeline that reads them. */
final class Feed {
    static final int KEYS = 100_000;
    private static final int FILES = 4;
    static final String EVENT = "id long, note string";
    /** At Hudi's defaults, cleaning and archival begin only after round 10, which would then do less than round 100. */
    static final Map<String, String> RETENTION = Map.of(
            "hoodie.clean.commits.retained", "3", "hoodie.keep.min.commits", "4", "hoodie.keep.max.commits", "5");

    final Pipeline pipeline;
    final String topic = "clicks-" + UUID.randomUUID();
    /** What the last call of {@link #add} has added, which a job by hand would have to keep track of. */
    String ordersAfter = "earliest";

    long firstOffset;
    long endOffset;
    String[] files;

    private int round;

    Feed(Path folder) throws Exception {
        pipeline = new Pipeline(folder)
                .source("orders", "type=hudi", "path=orders")
                .json("notes", EVENT);
        RETENTION.forEach(pipeline::set);
        KafkaBroker.shared().source(pipeline, "clicks", topic, EVENT);
    }

    /** Each source changes its own keys, so that a round has one right result. */
    void add(int orders, int events) throws Exception {
        round++;
        if (orders > 0) {
            if (round > 1) {
                ordersAfter = pipeline.table("orders")
                        .getCommitsTimeline()
                        .lastInstant()
                        .get()
                        .getCompletionTime();
            }
            String step = orders == KEYS ? "1" : "10";
            pipeline.write(
                    "orders",
                    "SELECT id * %s AS id, md5(string(id + %d)) AS item FROM range(%d)".formatted(step, round, orders));
        }
        KafkaBroker.shared().send(topic, 0, events(events, 1).toArray(String[]::new));
        firstOffset = endOffset;
        endOffset += events;
        List<String> lines = events(events, 2).toList();
        files = new String[Math.min(FILES, events)];
        Arrays.setAll(
                files,
                part -> pipeline.file(
                                "notes/" + round + "-" + part + ".json",
                                String.join(
                                        "\n",
                                        lines.subList(
                                                part * events / files.length, (part + 1) * events / files.length)))
                        .toString());
    }

    void ingest() {
        if (pipeline.run().commit().isEmpty()) {
            throw new IllegalStateException("Round " + round + " has found nothing new");
        }
    }

    private Stream<String> events(int count, int lastDigit) {
        return IntStream.range(0, count)
                .mapToObj(
                        i -> "{\"id\":" + (i * 10 + lastDigit) + ",\"note\":\"round " + round + " event " + i + "\"}");
    }
}
