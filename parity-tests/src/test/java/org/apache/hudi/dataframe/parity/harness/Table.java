package org.apache.hudi.dataframe.parity.harness;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.commons.io.function.Uncheck;
import org.apache.hudi.DataSourceUtils;
import org.apache.hudi.client.SparkRDDWriteClient;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.common.table.timeline.HoodieInstant;
import org.apache.hudi.common.table.timeline.HoodieTimeline;
import org.apache.hudi.common.table.timeline.TimelineUtils;
import org.apache.hudi.dataframe.shim.Schemas;
import org.apache.hudi.hadoop.fs.HadoopFSUtils;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.DataFrameWriter;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SaveMode;
import org.apache.spark.sql.SparkSession;

/** One of a case's two tables, as a step sees it: with the case's options and this step's writer. */
public final class Table {
    /**
     * Takes out fixed costs that dwarf a write of ten rows; a case's own options win. The metadata table triples the
     * cost of a case, so it is on where a case asks for it, or everywhere under {@code -Dparity.metadata=true}.
     */
    private static final String CHEAP = "hoodie.metadata.enable=" + Boolean.getBoolean("parity.metadata") + ";"
            + "hoodie.embed.timeline.server=false;hoodie.index.bloom.num_entries=200;"
            + "hoodie.metadata.index.column.stats.file.group.count=1;"
            + "hoodie.metadata.index.bloom.filter.file.group.count=1;"
            + "hoodie.metadata.index.expression.file.group.count=1;";

    private final Side side;
    private final String name;
    private final String caseOptions;
    private final Writer writer;
    private volatile boolean gaveStockClient;

    Table(Side side, String name, String caseOptions, Writer writer) {
        this.side = side;
        this.name = name;
        this.caseOptions = caseOptions;
        this.writer = writer;
    }

    public SparkSession spark() {
        return side.spark();
    }

    /** Unique in the JVM, so it can name the table in Spark's catalog. */
    public String name() {
        return name;
    }

    public Path directory() {
        return SharedSpark.folder(name);
    }

    public String path() {
        return directory().toString();
    }

    /** Whether this is the table that only the legacy writer touches. */
    public boolean isReference() {
        return side == Side.REFERENCE;
    }

    public Map<String, String> options(String... more) {
        Map<String, String> options = new HashMap<>(Map.of("path", path(), "hoodie.table.name", name));
        return Options.apply(Options.apply(options, CHEAP, writer.options(), caseOptions), more);
    }

    /** Appends unless the caller sets another mode. It has the path, so {@code save()} needs none. */
    public DataFrameWriter<Row> writer(Dataset<Row> input, String... options) {
        return input.write().format("hudi").options(options(options)).mode(SaveMode.Append);
    }

    public DataFrameWriter<Row> writer(Batch batch, String... options) {
        return writer(batch.toDataFrame(spark()), options);
    }

    public void write(Batch batch, String... options) {
        writer(batch, options).save();
    }

    public Dataset<Row> read(String... options) {
        return spark().read()
                .format("hudi")
                .options(Options.apply(new HashMap<>(), options))
                .load(path());
    }

    /** Runs a statement in which {@code $table} and {@code $path} stand for this table, with its options set. */
    public List<Row> sql(String statement) {
        Map<String, String> settings = options("path;hoodie.table.name;");
        settings.forEach(spark().conf()::set);
        try {
            return spark().sql(statement.replace("$table", name).replace("$path", path()))
                    .collectAsList();
        } finally {
            settings.keySet().forEach(spark().conf()::unset);
        }
    }

    public HoodieTableMetaClient metaClient() {
        return HoodieTableMetaClient.builder()
                .setConf(HadoopFSUtils.getStorageConfWithCopy(
                        spark().sparkContext().hadoopConfiguration()))
                .setBasePath(path())
                .build();
    }

    /** The commit that completed last, for a case that takes no steps. */
    public Commit lastCommit() {
        HoodieTimeline commits = metaClient().getCommitsTimeline().filterCompletedInstants();
        HoodieInstant last = commits.getInstantsOrderedByCompletionTime()
                .reduce((earlier, later) -> later)
                .orElseThrow();
        return new Commit(0, last, Uncheck.get(() -> TimelineUtils.getCommitMetadata(last, commits)));
    }

    /** A stock client, whose table services are Hudi's whatever the flag says. The caller closes it. */
    public SparkRDDWriteClient<?> client(String... options) throws Exception {
        gaveStockClient = true;
        String schema = Schemas.latest(metaClient()).orElseThrow().toString();
        JavaSparkContext context = JavaSparkContext.fromSparkContext(spark().sparkContext());
        return DataSourceUtils.createHoodieClient(context, schema, path(), name, options(options));
    }

    boolean gaveStockClient() {
        return gaveStockClient;
    }

    boolean exists() {
        return Files.exists(directory().resolve(".hoodie/hoodie.properties"));
    }
}
