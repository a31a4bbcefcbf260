package org.apache.hudi.dataframe.benchmark;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkContext;
import org.apache.spark.sql.SparkSession;

/** One Spark context, on which each table format gets sessions with its own extensions and catalog, and no other's. */
final class Sessions implements AutoCloseable {
    private static final String EXTENSIONS = "spark.sql.extensions";
    private static final String SESSION_CATALOG = "spark.sql.catalog.spark_catalog";

    private final SparkContext context;
    private final Path workFolder;
    private final Map<String, String> overrides;
    private final Map<String, SparkSession> parents = new HashMap<>();

    Sessions(Path workFolder, Map<String, String> overrides) {
        SparkConf conf = new SparkConf()
                .setMaster("local[2]")
                .setAppName("hudi-spark-dataframe benchmark")
                .set("spark.ui.enabled", "false")
                .set("spark.driver.host", "127.0.0.1")
                .set("spark.serializer", "org.apache.spark.serializer.KryoSerializer")
                .set("spark.kryo.registrator", "org.apache.spark.HoodieSparkKryoRegistrar")
                .set("spark.sql.shuffle.partitions", "8")
                // Each engine alone has 100. With no more, all would compile their generated code in every round.
                .set("spark.sql.codegen.cache.maxEntries", "400")
                // Each write has a new session, for which Spark 4 would compile that code again.
                .set("spark.sql.artifact.isolation.enabled", "false")
                .set("spark.sql.session.timeZone", "UTC")
                .set("spark.sql.parquet.outputTimestampType", "TIMESTAMP_MICROS")
                .set("spark.sql.warehouse.dir", workFolder.resolve("warehouse").toString());
        overrides.forEach(conf::set);
        this.context = new SparkContext(conf);
        this.workFolder = workFolder;
        this.overrides = overrides;
    }

    Map<String, String> overrides() {
        return overrides;
    }

    SparkContext context() {
        return context;
    }

    SparkSession plain() {
        return open("", Map.of());
    }

    SparkSession hudi() {
        return open(
                "org.apache.spark.sql.hudi.HoodieSparkSessionExtension,org.apache.hudi.dataframe.HoodieDataFrameExtension",
                Map.of(SESSION_CATALOG, "org.apache.spark.sql.hudi.catalog.HoodieCatalog"));
    }

    SparkSession delta() {
        return open(
                "io.delta.sql.DeltaSparkSessionExtension",
                Map.of(
                        SESSION_CATALOG,
                        "org.apache.spark.sql.delta.catalog.DeltaCatalog",
                        // The default of 50 tasks for reading the log is meant for a cluster.
                        "spark.databricks.delta.snapshotPartitions",
                        "2"));
    }

    SparkSession iceberg() {
        return open(
                "org.apache.iceberg.spark.extensions.IcebergSparkSessionExtensions",
                Map.of(
                        "spark.sql.catalog.iceberg", "org.apache.iceberg.spark.SparkCatalog",
                        "spark.sql.catalog.iceberg.type", "hadoop",
                        "spark.sql.catalog.iceberg.warehouse", workFolder.toString()));
    }

    /** A new, active session, which has no settings or cached tables from an earlier write. */
    private SparkSession open(String extensions, Map<String, String> settings) {
        SparkSession session = parents.computeIfAbsent(extensions, this::parent).newSession();
        settings.forEach(session.conf()::set);
        SparkSession.setDefaultSession(session);
        SparkSession.setActiveSession(session);
        // Builds the session's parser and analyzer now, and not inside a timed write.
        session.sql("SELECT 1");
        return session;
    }

    private SparkSession parent(String extensions) {
        SparkSession.clearActiveSession();
        SparkSession.clearDefaultSession();
        // A session takes its extensions from the context's configuration alone.
        context.conf().set(EXTENSIONS, extensions);
        return SparkSession.builder().sparkContext(context).getOrCreate();
    }

    @Override
    public void close() {
        context.stop();
    }
}
