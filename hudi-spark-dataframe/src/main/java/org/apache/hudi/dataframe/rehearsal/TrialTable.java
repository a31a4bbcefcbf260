package org.apache.hudi.dataframe.rehearsal;

import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.TimeoutException;
import java.util.stream.Collectors;
import org.apache.hadoop.fs.Path;
import org.apache.hudi.DataSourceWriteOptions;
import org.apache.hudi.common.model.HoodieRecord;
import org.apache.hudi.common.table.timeline.HoodieInstant;
import org.apache.hudi.config.HoodieWriteConfig;
import org.apache.hudi.dataframe.planning.DataFrameOptions;
import org.apache.hudi.dataframe.planning.WriteTarget;
import org.apache.hudi.dataframe.shim.Versions;
import org.apache.hudi.keygen.constant.KeyGeneratorOptions;
import org.apache.spark.sql.DataFrameWriter;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SaveMode;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.TableIdentifier;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.hudi.catalog.HoodieCatalog;
import org.apache.spark.sql.streaming.StreamingQueryException;
import org.apache.spark.sql.streaming.Trigger;
import org.apache.spark.sql.types.DataTypes;

/** One writer's table in a {@link Scenario}. It has a session of its own, whose catalog forgets it on closing. */
final class TrialTable implements AutoCloseable {
    private final SparkSession spark;
    private final Scenario scenario;
    private final Writer writer;
    private final Path folder;
    private final String name = "certify_" + UUID.randomUUID().toString().replace("-", "");

    TrialTable(SparkSession parent, Scenario scenario, Writer writer, Path folder) {
        this.spark = parent.newSession();
        this.scenario = scenario;
        this.writer = writer;
        this.folder = folder;
        spark.conf().set("spark.sql.defaultCatalog", "spark_catalog");
        spark.conf().set("spark.sql.catalog.spark_catalog", HoodieCatalog.class.getName());
        spark.conf().set("spark.sql.shuffle.partitions", "2");
        spark.conf().set(DataFrameOptions.CERTIFIED, Versions.RUNNING.pair());
        Isolation.OPTIONS.forEach(spark.conf()::set);
        writer.options().forEach(spark.conf()::set);
    }

    /** Throws unless the writer that the step asks for makes a commit. */
    void apply(Scenario.Step step) throws StreamingQueryException, TimeoutException {
        SparkSession.setActiveSession(spark);
        Set<String> before = commits().keySet();
        if (step instanceof Scenario.Save save) {
            write(save.rows(), writer).options(save.options()).mode(save.mode()).save();
        } else if (step instanceof Scenario.Takeover takeover) {
            write(takeover.rows(), Writer.LEGACY).mode(SaveMode.Append).save();
        } else if (step instanceof Scenario.Statement statement) {
            spark.sql(statement.text().replace("$table", name).replace("$definition", definition()));
        } else if (step instanceof Scenario.MicroBatch batch) {
            stream(spark.sql(batch.rows()));
        }
        Map<String, Writer> made = new HashMap<>(commits());
        made.keySet().removeAll(before);
        Writer asked = step instanceof Scenario.Takeover ? Writer.LEGACY : writer;
        if (!made.containsValue(asked) || (asked == Writer.LEGACY && made.containsValue(Writer.NATIVE))) {
            throw new IllegalStateException("Expected a commit by the " + asked + " writer, but found " + made);
        }
    }

    /** All rows, and again those that a filter finds by the statistics. Without what differs between any two writes. */
    Dataset<Row> rows() {
        Dataset<Row> rows = spark.read()
                .format("hudi")
                .load(path())
                .drop(
                        HoodieRecord.COMMIT_TIME_METADATA_FIELD,
                        HoodieRecord.COMMIT_SEQNO_METADATA_FIELD,
                        HoodieRecord.FILENAME_METADATA_FIELD);
        if (!scenario.options().containsKey(KeyGeneratorOptions.RECORDKEY_FIELD_NAME.key())) {
            rows = rows.drop(HoodieRecord.RECORD_KEY_METADATA_FIELD);
        }
        return rows.withColumn("query", functions.lit("all"))
                .union(rows.where("ts > 5").withColumn("query", functions.lit("ts > 5")));
    }

    private DataFrameWriter<Row> write(String rows, Writer by) {
        return spark.sql(rows).write().format("hudi").options(options()).options(by.options());
    }

    private void stream(Dataset<Row> rows) throws StreamingQueryException, TimeoutException {
        String input = new Path(folder, "input").toString();
        rows.write().mode(SaveMode.Append).parquet(input);
        spark.readStream()
                .schema(rows.schema())
                .parquet(input)
                .writeStream()
                .format("hudi")
                .options(options())
                // Otherwise Hudi's sink ends the JVM when a batch fails.
                .option(DataSourceWriteOptions.STREAMING_IGNORE_FAILED_BATCH().key(), "true")
                .option("checkpointLocation", new Path(folder, "checkpoint").toString())
                .trigger(Trigger.AvailableNow())
                .start()
                .awaitTermination();
    }

    private Map<String, String> options() {
        Map<String, String> options =
                Isolation.options(Map.of(HoodieWriteConfig.TBL_NAME.key(), "certify"), new Path(path()));
        options.putAll(scenario.options());
        return options;
    }

    private String definition() {
        return scenario.options().entrySet().stream()
                .map(option -> quoted(option.getKey()) + " = " + quoted(option.getValue()))
                .collect(Collectors.joining(", ", "using hudi location " + quoted(path()) + " tblproperties (", ")"));
    }

    private static String quoted(String text) {
        return Literal.create(text, DataTypes.StringType).sql();
    }

    private Map<String, Writer> commits() {
        return WriteTarget.openTable(spark, path())
                .map(table -> table.getCommitsTimeline().filterCompletedInstants())
                .map(commits -> commits.getInstantsAsStream()
                        .collect(Collectors.toMap(
                                HoodieInstant::requestedTime,
                                commit -> Writer.summary(commit, commits).isPresent() ? Writer.NATIVE : Writer.LEGACY)))
                .orElse(Map.of());
    }

    private String path() {
        return new Path(folder, "table").toString();
    }

    @Override
    public void close() {
        spark.sessionState()
                .catalog()
                .dropTable(new TableIdentifier(name), /* ignoreIfNotExists= */ true, /* purge= */ false);
    }
}
