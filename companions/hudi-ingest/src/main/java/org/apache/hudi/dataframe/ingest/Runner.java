package org.apache.hudi.dataframe.ingest;

import java.time.Duration;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import org.apache.commons.lang3.reflect.MethodUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.hudi.common.model.HoodieWriteStat;
import org.apache.hudi.dataframe.ingest.api.IngestException;
import org.apache.hudi.dataframe.ingest.api.MultiDatasetTransformer;
import org.apache.hudi.dataframe.ingest.config.IngestConfig;
import org.apache.hudi.dataframe.ingest.config.Secrets;
import org.apache.hudi.dataframe.ingest.config.UserClass;
import org.apache.hudi.dataframe.ingest.sink.Checkpoint;
import org.apache.hudi.dataframe.ingest.sink.CheckpointCommit;
import org.apache.hudi.dataframe.ingest.sink.Target;
import org.apache.hudi.dataframe.ingest.source.Inputs;
import org.apache.hudi.dataframe.ingest.source.MultiSource;
import org.apache.hudi.dataframe.ingest.source.Range;
import org.apache.hudi.dataframe.ingest.transform.DeletesFirst;
import org.apache.hudi.dataframe.ingest.transform.SqlFileTransformer;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** Runs the rounds of one properties file: the checkpoint, the sources, the transformer and the commit. */
final class Runner implements AutoCloseable {
    private final SparkSession spark;
    private final IngestConfig config;
    private final MultiDatasetTransformer transformer;
    private final Target target;
    private final MultiSource sources;

    private Runner(SparkSession spark, IngestConfig config) {
        this.spark = spark;
        this.config = config;
        Configuration conf = spark.sessionState().newHadoopConf();
        this.transformer = config.value(IngestConfig.TRANSFORMER)
                .map(name -> UserClass.create(IngestConfig.TRANSFORMER, name, MultiDatasetTransformer.class))
                .orElseGet(() -> new SqlFileTransformer(
                        config.resolve(config.value(IngestConfig.SQL_FILE).orElseThrow(), conf), conf));
        this.target = new Target(spark, config.resolve(config.target(), conf), config.writeOptions());
        this.sources = new MultiSource(spark, config);
    }

    static Runner open(SparkSession spark, String properties) {
        IngestConfig config = new IngestConfig(spark, properties);
        return hiding(config.secrets(), () -> new Runner(ownSession(spark), config));
    }

    /** A copy with the caller's settings, views and functions, so that nothing of a run stays in the caller's session. */
    private static SparkSession ownSession(SparkSession spark) {
        SparkSession copy;
        try {
            // Spark 3 and 4 declare it in different classes.
            copy = (SparkSession) MethodUtils.invokeMethod(spark, "cloneSession");
        } catch (ReflectiveOperationException e) {
            throw new IngestException("Ingest must run in Spark's driver, not in a client of Spark Connect.", e);
        }
        // Under each of these, a position could pass rows that were never read or checked.
        List.of(
                        "spark.sql.files.ignoreMissingFiles",
                        "spark.sql.files.ignoreCorruptFiles",
                        "spark.sql.csv.parser.columnPruning.enabled")
                .forEach(setting -> copy.conf().set(setting, false));
        return copy;
    }

    private static <T> T hiding(Secrets secrets, Supplier<T> step) {
        try {
            return step.get();
        } catch (Exception e) {
            throw secrets.hide(e);
        }
    }

    Duration interval() {
        return config.interval();
    }

    /** The resets give some sources another start than their stored position. */
    Round run(Map<String, String> resets) {
        for (String name : resets.keySet()) {
            if (!sources.names().contains(name)) {
                throw new IngestException("Cannot reset '" + name + "': the sources are " + sources.names() + ".");
            }
        }
        return hiding(config.secrets(), () -> target.exclusively(() -> round(resets)));
    }

    private Round round(Map<String, String> resets) {
        Checkpoint before = target.checkpoint().orElseGet(() -> withoutCheckpoint(resets));
        Map<String, Range> ranges = sources.next(before.sources(), resets);
        Checkpoint after = before.next(sources.positionsAfter(before.sources(), resets, ranges));
        // A first position is committed even without rows, or "latest" would mean another one next time.
        if (after.sources().equals(before.sources()) && ranges.values().stream().allMatch(Range::isEmpty)) {
            return new Round(Optional.empty(), reads(ranges, name -> 0));
        }
        try (Inputs inputs = sources.read(ranges)) {
            Dataset<Row> rows =
                    DeletesFirst.transform(inputs, views -> transformer.apply(spark, views, config.properties()));
            CheckpointCommit commit = target.commit(rows, before, after);
            Round.Commit done = new Round.Commit(
                    after.round(),
                    commit.instant(),
                    commit.total(HoodieWriteStat::getNumInserts),
                    commit.total(HoodieWriteStat::getNumUpdateWrites),
                    commit.total(HoodieWriteStat::getNumDeletes));
            return new Round(Optional.of(done), reads(ranges, inputs::rows));
        }
    }

    private Checkpoint withoutCheckpoint(Map<String, String> resets) {
        if (resets.keySet().containsAll(sources.names())) {
            return Checkpoint.NONE;
        }
        throw new IngestException(
                target + " has commits, but no checkpoint that can be read, so the positions of " + sources.names()
                        + " are unknown. Run once with"
                        + sources.names().stream()
                                .map(name -> " --reset " + name + "=earliest")
                                .collect(Collectors.joining())
                        + " to read everything, or give latest or a position in place of earliest.");
    }

    private Map<String, Round.Read> reads(Map<String, Range> ranges, ToLongFunction<String> rows) {
        Map<String, Round.Read> reads = new LinkedHashMap<>();
        ranges.forEach((name, range) -> reads.put(
                name, new Round.Read(shown(name, range.from()), shown(name, range.to()), rows.applyAsLong(name))));
        return Collections.unmodifiableMap(reads);
    }

    private String shown(String source, String position) {
        return config.secrets().hide(sources.describe(source, position));
    }

    @Override
    public void close() {
        sources.close();
    }
}
