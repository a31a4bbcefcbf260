package org.apache.hudi.dataframe.ingest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.hudi.common.table.timeline.HoodieTimeline;
import org.apache.hudi.dataframe.ingest.harness.CapturedLog;
import org.apache.hudi.dataframe.ingest.harness.Fault;
import org.apache.hudi.dataframe.ingest.harness.Jvm;
import org.apache.hudi.dataframe.ingest.harness.KafkaBroker;
import org.apache.hudi.dataframe.ingest.harness.Pipeline;
import org.apache.hudi.dataframe.ingest.harness.Shop;
import org.apache.hudi.dataframe.ingest.timeline.Commits;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ExactlyOnceTest {
    @Test
    void threeKindsOfSourceEqualARecomputationAfterFailuresOnBothSidesOfTheCommit(@TempDir Path folder)
            throws Exception {
        Shop shop = new Shop(folder);
        Pipeline pipeline = shop.pipeline;
        // A caller's view of a source's name must be neither read nor replaced.
        Pipeline.spark().range(1).createOrReplaceTempView("orders");
        Fault.AFTER_COMMIT.in(pipeline);
        if (Pipeline.spark().version().startsWith("3.")) {
            assertThat(pipeline.failure()).contains("Round 1 is committed, but a later step failed");
        } else {
            // Hudi 1.2.1, which the build for Spark 4 takes, only logs the failure of a commit callback.
            assertThat(pipeline.run().commit()).isPresent();
        }
        assertThat(Fault.NONE.in(pipeline).run().commit()).isEmpty();

        shop.addDay();
        assertThat(Fault.BEFORE_COMMIT.in(pipeline).failure()).contains("Round 2 has committed nothing");
        Fault.NONE.in(pipeline).set("hoodie.ingest.sources", "clicks, customers, orders");
        List<Round> rounds = new ArrayList<>();
        String log = CapturedLog.of(() -> rounds.add(pipeline.run()));

        assertThat(pipeline.rows()).isEqualTo(shop.recomputed()).hasSize(7).contains("12 customer 2");
        assertThat(rounds.get(0).toString())
                .matches("(?s)Round 2, commit \\d{17}: 4 inserted, 0 updated, 0 deleted\n  clicks: 2 rows, .*")
                .contains(
                        "{\"0\":1,\"1\":1}} to {\"clicks-",
                        "customers: 1 rows, from file 1 to file 2",
                        "orders: 2 rows, from 2");
        HoodieTimeline commits = pipeline.table("target").getCommitsTimeline();
        Map<String, String> stored =
                Commits.metadata(commits, commits.lastInstant().get()).getExtraMetadata();
        assertThat(stored).containsKey("hoodie.dataframe.write.summary");
        assertThat(stored.get("_hoodie.ingest.checkpoint")).startsWith("{\"version\":1,\"round\":2,");
        assertThat(log).contains("sasl.jaas.config").doesNotContain(KafkaBroker.PASSWORD);
        StringBuilder plans = new StringBuilder();
        Pipeline.spark()
                .sharedState()
                .statusStore()
                .executionsList()
                .foreach(run -> plans.append(run.physicalPlanDescription()));
        assertThat(plans).contains("KafkaRelation").doesNotContain(KafkaBroker.PASSWORD);
        try (Stream<Path> files = Files.walk(folder.resolve("target"))) {
            assertThat(files.filter(Files::isRegularFile))
                    .isNotEmpty()
                    .allSatisfy(file -> assertThat(Files.readString(file, StandardCharsets.ISO_8859_1))
                            .doesNotContain(KafkaBroker.PASSWORD));
        }
        assertThat(Pipeline.spark().table("orders").columns()).containsExactly("id");
        assertThat(Pipeline.spark().catalog().tableExists("clicks")).isFalse();
        assertThat(Pipeline.spark().sharedState().cacheManager().isEmpty()).isTrue();

        // Kafka's parser quotes the word at which it gives up.
        pipeline.source("clicks", "option.kafka.sasl.jaas.config=x.LoginModule required password=open sesame;");
        assertThat(ExceptionUtils.getStackTrace(catchThrowable(pipeline::run)))
                .contains("Source 'clicks'", "***")
                .doesNotContain("sesame");
    }

    @Test
    @Tag("wide")
    void driversOfSparkSubmitDieOnBothSidesOfTheCommitAndOneStopsOnASignal(@TempDir Path folder) throws Exception {
        Shop shop = new Shop(folder);
        shop.addDay();
        shop.addDay();
        Pipeline pipeline = shop.pipeline
                .set("hoodie.ingest.interval", "0")
                .source("orders", "limit=1")
                .source("customers", "limit=1")
                .source("clicks", "limit=2");
        // The drivers below take its place.
        Pipeline.spark().stop();

        for (Fault fault : List.of(Fault.AFTER_COMMIT, Fault.BEFORE_COMMIT)) {
            Process driver = submit(fault.in(pipeline));
            String output = new String(driver.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
            assertThat(driver.waitFor()).as(output).isEqualTo(Fault.HALTED);
        }
        Process driver = submit(Fault.NONE.in(pipeline));
        List<String> lines = new ArrayList<>();
        try {
            driver.inputReader(StandardCharsets.UTF_8).lines().forEach(line -> {
                lines.add(line);
                if (line.startsWith("Round 3")) {
                    // Unlike the process's own method, this leaves its output open.
                    driver.toHandle().destroy();
                }
            });
            assertThat(driver.waitFor()).as("%s", lines).isZero();
        } finally {
            driver.destroyForcibly();
        }
        assertThat(lines).anyMatch(line -> line.startsWith("Round 2,")).contains("Stopped");
        assertThat(pipeline.rows()).isEqualTo(shop.recomputed()).hasSize(11);
    }

    private static Process submit(Pipeline pipeline) throws IOException {
        return Jvm.command(
                        List.of("-Xmx2g", "-Dfault.halts=true"),
                        "org.apache.spark.deploy.SparkSubmit",
                        "--master",
                        "local[2]",
                        "--conf",
                        "spark.ui.enabled=false",
                        "--conf",
                        "spark.sql.shuffle.partitions=2",
                        "--class",
                        Ingest.class.getName(),
                        "spark-internal",
                        "--props",
                        pipeline.save(),
                        "--continuous")
                .start();
    }
}
