package org.apache.hudi.dataframe.entry.streaming;

import java.io.InterruptedIOException;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.apache.hudi.HoodieSparkSqlWriter.StreamingWriteParams;
import org.apache.hudi.HoodieStreamingSink;
import org.apache.hudi.dataframe.commit.WriteOutcome;
import org.apache.hudi.dataframe.entry.TableService;
import org.apache.hudi.dataframe.entry.WriteCall;
import org.apache.hudi.dataframe.entry.Writes;
import org.apache.hudi.dataframe.planning.DataFrameOptions;
import org.apache.hudi.dataframe.planning.RowForm;
import org.apache.hudi.dataframe.planning.StreamOptions;
import org.apache.hudi.dataframe.planning.WriteRequest;
import org.apache.hudi.dataframe.planning.WriteTarget;
import org.apache.hudi.dataframe.shim.Datasets;
import org.apache.hudi.dataframe.shim.Scala;
import org.apache.hudi.dataframe.shim.Streams;
import org.apache.hudi.exception.HoodieCorruptedDataException;
import org.apache.hudi.exception.HoodieNotSupportedException;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SaveMode;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.streaming.Sink;
import org.apache.spark.sql.streaming.OutputMode;
import org.apache.spark.sql.streaming.StreamingQuery;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import scala.Option;

/**
 * Writes each micro-batch as one request, and once. It also records the batch's number in the commit as Hudi's sink
 * does, so that either can resume the other's stream.
 */
public final class DataFrameSink implements Sink {
    private static final Logger LOG = LoggerFactory.getLogger(DataFrameSink.class);

    private final SparkSession spark;
    private final StreamOptions options;
    private final SaveMode mode;
    private final String path;
    private final BatchCheckpoint checkpoint;
    private final TableServices services;
    /** Spark replays only the first batch of a run, and a failed attempt may have got as far as its commit. */
    private boolean mayBeCommitted = true;

    private DataFrameSink(SparkSession spark, StreamOptions options, OutputMode outputMode) {
        this.spark = spark;
        this.options = options;
        // In update mode a batch has only the rows that changed, so it must not replace the others.
        this.mode = outputMode.equals(OutputMode.Complete()) ? SaveMode.Overwrite : SaveMode.Append;
        this.path = Objects.requireNonNull(options.ofWrites().get("path"));
        this.checkpoint = new BatchCheckpoint(options.identifier(), options.commitPrefix(), System.currentTimeMillis());
        this.services = new TableServices(spark, path);
    }

    /** Hudi's sink must have accepted the options. */
    public static Optional<Sink> ifEnabled(SparkSession spark, Map<String, String> given, OutputMode outputMode) {
        return StreamOptions.of(spark, given).map(options -> new DataFrameSink(spark, options, outputMode));
    }

    /** Hudi's sink for a stream whose own option turns the flag off, which it would refuse if the table turns it on. */
    public static Optional<Sink> ifSwitchedOff(SparkSession spark, Map<String, String> given, OutputMode outputMode) {
        Map<String, String> options = new HashMap<>(given);
        return options.remove(DataFrameOptions.ENABLE) == null
                ? Optional.empty()
                : Optional.of(
                        new HoodieStreamingSink(spark.sqlContext(), Scala.map(options), Scala.seqOf(), outputMode));
    }

    @Override
    public void addBatch(long batchId, Dataset<Row> batch) {
        services.requireHealthy();
        MicroBatch id = MicroBatch.running(spark, batchId);
        long pauseMillis = options.firstPauseMillis();
        int attempts = options.attempts();
        boolean ignoresFailures = options.ignoresFailures();
        for (int attempt = 1; ; attempt++) {
            try {
                writeUnlessCommitted(id, batch);
                mayBeCommitted = false;
                return;
            } catch (Exception failure) {
                mayBeCommitted = true;
                services.attemptFailed();
                // Returning would tell Spark that the batch is done.
                if (isStopping()) {
                    throw interruption(failure);
                }
                if (failure instanceof HoodieNotSupportedException || (attempt >= attempts && !ignoresFailures)) {
                    throw failure;
                }
                String fate = ignoresFailures ? "skipped" : "tried again";
                LOG.warn("Micro-batch {} for {} failed and is {}.", batchId, path, fate, failure);
                if (ignoresFailures) {
                    return;
                }
            }
            pause(pauseMillis);
            pauseMillis *= 2;
        }
    }

    private void writeUnlessCommitted(MicroBatch id, Dataset<Row> batch) {
        if (mayBeCommitted
                && WriteTarget.openTable(spark, path)
                        .filter(table -> checkpoint.isCommitted(id, table))
                        .isPresent()) {
            LOG.info("Micro-batch {} is already committed to {}.", id.batchId(), path);
            return;
        }
        Map<String, String> batchOptions = new HashMap<>(options.ofWrites());
        batchOptions.putAll(checkpoint.options(id));
        try (TableServices.Batch hooks = services.nextBatch()) {
            StreamingWriteParams streaming = new StreamingWriteParams(
                    Option.empty(),
                    options.compacts() ? Option.apply(hooks.hook(TableService.COMPACTION)) : Option.empty(),
                    Option.apply(hooks.hook(TableService.CLUSTERING)),
                    Option.empty());
            WriteOutcome outcome = WriteCall.run(() -> Writes.write(new WriteRequest(
                    mode,
                    batchOptions,
                    Datasets.planned(batch),
                    Optional.empty(),
                    Optional.of(streaming),
                    RowForm.PLAIN)));
            hooks.finished(outcome);
            if (!outcome.succeeded()) {
                throw new HoodieCorruptedDataException("Micro batch id=" + id.batchId() + " ended up with errors");
            }
        }
    }

    private boolean isStopping() {
        String id = Streams.runningQuery(spark);
        StreamingQuery query = id == null ? null : spark.streams().get(id);
        return query != null && !query.isActive();
    }

    private static void pause(long millis) {
        try {
            Thread.sleep(millis);
        } catch (InterruptedException e) {
            throw interruption(e);
        }
    }

    /** In this form Spark takes a failure for the result of {@code stop()}, and not for a fault of the query. */
    private static UncheckedIOException interruption(Exception cause) {
        InterruptedIOException interrupted = new InterruptedIOException("The stream was stopped during a micro-batch");
        interrupted.initCause(cause);
        return new UncheckedIOException(interrupted);
    }

    @Override
    public String toString() {
        return "HoodieDataFrameSink[" + path + "]";
    }
}
