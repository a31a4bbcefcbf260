package org.apache.hudi.dataframe.rehearsal;

import static org.apache.hudi.common.model.HoodieRecord.COMMIT_SEQNO_METADATA_FIELD;
import static org.apache.hudi.common.model.HoodieRecord.COMMIT_TIME_METADATA_FIELD;
import static org.apache.hudi.common.model.HoodieRecord.FILENAME_METADATA_FIELD;
import static org.apache.hudi.common.model.HoodieRecord.RECORD_KEY_METADATA_FIELD;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.when;

import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.hadoop.fs.Path;
import org.apache.hudi.common.model.WriteOperationType;
import org.apache.hudi.common.table.HoodieTableConfig;
import org.apache.hudi.common.table.HoodieTableVersion;
import org.apache.hudi.common.table.timeline.HoodieInstant;
import org.apache.hudi.dataframe.entry.Writes;
import org.apache.hudi.dataframe.plan.WritePlan;
import org.apache.hudi.dataframe.planning.Decision;
import org.apache.hudi.dataframe.planning.WriteRequest;
import org.apache.hudi.dataframe.rows.keys.KeyExpressions;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SaveMode;
import org.apache.spark.sql.SparkSession;

/** Writes one batch with both writers, to scratch copies of a table, and compares what they leave. */
public final class Trial {
    /** What is copied: the partitions that the write can reach, or all. */
    public enum Extent {
        TOUCHED_PARTITIONS,
        WHOLE_TABLE
    }

    /** The times of the last round, and how the tables compare; legacy's is the expected one. */
    public record Outcome(double legacySeconds, double nativeSeconds, RowComparison comparison) {
        public String report() {
            return String.format(
                    Locale.ROOT,
                    "legacy:   %.1f s%nnative:   %.1f s%nspeed-up: %.2fx%n%s",
                    legacySeconds,
                    nativeSeconds,
                    legacySeconds / nativeSeconds,
                    comparison.describe("legacy", "native"));
        }
    }

    private final SparkSession spark;
    private final Path table;
    private final Map<String, String> options;
    private final Consumer<String> progress;

    public Trial(SparkSession spark, String table, Map<String, String> options, Consumer<String> progress) {
        this.spark = spark;
        this.table = Tables.locate(spark, table);
        this.options = Map.copyOf(options);
        this.progress = progress;
    }

    /** Each writer writes once a round. All rounds but the last only warm the JVM. */
    public Outcome run(Dataset<Row> batch, String scratchFolder, Extent extent, int rounds) throws IOException {
        try (Scratch scratch =
                new Scratch(new Path(scratchFolder), table, spark.sessionState().newHadoopConf())) {
            progress.accept("Staging the batch as Parquet");
            batch.write().parquet(scratch.path("batch").toString());
            Dataset<Row> rows = spark.read().parquet(scratch.path("batch").toString());

            WritePlan plan = plan(rows);
            KeyExpressions keys = plan.input().keys();
            Path base = copyTable(scratch, plan, extent, keys.partitionPath(rows), rows);
            Isolation.requireNoPendingDeletes(spark, base);

            double legacySeconds = 0;
            double nativeSeconds = 0;
            for (int round = 1; round <= rounds; round++) {
                String stage = round < rounds ? "Warm-up round " + round : "Timed round";
                progress.accept(stage + ": the legacy writer");
                legacySeconds = write(rows, Writer.LEGACY, scratch.copyTable(base, Optional.empty(), "legacy"));
                progress.accept(stage + ": the native writer");
                nativeSeconds = write(rows, Writer.NATIVE, scratch.copyTable(base, Optional.empty(), "native"));
            }

            progress.accept("Comparing the rows");
            String lastCommit = lastCommit(base);
            RowComparison comparison = RowComparison.of(
                    read(scratch.path("legacy"), lastCommit, keys), read(scratch.path("native"), lastCommit, keys));
            return new Outcome(legacySeconds, nativeSeconds, comparison);
        }
    }

    /** The write as the user would make it with the native path switched on. */
    WriteRequest request(Dataset<Row> rows) {
        Map<String, String> all = new HashMap<>(options);
        all.putAll(Writer.NATIVE.options());
        all.put("path", table.toString());
        return WriteRequest.ofSave(SaveMode.Append, all, rows);
    }

    private WritePlan plan(Dataset<Row> rows) {
        Decision decision = Writes.decide(request(rows));
        if (decision instanceof Decision.Native accepted) {
            return accepted.plan();
        }
        throw new IllegalArgumentException("There is nothing to compare, as this write is not native: " + decision);
    }

    private Path copyTable(Scratch scratch, WritePlan plan, Extent extent, Column partition, Dataset<Row> rows)
            throws IOException {
        List<String> touched =
                rows.select(partition).distinct().as(Encoders.STRING()).collectAsList();
        touched.forEach(Isolation::requireInsideTable);
        if (extent == Extent.WHOLE_TABLE || reachesOtherPartitions(plan)) {
            progress.accept("Copying the whole table to " + scratch.path("base"));
            return scratch.copyTable(table, Optional.empty(), "base");
        }
        progress.accept("Copying the touched partitions (" + touched.size() + ") to " + scratch.path("base"));
        return scratch.copyTable(table, Optional.of(touched), "base");
    }

    private boolean reachesOtherPartitions(WritePlan plan) {
        HoodieTableConfig config = Tables.open(spark, table.toString()).getTableConfig();
        return plan.scope() == WritePlan.Scope.TABLE
                || plan.operation() == WriteOperationType.INSERT_OVERWRITE_TABLE
                // The write may upgrade such a table, which can rewrite any partition.
                || config.getTableVersion() != HoodieTableVersion.current();
    }

    private double write(Dataset<Row> rows, Writer writer, Path copy) {
        long start = System.nanoTime();
        rows.write()
                .format("hudi")
                .options(Isolation.options(options, copy))
                .options(writer.options())
                .mode(SaveMode.Append)
                .save();
        double seconds = (System.nanoTime() - start) / 1e9;
        if (writer == Writer.NATIVE
                && Writer.lastSummary(spark, copy.toString()).isEmpty()) {
            throw new IllegalStateException("The native writer made no commit. Is the batch empty?");
        }
        return seconds;
    }

    private String lastCommit(Path copy) {
        return Tables.open(spark, copy.toString())
                .getCommitsTimeline()
                .lastInstant()
                .map(HoodieInstant::requestedTime)
                .orElse("");
    }

    /** The copy's rows, without what differs between any two commits. */
    private Dataset<Row> read(Path copy, String lastCommit, KeyExpressions keys) {
        Column commitTime = col(COMMIT_TIME_METADATA_FIELD);
        Column writtenBy = when(commitTime.gt(lastCommit), lit("this write")).otherwise(commitTime);
        Dataset<Row> rows = spark.read()
                .format("hudi")
                // The metadata table also lists the partitions that were not copied.
                .option("hoodie.metadata.enable", "false")
                .load(copy.toString())
                .withColumn(COMMIT_TIME_METADATA_FIELD, writtenBy)
                .drop(COMMIT_SEQNO_METADATA_FIELD, FILENAME_METADATA_FIELD);
        return keys.generatesKeys() ? rows.drop(RECORD_KEY_METADATA_FIELD) : rows;
    }
}
