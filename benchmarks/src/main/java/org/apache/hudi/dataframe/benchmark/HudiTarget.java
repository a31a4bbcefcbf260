package org.apache.hudi.dataframe.benchmark;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.hudi.config.HoodieClusteringConfig;
import org.apache.hudi.dataframe.rehearsal.Writer;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.streaming.DataStreamWriter;
import org.apache.spark.sql.streaming.StreamingQueryException;
import org.apache.spark.sql.streaming.Trigger;

/** A Hudi table, created by stock {@code bulk_insert} and then written by either writer. */
record HudiTarget(SparkSession spark, Path path, Workload workload, Engine engine, Map<String, String> extraOptions)
        implements Target {
    static final String OPERATION = "hoodie.datasource.write.operation";

    @Override
    public String baseName() {
        return "hudi-" + workload.hudi().tableName();
    }

    @Override
    public void create() {
        save(workload.source().table().in(spark), "bulk_insert", tableOptions());
    }

    @Override
    public Runnable prepare(List<Path> batches) {
        List<Dataset<Row>> rows = batches.stream()
                .map(batch -> spark.read().parquet(batch.toString()))
                .toList();
        Map<String, String> options = tableOptions();
        options.putAll(writeOptions());
        return switch (workload.operation()) {
            case LOAD -> () -> save(rows.get(0), "insert", options);
            case BULK_LOAD -> () -> save(rows.get(0), "bulk_insert", options);
            case UPSERT, COLD_UPSERT, CYCLE -> () -> rows.forEach(batch -> save(batch, "upsert", options));
            case SQL_MERGE, JOINED_MERGE, SQL_UPDATE -> statement(rows.get(0));
            case MICRO_BATCH ->
                microBatch(spark.readStream()
                        .schema(rows.get(0).schema())
                        .parquet(batches.get(0).toString()));
            case COMPACTION -> call("run_compaction(op => 'run', path => " + quotedPath() + ")");
            case CLUSTERING -> call("run_clustering(path => " + quotedPath() + ")");
        };
    }

    @Override
    public Optional<Dataset<Row>> read() {
        return Optional.of(spark.read().format("hudi").load(path.toString()));
    }

    @Override
    public void verify() {
        Commits commits = timedCommits();
        workload.operation().service().ifPresent(commits::requireLastBy);
        if (engine.isNative()) {
            commits.requireNative();
        } else if (engine == Engine.LEGACY_BYTE_COPY) {
            commits.requireCopiedBytes();
        }
    }

    @Override
    public Map<String, Long> phaseMillis() {
        return engine.isNative() ? timedCommits().phaseMillis() : Map.of();
    }

    private Commits timedCommits() {
        return Commits.last(workload.commits(), spark, path);
    }

    private void save(Dataset<Row> rows, String operation, Map<String, String> options) {
        rows.write()
                .format("hudi")
                .options(options)
                .option(OPERATION, operation)
                .mode("append")
                .save(path.toString());
    }

    private Runnable statement(Dataset<Row> rows) {

        writeOptions().forEach(spark.conf()::set);
        if (!spark.catalog().tableExists(WorkFolder.TABLE_NAME)) {
            spark.sql("CREATE TABLE " + WorkFolder.TABLE_NAME + " USING hudi LOCATION " + quotedPath());
        }
        return Statements.prepare(workload, WorkFolder.TABLE_NAME, rows);
    }

    private Runnable call(String procedure) {
        writeOptions().forEach(spark.conf()::set);
        return () -> spark.sql("CALL " + procedure);
    }

    private String quotedPath() {
        return "'" + path.toString().replace("\\", "\\\\").replace("'", "\\'") + "'";
    }

    private Runnable microBatch(Dataset<Row> stream) {
        writeOptions().forEach(spark.conf()::set);
        DataStreamWriter<Row> writer = stream.writeStream()
                .format("hudi")
                .options(tableOptions())
                .options(writeOptions())
                .option("checkpointLocation", path.resolveSibling("checkpoint").toString())
                .trigger(Trigger.AvailableNow());
        return () -> {
            try {
                writer.start(path.toString()).awaitTermination();
            } catch (StreamingQueryException e) {
                throw new IllegalStateException("The stream failed.", e);
            }
        };
    }

    /** The options that make a Hudi table of this layout. */
    static Map<String, String> options(Layout layout) {
        Map<String, String> options = new HashMap<>();
        options.put("hoodie.table.name", WorkFolder.TABLE_NAME);
        options.put("hoodie.datasource.write.recordkey.field", String.join(",", layout.key()));
        options.put("hoodie.datasource.write.partitionpath.field", layout.partition());
        options.put("hoodie.table.ordering.fields", layout.ordering());

        return options;
    }

    private Map<String, String> tableOptions() {
        Map<String, String> options = options(workload.source().layout());
        options.putAll(workload.hudi().tableOptions());
        return options;
    }

    private Map<String, String> writeOptions() {
        Map<String, String> options = new HashMap<>(workload.hudi().writeOptions());
        options.putAll((engine.isNative() ? Writer.NATIVE : Writer.LEGACY).options());
        if (engine == Engine.NATIVE_SHUFFLE_STATS) {
            options.put("hoodie.datasource.write.dataframe.profiler", "shuffle_stats");
        } else if (engine == Engine.LEGACY_SPARK_RECORDS) {
            options.put(
                    "hoodie.write.record.merge.custom.implementation.classes",
                    "org.apache.hudi.DefaultSparkRecordMerger");
        } else if (engine == Engine.LEGACY_BYTE_COPY) {
            // The plan names its execution strategy, but Hudi runs the one in the options.
            options.put(
                    HoodieClusteringConfig.PLAN_STRATEGY_CLASS_NAME.key(),
                    HoodieClusteringConfig.SPARK_STREAM_COPY_CLUSTERING_PLAN_STRATEGY);
            options.put(
                    HoodieClusteringConfig.EXECUTION_STRATEGY_CLASS_NAME.key(),
                    HoodieClusteringConfig.SPARK_STREAM_COPY_CLUSTERING_EXECUTION_STRATEGY);
        }
        options.putAll(extraOptions);
        return options;
    }
}
