package org.apache.hudi.dataframe.benchmark;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;
import org.apache.hudi.dataframe.rehearsal.Writer;
import org.apache.spark.sql.SparkSession;

/** Times writes with and without {@code hudi-mirror}, whose jar {@code benchmarks/mirror.sh} puts on the class path. */
public final class MirrorBenchmark {
    private static final String PACKAGE = "org.apache.hudi.dataframe.mirror.";
    private static final Map<String, String> MIRRORED =
            Map.of("hoodie.mirror.formats", "iceberg,delta", "hoodie.mirror.on.failure", "fail");
    private static final int WARM_UP_ROUNDS = 3;
    private static final int ROUNDS = 9;
    private static final int PARTITIONS = 100;
    private static final int FILES_PER_PARTITION = 100;

    private final WorkFolder work;
    private final Sessions sessions;
    private final SparkSession spark;

    private MirrorBenchmark(WorkFolder work, Sessions sessions) {
        this.work = work;
        this.sessions = sessions;
        String extensions = sessions.hudi().sparkContext().conf().get("spark.sql.extensions") + "," + PACKAGE
                + "HoodieMirrorExtension";
        SparkSession.clearActiveSession();
        SparkSession.clearDefaultSession();
        sessions.context().conf().set("spark.sql.extensions", extensions);
        this.spark = SparkSession.builder().sparkContext(sessions.context()).getOrCreate();
    }

    public static void main(String[] arguments) throws IOException {
        try (WorkFolder work = new WorkFolder(WorkFolder.defaultRoot());
                Sessions sessions = new Sessions(work.root(), Map.of())) {
            MirrorBenchmark benchmark = new MirrorBenchmark(work, sessions);
            benchmark.spread();
            benchmark.manyFiles();
        }
    }

    /** Each write gets a fresh copy of one mirrored table.  */
    private void spread() throws IOException {
        Workload spread = Workloads.named("spread", Workloads.DEFAULT_ROWS);
        List<Path> batch = List.of(
                work.stage(spark, spread.batches().get(0), spread.source().layout()));
        List<Double> plain = new ArrayList<>();
        List<Double> mirrored = new ArrayList<>();
        for (int round = 1 - WARM_UP_ROUNDS; round <= ROUNDS; round++) {
            for (boolean mirrors : List.of(round % 2 == 0, round % 2 != 0)) {
                Target target =
                        new HudiTarget(spark, work.table(), spread, Engine.NATIVE, mirrors ? MIRRORED : Map.of());
                work.restoreTable(spread.source().table().name() + "-mirrored", () -> {
                    target.create();
                    sync();
                });
                double seconds =
                        Meter.measure(sessions.context(), target.prepare(batch)).seconds();
                Progress.say(String.format(
                        Locale.ROOT, "spread, round %d, %s: %.2f s", round, mirrors ? "mirrored" : "plain", seconds));
                if (round > 0) {
                    (mirrors ? mirrored : plain).add(seconds);
                }
                if (round == ROUNDS && mirrors) {
                    requireSameRows();
                }
            }
        }
        List<Double> added = IntStream.range(0, ROUNDS)
                .mapToObj(round -> mirrored.get(round) - plain.get(round))
                .toList();
        System.out.printf(
                Locale.ROOT,
                "spread: %.2f s plain, %.2f s mirrored; within a round %.2f s more, from %.2f to %.2f%n",
                median(plain),
                median(mirrored),
                median(added),
                Collections.min(added),
                Collections.max(added));
    }

    private void requireSameRows() {
        String path = work.table().toString();
        Runner.requireAgreement(Map.of(
                Engine.ICEBERG,
                        Checksum.of(sessions.iceberg().read().format("iceberg").load(path)),
                Engine.DELTA,
                        Checksum.of(sessions.delta().read().format("delta").load(path)),
                Engine.NATIVE, Checksum.of(sessions.hudi().read().format("hudi").load(path))));
        SparkSession.setDefaultSession(spark);
        SparkSession.setActiveSession(spark);
    }

    /** Hudi writes one file in each partition. The others are links to it, which the metadata table then lists. */
    private void manyFiles() throws IOException {
        work.clearTable();
        write(0, PARTITIONS, Map.of("hoodie.metadata.enable", "false"));
        for (Path file : work.tableFiles()) {
            String name = file.getFileName().toString();
            for (int copy = 1; name.endsWith(".parquet") && copy < FILES_PER_PARTITION; copy++) {
                Files.createLink(
                        file.resolveSibling(UUID.randomUUID() + "-0" + name.substring(name.indexOf('_'))), file);
            }
        }
        write(0, 1, Map.of());
        System.out.printf(
                Locale.ROOT, "many files, first sync: %.2f s%n", Meter.seconds(() -> System.out.println(sync())));
        List<Double> syncs = new ArrayList<>();
        for (int round = 1; round <= ROUNDS; round++) {
            write(round, round + 1, Map.of());
            syncs.add(Meter.seconds(() -> System.out.println(sync())));
        }
        System.out.printf(Locale.ROOT, "many files, sync of a small commit: %.2f s%n", median(syncs));
    }

    private void write(int from, int to, Map<String, String> options) {
        spark.range(from, to, 1, 1)
                .selectExpr("id", "string(id) AS p", "1L AS ts", "concat('text ', id) AS text")
                .write()
                .format("hudi")
                .options(HudiTarget.options(new Layout(List.of("id"), "p", "ts", false)))
                .options(Writer.NATIVE.options())
                .option(HudiTarget.OPERATION, "insert")
                // Building that index of 10,000 files would take longer than all the rest.
                .option("hoodie.metadata.index.column.stats.enable", "false")
                .options(options)
                .mode("append")
                .save(work.table().toString());
    }

    /** By name, so that the other benchmarks need not build the mirror's jar. */
    private Object sync() {
        try {
            return Class.forName(PACKAGE + "Mirror")
                    .getMethod("sync", SparkSession.class, String.class, Map.class)
                    .invoke(null, spark, work.table().toString(), Map.of());
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("The sync failed. Was this started by benchmarks/mirror.sh?", e);
        }
    }

    private static double median(List<Double> values) {
        return values.stream().sorted().toList().get(values.size() / 2);
    }
}
