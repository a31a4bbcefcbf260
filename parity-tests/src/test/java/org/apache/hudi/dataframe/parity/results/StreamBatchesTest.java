package org.apache.hudi.dataframe.parity.results;

import static org.apache.hudi.dataframe.parity.harness.Batch.rows;
import static org.apache.hudi.dataframe.parity.harness.Options.BULK_INSERT;
import static org.apache.hudi.dataframe.parity.harness.Options.DELETE;
import static org.apache.hudi.dataframe.parity.harness.Options.INSERT;
import static org.apache.hudi.dataframe.parity.harness.Options.NO_PADDING;
import static org.apache.hudi.dataframe.parity.harness.Options.VERSION_6;
import static org.apache.hudi.dataframe.parity.harness.Options.VERSION_9;
import static org.apache.hudi.dataframe.parity.harness.Options.WRITE;
import static org.apache.hudi.dataframe.parity.results.UserTable.LEGACY;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeoutException;
import org.apache.commons.io.FileUtils;
import org.apache.hudi.common.table.timeline.HoodieTimeline;
import org.apache.hudi.dataframe.parity.harness.Batch;
import org.apache.hudi.dataframe.parity.harness.SharedSpark;
import org.apache.hudi.dataframe.parity.harness.Variants;
import org.apache.hudi.dataframe.parity.harness.Wide;
import org.apache.spark.sql.streaming.OutputMode;
import org.apache.spark.sql.streaming.StreamingQuery;
import org.junit.jupiter.api.Test;

/**
 * Each micro-batch is written once. The streams insert, so that a repeat shows. Hudi's own sink stands for every writer
 * that records a batch's number alone.
 */
class StreamBatchesTest {
    private static final String NO_METADATA = "hoodie.metadata.enable=false;";

    /** A query with an input and a checkpoint of its own. */
    private record Query(UserTable table, Path input, Path checkpoint) {
        static Query of(UserTable table, String name) throws IOException {
            Path home = SharedSpark.folder(table.name() + "_" + name);
            return new Query(table, Files.createDirectories(home.resolve("input")), home.resolve("checkpoint"));
        }

        Query add(int id) throws IOException {
            return add(id, "v");
        }

        Query add(int id, String v) throws IOException {
            Files.writeString(
                    input.resolve(id + ".json"), "{\"id\":%d,\"p\":\"a\",\"ts\":1,\"v\":\"%s\"}".formatted(id, v));
            return this;
        }

        /** Replays the last batch if that is due, and writes what was added since as one more. */
        Query run(String... options) {
            return run(OutputMode.Append(), options);
        }

        Query run(OutputMode mode, String... options) {
            try {
                StreamingQuery query = table.spark()
                        .readStream()
                        .schema(Batch.DEFAULT_COLUMNS)
                        .json(input.toString())
                        .writeStream()
                        .format("hudi")
                        .outputMode(mode)
                        .options(table.options(options))
                        .option("checkpointLocation", checkpoint.toString())
                        .start();
                try {
                    query.processAllAvailable();
                } finally {
                    query.stop();
                }
                return this;
            } catch (TimeoutException e) {
                throw new AssertionError(e);
            }
        }

        /** As if the driver had died before Spark noted the batch as done. */
        Query dieAfter(int batch) throws IOException {
            return forget("commits", batch);
        }

        Query forget(String log, int batch) throws IOException {
            Files.delete(checkpoint.resolve(log + "/" + batch));
            Files.deleteIfExists(checkpoint.resolve(log + "/." + batch + ".crc"));
            return this;
        }
    }

    @Variants({INSERT, BULK_INSERT + NO_METADATA, INSERT + NO_METADATA + WRITE + "commitmeta.key.prefix=meta."})
    void twoQueriesKeepTheirBatchesApart(String options) throws IOException {
        UserTable table = new UserTable(options);
        Query first = Query.of(table, "first").add(1).run().add(2).run();
        Query second = Query.of(table, "second").add(11).run();
        first.dieAfter(1).run();
        second.add(12).run().dieAfter(1).add(13).run();
        table.expect("id", "1", "2", "11", "12", "13");
    }

    @Wide
    @Test
    void queryWhoseCheckpointWasDeletedStartsAnew() throws IOException {
        UserTable table = new UserTable(NO_METADATA);
        Query query = Query.of(table, "query").add(1).run();
        FileUtils.deleteDirectory(query.checkpoint().toFile());
        query.add(2).run();
        table.expect("id", "1", "2");
    }

    @Wide
    @Test
    void batchThatIsPlannedAgainIsNotTakenForItsNamesake() throws IOException {
        UserTable table = new UserTable(NO_METADATA);
        Query query = Query.of(table, "query").add(1).run().add(2).run();
        query.dieAfter(1).forget("offsets", 1).add(3).run();
        table.expect("id", "1", "2", "3");
    }

