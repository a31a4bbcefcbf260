package org.apache.hudi.dataframe.parity.results;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.commons.lang3.function.Failable;
import org.apache.hudi.common.model.HoodieCommitMetadata;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.common.table.timeline.HoodieTimeline;
import org.apache.hudi.common.table.timeline.TimelineUtils;
import org.apache.hudi.dataframe.parity.harness.Batch;
import org.apache.hudi.dataframe.parity.harness.Options;
import org.apache.hudi.dataframe.parity.harness.Rows;
import org.apache.hudi.dataframe.parity.harness.SharedSpark;
import org.apache.hudi.hadoop.fs.HadoopFSUtils;
import org.apache.spark.sql.DataFrameWriter;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SaveMode;
import org.apache.spark.sql.SparkSession;

/** A table at Hudi's own defaults, with key {@code id} and partition {@code p}, in a session that writes natively. */
public final class UserTable {
    /** As an option of one write, sends it to the legacy writer. */
    public static final String LEGACY = Options.WRITE + "dataframe.path.enable=false;";

    /** Takes out fixed costs, for a case that is about neither the metadata table nor markers. */
    public static final String LEAN =
            "hoodie.metadata.enable=false;hoodie.embed.timeline.server=false;hoodie.index.bloom.num_entries=200;";

    private static final AtomicInteger TABLES = new AtomicInteger();

    private final SparkSession spark = newSession();
    private final String name = "user_table_" + TABLES.incrementAndGet();
    private final String tableOptions;

    /** The options, in the form of {@link Options}, go with every write. */
    public UserTable(String... options) {
        this.tableOptions = Options.key("id") + Options.partition("p") + String.join(";", options);
        SparkSession.setActiveSession(spark);
    }

    /** A session with the flag on and {@code fallback=fail}. */
    public static SparkSession newSession() {
        SparkSession session = SharedSpark.session().newSession();
        session.conf().set(Options.WRITE + "dataframe.path.enable", "true");
        session.conf().set(Options.WRITE + "dataframe.fallback", "fail");
        return session;
    }

    public SparkSession spark() {
        return spark;
    }

    public String name() {
        return name;
    }

    public Path directory() {
        return SharedSpark.folder(name);
    }

    public String path() {
        return directory().toString();
    }

    public Map<String, String> options(String... more) {
        Map<String, String> options = new HashMap<>(Map.of("path", path(), "hoodie.table.name", name));
        return Options.apply(Options.apply(options, tableOptions), more);
    }

    /** Appends unless the caller sets another mode. */
    public DataFrameWriter<Row> writer(Dataset<Row> rows, String... options) {
        return rows.write().format("hudi").options(options(options)).mode(SaveMode.Append);
    }

    public UserTable write(Batch batch, String... options) {
        writer(batch.toDataFrame(spark), options).save();
        return this;
    }

    /** Puts the table, which must have been written, into the catalog. */
    public UserTable register() {
        return sql("create table $table using hudi location '$path'");
    }

    /** Runs a statement in which {@code $table} and {@code $path} stand for this table. */
    public UserTable sql(String statement) {
        spark.sql(statement.replace("$table", name).replace("$path", path())).collectAsList();
        return this;
    }

    public Dataset<Row> read(String... options) {
        return spark.read()
                .format("hudi")
                .options(Options.apply(new HashMap<>(), options))
                .load(path());
    }

    /** Each row's values of these columns, as {@link Rows#text} prints them. */
    public static List<String> text(Dataset<Row> rows, String columns) {
        return new Rows(rows.schema(), rows.collectAsList()).text(columns);
    }

    public UserTable expect(String columns, String... rows) {
        assertThat(text(read(), columns)).containsExactlyInAnyOrder(rows);
        return this;
    }

    public UserTable expectWhere(String filter, String columns, String... rows) {
        assertThat(text(read().where(filter), columns)).as(filter).containsExactlyInAnyOrder(rows);
        return this;
    }

    public HoodieTableMetaClient metaClient() {
        return HoodieTableMetaClient.builder()
                .setConf(HadoopFSUtils.getStorageConfWithCopy(
                        spark.sparkContext().hadoopConfiguration()))
                .setBasePath(path())
                .build();
    }

    public HoodieCommitMetadata lastCommit() {
        HoodieTimeline commits = metaClient().getCommitsTimeline().filterCompletedInstants();
        return Failable.get(
                () -> TimelineUtils.getCommitMetadata(commits.lastInstant().get(), commits));
    }

    /** Of the last commit, which must be native. */
    public Summary summary() {
        return Summary.of(lastCommit()).orElseThrow(() -> new AssertionError("The last commit is not native"));
    }

    public UserTable expectByPages() {
        summary().expectByPages();
        return this;
    }
}
