package org.apache.hudi.dataframe.ingest;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.hudi.common.table.timeline.HoodieInstant;
import org.apache.hudi.common.table.timeline.HoodieTimeline;
import org.apache.hudi.dataframe.ingest.api.IncrementalSource;
import org.apache.hudi.dataframe.ingest.api.MultiDatasetTransformer;
import org.apache.hudi.dataframe.ingest.api.SourceSettings;
import org.apache.hudi.dataframe.ingest.harness.Pipeline;
import org.apache.hudi.dataframe.ingest.timeline.Commits;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("wide")
class CheckpointTest {
    private static Runnable duringNextRound;

    @TempDir
    Path folder;

    /** Counts up to its {@code option.last}. */
    public record Numbers(SparkSession spark, SourceSettings settings) implements IncrementalSource {
        @Override
        public String start(String wanted) {
            return wanted.equals(EARLIEST) ? "0" : wanted.equals(LATEST) ? latest("0", 0) : wanted;
        }

        @Override
        public String latest(String from, long limit) {
            return settings.options().get("last");
        }

        @Override
        public Dataset<Row> read(String from, String to) {
            return spark.range(Long.parseLong(from) + 1, Long.parseLong(to) + 1).toDF();
        }
    }

    public static final class AllNewRows implements MultiDatasetTransformer {
        @Override
        public Dataset<Row> apply(
                SparkSession spark, Map<String, Dataset<Row>> sources, Map<String, String> properties) {
            Runnable rival = duringNextRound;
            duringNextRound = null;
            Optional.ofNullable(rival).ifPresent(Runnable::run);
            return sources.keySet().stream()
                    .filter(name -> !name.endsWith("_all"))
                    .map(sources::get)
                    .reduce(Dataset::union)
                    .orElseThrow();
        }
    }

    private Pipeline pipeline() {
        return new Pipeline(folder)
                .appending()
                .set("hoodie.ingest.sql.file", null)
                .set("hoodie.ingest.transformer.class", AllNewRows.class.getName())
                .source("numbers", "type=" + Numbers.class.getName(), "option.last=2");
    }

    @ParameterizedTest
    @ValueSource(ints = {6, 9})
    void survivesOtherWritersCompactionAndArchival(int version) {
        List<String> table = List.of(
                "hoodie.datasource.write.table.type=MERGE_ON_READ",
                "hoodie.write.table.version=" + version,
                "hoodie.write.auto.upgrade=false",
                "hoodie.metadata.enable=false",
                "hoodie.compact.inline=true",
                "hoodie.compact.inline.max.delta.commits=2",
                "hoodie.clean.commits.retained=1",
                "hoodie.keep.min.commits=2",
                "hoodie.keep.max.commits=3");
        Pipeline pipeline = pipeline();
        table.forEach(option -> pipeline.set(option.split("=", 2)[0], option.split("=", 2)[1]));
        String first = pipeline.run().commit().orElseThrow().instant();
        for (int i = 0; i < 4; i++) {
            pipeline.write("target", "SELECT 1L AS id", table.toArray(String[]::new));
        }
        HoodieTimeline active = pipeline.table("target").getCommitsTimeline();
        assertThat(active.containsInstant(first)).isFalse();
        assertThat(active.getInstants()).extracting(HoodieInstant::getAction).contains("commit");

        assertThat(pipeline.source("numbers", "option.last=3")
                        .run()
                        .commit()
                        .orElseThrow()
                        .round())
                .isEqualTo(2);
        assertThat(pipeline.rows()).containsExactly("1", "2", "3");
    }

    @Test
    void followsSourcesThatAreAddedRenamedAndMoved() throws IOException {
        Pipeline pipeline = pipeline();
        pipeline.write("target", "SELECT 100L AS id");
        assertThat(pipeline.failure()).contains("no checkpoint", "--reset numbers=earliest");
        pipeline.run("numbers=1");

        // The start is committed without a row, so the file that comes next is not skipped.
        pipeline.json("files", "id long").source("files", "start=latest").file("files/old.json", "{\"id\":10}");
        assertThat(pipeline.run().commit().orElseThrow().inserted()).isZero();
        pipeline.file("files/new.json", "{\"id\":11}");
        pipeline.run();

        Pipeline renamed = pipeline().json("moved", "id long").source("moved", "path=files");
        assertThat(renamed.failure()).contains("Source 'moved'", "as 'files'", "--reset moved=stored");
        renamed.run("moved=stored");
        Files.move(folder.resolve("files"), folder.resolve("elsewhere"));
        renamed.source("moved", "path=elsewhere").file("elsewhere/last.json", "{\"id\":12}");
        assertThat(renamed.failure()).contains("Its position is for json file:", "--reset moved=stored");
        renamed.run("moved=stored");
        assertThat(renamed.rows()).containsExactly("100", "11", "12", "2");

        pipeline.write(
                "target", "SELECT 100L AS id", "_hoodie.ingest.checkpoint={\"version\":2}", "_hoodie.ingest.round=9");
        assertThat(renamed.failure()).contains("has version 2");
    }

    @Test
    void aSecondRunnerIsKeptOutOfALocalTable() {
        Pipeline pipeline = pipeline();
        List<String> rival = new ArrayList<>();
        duringNextRound = () -> rival.add(pipeline.failure());
        pipeline.run();
        assertThat(rival).singleElement().asString().contains("Another runner is in a round");
        assertThat(pipeline.rows()).containsExactly("1", "2");
    }

    @Test
    void elsewhereTheRunnerThatCommitsSecondFails() {
        Pipeline.spark()
                .sparkContext()
                .hadoopConfiguration()
                .set("fs.viewfs.mounttable.lake.link./tables", folder.toUri().toString());
        Pipeline pipeline = pipeline().set("hoodie.ingest.target", "viewfs://lake/tables/target");
        assertThat(pipeline.failure()).contains("Set hoodie.write.lock.provider");
        pipeline.set(
                        "hoodie.write.lock.provider",
                        "org.apache.hudi.client.transaction.lock.FileSystemBasedLockProvider")
                .run();

        // The rival ends before this round's write begins, so Hudi itself sees no conflict.
        pipeline.source("numbers", "option.last=4");
        duringNextRound = pipeline::run;
        assertThat(pipeline.failure())
                .contains("Round 2 has committed nothing", "Another runner has committed round 2");
        pipeline.source("numbers", "option.last=5").run();
        assertThat(pipeline.rows()).containsExactly("1", "2", "3", "4", "5");
    }

    @Test
    void passesOverAnOldCheckpointThatAnotherWriterHasCopied() {
        Pipeline pipeline = pipeline().set("hoodie.metadata.enable", "false");
        pipeline.run();
        HoodieTimeline commits = pipeline.table("target").getCommitsTimeline();
        String key = "_hoodie.ingest.checkpoint";
        String old = Commits.metadata(commits, commits.lastInstant().get()).getMetadata(key);
        pipeline.source("numbers", "option.last=3").run();
        pipeline.write("target", "SELECT 100L AS id", key + "=" + old, "hoodie.metadata.enable=false");
        assertThat(pipeline.run().commit()).isEmpty();
        assertThat(pipeline.rows()).containsExactly("1", "100", "2", "3");
    }
}