    @Wide
    @Test
    void numbersAloneSkipOnlyTheReplayOfTheQueryThatWroteThem() throws IOException {
        UserTable table = new UserTable(INSERT, NO_METADATA);
        Query old = Query.of(table, "old").add(1).run(LEGACY).add(2).run(LEGACY);
        Query fresh = Query.of(table, "fresh").add(11).run();
        table.expect("id", "1", "2", "11");

        // Its batch 0 is now due again and uncommitted, beside the other query's batch 0.
        rollBackLastCommit(table);
        fresh.dieAfter(0).run();
        old.dieAfter(1).add(3).run();
        table.expect("id", "1", "2", "3", "11");

        old.dieAfter(2).add(4).run(LEGACY);
        table.expect("id", "1", "2", "3", "4", "11");
    }

    @Test
    void updateModeKeepsTheRowsThatABatchDoesNotChange() throws IOException {
        UserTable table = new UserTable(NO_METADATA);
        Query.of(table, "query").add(1).run(OutputMode.Update()).add(2).run(OutputMode.Update());
        table.expect("id", "1", "2");
    }

    @Wide
    @Test
    void partitionedRecordIndexTakesBatchAfterBatch() throws IOException {
        UserTable table =
                new UserTable("hoodie.index.type=RECORD_LEVEL_INDEX;hoodie.metadata.record.level.index.enable=true");
        Query.of(table, "query").add(1).run().add(2).run().add(3).run();
        table.expect("id", "1", "2", "3");
    }

    @Test
    void replayedDeleteSparesARowThatCameAfterIt() throws IOException {
        UserTable table = new UserTable(NO_METADATA).write(rows("(1,'a',1,'old'), (2,'a',1,'old')"));
        Query deletes = Query.of(table, "deletes").add(1).run(DELETE);
        table.expect("id", "2").write(rows("(1,'a',1,'back')"));
        deletes.dieAfter(0).add(2).run(DELETE);
        table.expect("id,v", "1,back");
    }

    @Wide
    @Variants({VERSION_9, VERSION_6})
    void replayFindsItsCommitInTheArchive(String version) throws IOException {
        UserTable table = new UserTable(
                INSERT,
                NO_METADATA,
                version,
                "hoodie.clean.commits.retained=1;hoodie.keep.min.commits=2;hoodie.keep.max.commits=3;hoodie.commits.archival.batch=1");
        Query query = Query.of(table, "query").add(1).run();
        String commit = commits(table).lastInstant().get().requestedTime();
        for (int id : List.of(2, 3, 4, 5)) {
            table.write(rows("(" + id + ",'a',1,'v')"));
        }
        assertThat(commits(table).containsInstant(commit)).isFalse();
        query.dieAfter(0).run();
        table.expect("id", "1", "2", "3", "4", "5");
    }

    @Test
    void commitNamesItsBatchAsTheCheckpointDoes() throws IOException {
        UserTable table = new UserTable(NO_METADATA);
        Path checkpoint = Query.of(table, "query").add(1).run().checkpoint();
        String id = Files.readString(checkpoint.resolve("metadata")).split("\"", -1)[3];
        String planned = Files.readAllLines(checkpoint.resolve("offsets/0"))
                .get(1)
                .replaceAll(".*\"batchTimestampMs\":(\\d+).*", "$1");
        HoodieTimeline commits = commits(table);
        Map<String, String> entries =
                commits.readCommitMetadata(commits.lastInstant().get()).getExtraMetadata();
        assertThat(entries)
                .containsEntry("_hudi_streaming_sink_checkpoint", "{\"default_single_writer\":\"0\"}")
                .containsEntry(
                        "_hoodie.dataframe.stream.batch",
                        "{\"queryId\":\"%s\",\"batchId\":0,\"batchTimestampMs\":%s}".formatted(id, planned));
    }

    @Wide
    @Test
    void asynchronousClusteringHidesNoRowFromAFilter() throws Exception {
        UserTable table = new UserTable(
                INSERT, NO_PADDING, "hoodie.clustering.async.enabled=true;hoodie.clustering.async.max.commits=2");
        Query.of(table, "query").add(1, "keep").run().add(2, "x".repeat(5000)).run();
        for (Thread thread : Thread.getAllStackTraces().keySet()) {
            if (thread.getName().equals("hoodie-dataframe-clustering")) {
                thread.join();
            }
        }
        assertThat(commits(table).getCompletedReplaceTimeline().countInstants()).isEqualTo(1);
        table.expectWhere("v = 'keep'", "id", "1");
    }

    private static void rollBackLastCommit(UserTable table) {
        table.register()
                .sql("call rollback_to_instant(table => '$table', instant_time => '"
                        + commits(table).lastInstant().get().requestedTime() + "')");
    }

    private static HoodieTimeline commits(UserTable table) {
        return table.metaClient().getCommitsTimeline().filterCompletedInstants();
    }
}
