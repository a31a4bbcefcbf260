package org.apache.hudi.dataframe.parity.model;

import static java.util.Objects.requireNonNull;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.hudi.dataframe.parity.harness.Options;
import org.apache.spark.sql.streaming.Trigger;

/**
 * Starts a streaming query from its checkpoint, gives it one micro-batch, and stops it.
 *
 * @param replays whether Spark has lost its note of the query's last batch, and so sends that one again first
 */
record StreamBatch(int query, boolean replays, Write write) implements Step {
    @Override
    public void apply(Model model) {
        write.apply(model);
        model.commitStreamBatch(query);
    }

    @Override
    public void run(Client client) throws Exception {
        Path input = Files.createDirectories(client.folder("input-" + query));
        Path checkpoint = client.folder("checkpoint-" + query);
        int batch = requireNonNull(input.toFile().list()).length;
        if (replays) {
            Files.delete(checkpoint.resolve("commits/" + (batch - 1)));
            Files.deleteIfExists(checkpoint.resolve("commits/." + (batch - 1) + ".crc"));
        }
        // Each file of one line makes a batch of this step's rows, so a replay that is not skipped writes them twice.
        Files.writeString(input.resolve(batch + ".txt"), "batch");
        client.spark()
                .readStream()
                .text(input.toString())
                .crossJoin(client.frame(rows()))
                .drop("value")
                .writeStream()
                .format("hudi")
                .options(client.options())
                .options(write.operation().options())
                .options(identifier(client.settings()))
                .option("checkpointLocation", checkpoint.toString())
                .trigger(Trigger.AvailableNow())
                .start()
                .awaitTermination();
        awaitCompaction();
    }

    /** Hudi asks for one where there are several writers. */
    private Map<String, String> identifier(Settings settings) {
        return settings.has(Settings.Trait.LOCKS)
                ? Map.of(Options.WRITE + "streaming.checkpoint.identifier", "query" + query)
                : Map.of();
    }

    /** A compaction that the stream has begun goes on after it. */
    private static void awaitCompaction() throws InterruptedException {
        for (Thread thread : Thread.getAllStackTraces().keySet()) {
            if (thread.getName().startsWith("hoodie-dataframe-")) {
                thread.join();
            }
        }
    }

    @Override
    public List<Cells> rows() {
        return write.rows();
    }

    @Override
    public String toString() {
        return "stream " + query + (replays ? " replays its last batch, then " : " ") + write.operation();
    }
}
