package org.apache.hudi.dataframe.rehearsal;

import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.apache.hadoop.fs.Path;
import org.apache.spark.SparkConf;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.util.Utils;

/** Runs every {@link Scenario} with both writers, on the platform's own jars. */
final class Certification {
    /** The tables are so small that a write keeps little more than its driver thread busy. */
    private static final int THREADS = 3;

    private static final String CATALOG = "spark.sql.catalogImplementation";

    private final SparkSession spark;
    private final Consumer<String> progress;
    private final AtomicBoolean ended = new AtomicBoolean();

    /** What a session needs so that the tables which SQL creates reach no metastore, and no warehouse, of the user's. */
    static void isolate(SparkConf conf) {
        File warehouse = Utils.createTempDir(System.getProperty("java.io.tmpdir"), "hudi-certify");
        conf.set(CATALOG, "in-memory")
                .set("spark.sql.warehouse.dir", warehouse.toURI().toString())
                .set("spark.sql.catalog.spark_catalog.defaultDatabase", "default");
    }

    Certification(SparkSession spark, Consumer<String> progress) {
        if (!spark.conf().get(CATALOG).equals("in-memory")
                || !spark.sparkContext().conf().get(CATALOG, "in-memory").equals("in-memory")) {
            throw new IllegalArgumentException("Spark was started with a metastore, which certify must not reach. Set "
                    + CATALOG + "=in-memory for this job.");
        }

        this.spark = spark;
        this.progress = progress;
    }

    /** Describes a difference, if there is one. No further write starts after it. */
    Optional<String> run(String scratchFolder) throws IOException, InterruptedException, ExecutionException {
        ExecutorService threads = Executors.newFixedThreadPool(THREADS);
        try (Scratch scratch =
                new Scratch(new Path(scratchFolder), spark.sessionState().newHadoopConf())) {
            List<Callable<Optional<String>>> runs = new ArrayList<>();
            for (Scenario scenario : Scenarios.all()) {
                Path folder = scratch.path(Integer.toString(runs.size()));
                runs.add(() -> endingOthers(scenario, folder));
            }
            for (Future<Optional<String>> run : threads.invokeAll(runs)) {
                if (run.get().isPresent()) {
                    return run.get();
                }
            }
            return Optional.empty();
        } finally {
            threads.shutdown();
        }
    }

    private Optional<String> endingOthers(Scenario scenario, Path folder) {
        boolean agreed = false;
        try {
            Optional<String> difference = run(scenario, folder);
            agreed = difference.isEmpty();
            return difference;
        } catch (Exception e) {
            throw new IllegalStateException("Cannot run \"" + scenario.name() + "\"", e);
        } finally {
            ended.compareAndSet(false, !agreed);
        }
    }

    private Optional<String> run(Scenario scenario, Path folder) throws Exception {
        try (TrialTable expected = new TrialTable(spark, scenario, Writer.LEGACY, new Path(folder, "legacy"));
                TrialTable actual = new TrialTable(spark, scenario, Writer.NATIVE, new Path(folder, "native"))) {
            for (Scenario.Step step : scenario.steps()) {
                if (ended.get()) {
                    return Optional.empty();
                }
                Optional<String> difference = compare(step, expected, actual);
                if (difference.isPresent()) {
                    return Optional.of("The writers differ in \"" + scenario.name() + "\", at " + step.name() + ":\n"
                            + difference.get());
                }
            }
        }
        progress.accept("Agreed: " + scenario.name());
        return Optional.empty();
    }

    /** A failure of the legacy writer is thrown, since it says nothing about the native one. */
    private static Optional<String> compare(Scenario.Step step, TrialTable expected, TrialTable actual)
            throws Exception {
        expected.apply(step);
        try {
            actual.apply(step);
        } catch (Exception | LinkageError e) {
            return Optional.of("Only the write to the native writer's table failed: " + FailureText.describe(e));
        }
        return Optional.of(RowComparison.of(expected.rows(), actual.rows()))
                .filter(rows -> !rows.agrees())
                .map(rows -> rows.describe("legacy", "native"));
    }
}
