package org.apache.hudi.dataframe;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.hudi.common.model.HoodieCommitMetadata;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.common.table.timeline.HoodieTimeline;
import org.apache.hudi.common.table.timeline.TimelineUtils;
import org.apache.hudi.dataframe.commit.WriteSummary;
import org.apache.hudi.dataframe.planning.DataFrameOptions;
import org.apache.hudi.hadoop.fs.HadoopFSUtils;
import org.apache.spark.sql.DataFrameWriter;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SaveMode;
import org.apache.spark.sql.SparkSession;

/** A table with key {@code id}, partition {@code p} and ordering field {@code ts}, written natively or not at all. */
public final class TestTable {
    private final SparkSession spark;
    private final String path;
    private final Map<String, String> options = new HashMap<>(Map.of(
            "hoodie.table.name",
            "t",
            "hoodie.datasource.write.recordkey.field",
            "id",
            "hoodie.datasource.write.partitionpath.field",
            "p",
            "hoodie.table.ordering.fields",
            "ts",
            "hoodie.metadata.enable",
            "false",
            "hoodie.embed.timeline.server",
            "false",
            DataFrameOptions.ENABLE,
            "true",
            DataFrameOptions.FALLBACK,
            "fail"));

    /** The options are keys and values in turn; a null value removes a default */
    public TestTable(Path folder, String... options) {
        this(TestSpark.session(), folder, options);
    }

    public TestTable(SparkSession spark, Path folder, String... options) {
        this.spark = spark;
        this.path = folder.resolve("t").toString();
        this.options.putAll(options(options));
        this.options.values().removeIf(Objects::isNull);
    }

    private static Map<String, String> options(String... keysAndValues) {
        Map<String, String> options = new HashMap<>();
        for (int i = 0; i < keysAndValues.length; i += 2) {
            options.put(keysAndValues[i], keysAndValues[i + 1]);
        }
        return options;
    }

    public String path() {
        return path;
    }

    /** Rows of {@code id, p, ts, v}, as SQL tuples. */
    public Dataset<Row> rows(String tuples) {
        return spark.sql("SELECT int(id) id, string(p) p, bigint(ts) ts, string(v) v FROM VALUES " + tuples
                + " t(id, p, ts, v)");
    }

    public TestTable write(String tuples, String... more) {
        return write(rows(tuples), more);
    }

    public TestTable write(Dataset<Row> rows, String... more) {
        writer(rows, more).mode(SaveMode.Append).save(path);
        return this;
    }

    public DataFrameWriter<Row> writer(Dataset<Row> rows, String... more) {
        return rows.write().format("hudi").options(options).options(options(more));
    }

    public Dataset<Row> read() {
        return spark.read().format("hudi").load(path);
    }

    /** Each row as {@code id/partition path/v}, sorted. */
    public List<String> contents() {
        return read().selectExpr("concat_ws('/', id, _hoodie_partition_path, v)").collectAsList().stream()
                .map(row -> row.getString(0))
                .sorted()
                .toList();
    }

    public HoodieTableMetaClient metaClient() {
        return HoodieTableMetaClient.builder()
                .setConf(HadoopFSUtils.getStorageConf(spark.sparkContext().hadoopConfiguration()))
                .setBasePath(path)
                .build();
    }

    public HoodieCommitMetadata lastCommit() {
        HoodieTimeline commits = metaClient().getCommitsTimeline().filterCompletedInstants();
        try {
            return TimelineUtils.getCommitMetadata(commits.lastInstant().get(), commits);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public boolean lastCommitIsNative() {
        return lastCommit().getExtraMetadata().containsKey(WriteSummary.KEY);
    }

    public JsonNode summary() {
        try {
            return new ObjectMapper().readTree(lastCommit().getMetadata(WriteSummary.KEY));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public long figure(String key) {
        return summary().required(key).asLong();
    }
}
