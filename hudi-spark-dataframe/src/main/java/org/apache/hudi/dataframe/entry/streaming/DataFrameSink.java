package org.apache.hudi.dataframe.entry.streaming;

import java.io.InterruptedIOException;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.apache.hudi.DataSourceWriteOptions;
import org.apache.hudi.HoodieSparkSqlWriter.StreamingWriteParams;
import org.apache.hudi.HoodieStreamingSink;
import org.apache.hudi.common.config.ConfigProperty;
import org.apache.hudi.common.config.HoodieMetadataConfig;
import org.apache.hudi.common.table.marker.MarkerType;
import org.apache.hudi.config.HoodieWriteConfig;
import org.apache.hudi.dataframe.commit.WriteOutcome;
import org.apache.hudi.dataframe.entry.Writes;
import org.apache.hudi.dataframe.planning.DataFrameOptions;
import org.apache.hudi.dataframe.planning.OptionSources;
import org.apache.hudi.dataframe.planning.RowForm;
import org.apache.hudi.dataframe.planning.WriteRequest;
import org.apache.hudi.dataframe.planning.WriteTarget;
import org.apache.hudi.dataframe.shim.Datasets;
import org.apache.hudi.dataframe.shim.Scala;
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
    private final Map<String, String> options;
    private final SaveMode mode;
    private final String path;
    private final BatchCheckpoint checkpoint;
    private final TableServices services;
    private final int attempts;
    private final long firstPauseMillis;
    private final boolean ignoresFailures;
    private final boolean compacts;

    /** Spark replays only the first batch of a run, and a failed attempt may have got as far as its commit. */
    private boolean mayBeCommitted = true;

    private DataFrameSink(SparkSession spark, Map<String, String> options, OutputMode outputMode) {
        this.spark = spark;
        this.options = options;
        // In update mode a batch has only the rows that changed, so it must not replace the others.
        this.mode = outputMode.equals(OutputMode.Complete()) ? SaveMode.Overwrite : SaveMode.Append;
        this.path = Objects.requireNonNull(options.get("path"));
        this.checkpoint = new BatchCheckpoint(options);
        this.services = new TableServices(spark, path);
        this.attempts = Integer.parseInt(option(DataSourceWriteOptions.STREAMING_RETRY_CNT()));
        this.firstPauseMillis = Long.parseLong(option(DataSourceWriteOptions.STREAMING_RETRY_INTERVAL_MS()));
        this.ignoresFailures = Boolean.parseBoolean(option(DataSourceWriteOptions.STREAMING_IGNORE_FAILED_BATCH()));
        this.compacts = !Boolean.parseBoolean(option(DataSourceWriteOptions.STREAMING_DISABLE_COMPACTION()));
    }

    /** The flag is read once, when the stream starts. Hudi's sink must have accepted the options. */
    public static Optional<Sink> ifEnabled(SparkSession spark, Map<String, String> given, OutputMode outputMode) {
        OptionSources sources = new OptionSources(spark, given);
        DataFrameOptions own = DataFrameOptions.of(sources);
        if (!own.enabled()) {
            return Optional.empty();
        }
        Map<String, String> options = new HashMap<>(given);
        options.put(DataFrameOptions.ENABLE, "true");
        options.put(DataFrameOptions.FALLBACK, own.fallback().name());
        options.put(DataFrameOptions.PROFILER, own.profiler().name());
        // What Hudi sets for every stream: no markers on a server, and a lock to share with table services.
        options.put(HoodieWriteConfig.MARKERS_TYPE.key(), MarkerType.DIRECT.name());

        options.put(HoodieWriteConfig.AUTO_ADJUST_LOCK_CONFIGS.key(), "true");
        // Without the server, Hudi fails when it commits to a partitioned record index.
        options.putIfAbsent(
                HoodieWriteConfig.EMBEDDED_TIMELINE_SERVER_ENABLE.key(),
                sources.get(HoodieMetadataConfig.RECORD_LEVEL_INDEX_ENABLE_PROP.key())
                        .orElse("false"));
        return Optional.of(new DataFrameSink(spark, options, outputMode));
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
        long pauseMillis = firstPauseMillis;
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
        Map<String, String> batchOptions = new HashMap<>(options);
        batchOptions.putAll(checkpoint.options(id));
        try (TableServices.Batch hooks = services.nextBatch()) {
            StreamingWriteParams streaming = new StreamingWriteParams(
                    Option.empty(),
                    compacts ? Option.apply(hooks.hook(TableServices.Kind.COMPACTION)) : Option.empty(),
                    Option.apply(hooks.hook(TableServices.Kind.CLUSTERING)),
                    Option.empty());
            Dataset<Row> rows = Datasets.planned(batch);
            WriteOutcome outcome = Writes.write(new WriteRequest(
                    mode, batchOptions, rows, Optional.empty(), Optional.of(streaming), RowForm.PLAIN));
            hooks.finished(outcome);
            if (!outcome.succeeded()) {
                throw new HoodieCorruptedDataException("Micro batch id=" + id.batchId() + " ended up with errors");
            }
        }
    }

    private boolean isStopping() {
        String id = spark.sparkContext().getLocalProperty(HoodieStreamingSink.QUERY_ID_KEY());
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

    private String option(ConfigProperty<String> option) {
        return options.getOrDefault(option.key(), option.defaultValue());
    }

    @Override
    public String toString() {
        return "HoodieDataFrameSink[" + path + "]";
    }
}
