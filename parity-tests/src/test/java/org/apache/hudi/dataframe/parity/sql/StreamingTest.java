package org.apache.hudi.dataframe.parity.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.management.ObjectName;
import org.apache.hudi.dataframe.parity.harness.Options;
import org.apache.hudi.dataframe.parity.harness.Parity;
import org.apache.hudi.dataframe.parity.harness.SharedSpark;
import org.apache.hudi.dataframe.parity.harness.Table;
import org.apache.hudi.dataframe.parity.harness.Variants;
import org.apache.hudi.dataframe.parity.harness.Wide;
import org.apache.hudi.dataframe.reasons.Fallback;
import org.apache.hudi.dataframe.reasons.Refusal;
import org.apache.spark.SparkContext;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.streaming.DataStreamWriter;
import org.apache.spark.sql.streaming.StreamingQuery;
import org.apache.spark.sql.streaming.StreamingQueryException;
import org.apache.spark.sql.streaming.Trigger;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Streams read a folder of JSON files, one file to a micro-batch. */
class StreamingTest {
    private static final String NO_COMPACTION = "hoodie.datasource.compaction.async.enable=false;";
    private static final long HEAP_STEP = 10 << 20;
    private static final String NO_RETRY = "hoodie.datasource.write.streaming.retry.count=1;";

    @Tag("every-pair")
    @Variants({Options.COW, Options.MOR + NO_COMPACTION})
    void eachWriterResumesTheOthersStreamAndSkipsAReplayedBatch(String options) {
        Parity.table(Options.INSERT, options)
                .step(table -> addAndDrain(table, 1))
                .byLegacy()
                .step(table -> replayAndDrain(table, 0, 2))
                .step(table -> replayAndDrain(table, 1, 3))
                .expect("id", "1", "2", "3");
    }

    @Variants({Options.MOR + NO_COMPACTION + Options.ORDERED, Options.COW + Options.ORDERED})
    void foreachBatchUpserts(String options) {
        Parity.table(options)
                .step(table -> {
                    add(table, 1, 1, 2);
                    add(table, 2, 2, 3);
                    input(table)
                            .writeStream()
                            .foreachBatch((Dataset<Row> batch, Long id) ->
                                    table.writer(batch).save())
                            .trigger(Trigger.AvailableNow())
                            .start()
                            .awaitTermination();
                })
                .expect("id,ts", "1,1", "2,2", "3,2");
    }

    @Variants({
        Options.MOR + "hoodie.compact.inline.max.delta.commits=2;",
        Options.COW + Options.INSERT + Options.NO_PADDING
                + "hoodie.clustering.async.enabled=true;hoodie.clustering.async.max.commits=2;"
    })
    void asynchronousServicesRunAndLeaveNoThread(String options) {
        Parity.table(options)
                .withoutLegacy()
                .step(table -> {
                    add(table, 1, 1);
                    add(table, 2, options.contains(Options.MOR) ? 1 : 2);
                    drain(table);
                    awaitServices();
                })
                .check(state ->
                        assertThat(state.actions()).hasSize(3).last().asString().matches(".* (COMPACT|CLUSTER)"))
                .expectFigure(options.contains(Options.MOR) ? "filesMergedByPage" : "filesCreated", 1);
    }

    @Test
    void failedBatchEndsTheQueryAndNotTheJvm() throws Exception {
        Table table = Parity.table(NO_RETRY).candidate();
        add(table, 1, (Integer) null);
        assertThatThrownBy(() -> drain(table))
                .isInstanceOf(StreamingQueryException.class)
                .hasStackTraceContaining(Refusal.BAD_KEY.tag())
                .hasStackTraceContaining("field: \"id\"");
        assertThatThrownBy(() -> drain(table, "hoodie.index.type=INMEMORY"))
                .hasStackTraceContaining(
                        Fallback.INDEX_TYPE.of("hoodie.index.type=INMEMORY").toString());
    }

    @Wide
    @Test
    void catalogTableAndOwnFormatGiveTheNativeSinkUnlessTheStreamSaysOtherwise() {
        Parity.bareTable()
                .withoutLegacy()
                .sql(Sql.createTable("cow", "primaryKey='id', " + Sql.ENABLE + "='true'"))
                .step(table -> {
                    add(table, 1, 1);
                    stream(table, Sql.ENABLE, "path")
                            .trigger(Trigger.AvailableNow())
                            .toTable(table.name())
                            .awaitTermination();
                    add(table, 2, 2);
                    stream(table)
                            .format("org.apache.hudi.dataframe")
                            .trigger(Trigger.AvailableNow())
                            .start()
                            .awaitTermination();
                })
                .byLegacy()
                .step(table -> addAndDrain(table, 3))
                .expect("id", "1", "2", "3");
    }

    /** Inserts, so that a repeated batch would show. Hudi's own sink exits the JVM when it is stopped in a batch. */
    @Wide
    @Variants({Options.MOR + "hoodie.compact.inline.max.delta.commits=4;", Options.COW})
    void twentyRestartsLoseAndRepeatNothing(String options) {
        Random random = new Random(7);
        Parity.table(Options.INSERT, options)
                .withoutLegacy()
                .step(table -> {
                    long start = System.nanoTime();
                    addAndDrain(table, 0);
                    long millis = Math.min(3000, (System.nanoTime() - start) / 1_000_000);
                    for (int i = 1; i <= 20; i++) {
                        add(table, i, i);
                        StreamingQuery query = stream(table).start();
                        Thread.sleep(random.nextLong(2 * millis));
                        query.stop();
                        assertThat(query.exception().isEmpty())
                                .as("%s", query.exception())
                                .isTrue();
                    }
                    drain(table);
                    awaitServices();
                })
                .expect(
                        "id",
                        IntStream.rangeClosed(0, 20).mapToObj(String::valueOf).toArray(String[]::new));
    }

    @Wide
    @Test
    void twoHundredBatchesLeaveNothingBehind() throws Exception {
        Table table =
                Parity.table(Options.MOR, Options.ORDERED, Options.FILE_LISTING).candidate();
        SparkContext context = table.spark().sparkContext();
        add(table, 0, 0);
        StreamingQuery query = stream(table).start();
        List<List<Long>> counts = new ArrayList<>();
        try {
            for (int round = 0; round < 4; round++) {
                long start = System.nanoTime();
                for (int batch = 50 * round + 1; batch <= 50 * round + 50; batch++) {
                    add(table, batch, batch % 20);
                    query.processAllAvailable();
                }
                long millis = (System.nanoTime() - start) / 50_000_000;
                awaitServices();
                System.gc();
                counts.add(List.of(
                        threads()
                                .filter(
                                        thread -> !thread.getName()
                                                .matches(
                                                        "(Executor task|block-manager|task-result|ForkJoin|shuffle-|broadcast-|rpc-|dispatcher).*"))
                                .count(),
                        (long) context.getPersistentRDDs().size(),
                        (long) context.listenerBus().listeners().size(),
                        liveClients(),
                        ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed() / HEAP_STEP));
                System.out.printf(
                        "Up to batch %d: %d ms a batch, %d MB of heap; threads, cached RDDs, listeners, clients, heap steps: %s%n",
                        50 * round + 50,
                        millis,
                        ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed() >> 20,
                        counts.get(round));
            }
        } finally {
            query.stop();
        }
        // Pools and Spark's cleaner come and go by a few. A leak would add 150.
        for (int i = 0; i < counts.get(0).size(); i++) {
            assertThat(counts.get(3).get(i))
                    .as("%s", counts)
                    .isLessThanOrEqualTo(counts.get(0).get(i) + 5);
        }
        assertThat(table.read().selectExpr("count(*)", "min(ts)").first()).isEqualTo(RowFactory.create(20L, 181L));
    }

    private static long liveClients() throws Exception {
        String histogram = (String) ManagementFactory.getPlatformMBeanServer()
                .invoke(
                        new ObjectName("com.sun.management:type=DiagnosticCommand"),
                        "gcClassHistogram",
                        new Object[] {null},
                        new String[] {String[].class.getName()});
        return histogram
                .lines()
                .filter(line -> line.endsWith("WriteClient"))
                .mapToLong(line -> Long.parseLong(line.trim().split("\\s+", -1)[1]))
                .sum();
    }

    private static Stream<Thread> threads() {
        return Thread.getAllStackTraces().keySet().stream();
    }

    private static void awaitServices() throws InterruptedException {
        while (true) {
            Optional<Thread> service = threads()
                    .filter(thread -> thread.getName().startsWith("hoodie-dataframe-"))
                    .findAny();
            if (service.isEmpty()) {
                return;
            }
            service.get().join();
        }
    }

    /** Without its entry in Spark's commit log, the batch runs again. */
    private static void replayAndDrain(Table table, int replayed, int id) throws Exception {
        Path log = folder(table, "checkpoint").resolve("commits");
        Files.delete(log.resolve(String.valueOf(replayed)));
        Files.deleteIfExists(log.resolve("." + replayed + ".crc"));
        add(table, id, id);
        StreamingQuery query = stream(table).start();
        try {
            query.processAllAvailable();
        } finally {
            query.stop();
        }
    }

    private static void addAndDrain(Table table, int id) throws Exception {
        add(table, id, id);
        drain(table);
    }

    private static void drain(Table table, String... options) throws Exception {
        stream(table, options).trigger(Trigger.AvailableNow()).start().awaitTermination();
    }

    private static void add(Table table, int batch, Integer... ids) throws IOException {
        Path file = Files.write(
                folder(table, "staging").resolve(batch + ".json"),
                Stream.of(ids)
                        .map(id -> "{\"id\":%s,\"p\":\"a\",\"ts\":%d,\"v\":\"v\"}".formatted(id, batch))
                        .toList());
        // Spark takes files in the order of their times.
        Files.setLastModifiedTime(file, FileTime.fromMillis(System.currentTimeMillis() + batch));
        Files.move(file, folder(table, "input").resolve(file.getFileName()), StandardCopyOption.ATOMIC_MOVE);
    }

    private static Dataset<Row> input(Table table) throws IOException {
        return table.spark()
                .readStream()
                .schema("id int, ts long, v string, p string")
                .option("maxFilesPerTrigger", 1)
                .json(folder(table, "input").toString());
    }

    private static DataStreamWriter<Row> stream(Table table, String... options) throws IOException {
        return input(table)
                .writeStream()
                .format("hudi")
                .options(table.options(options))
                .option("checkpointLocation", folder(table, "checkpoint").toString());
    }

    private static Path folder(Table table, String name) throws IOException {
        return Files.createDirectories(SharedSpark.folder(table.name() + "_" + name));
    }
}
