package org.apache.hudi.dataframe.mirror.harness;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.commons.io.FileUtils;
import org.apache.hudi.dataframe.mirror.HoodieMirrorExtension;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkContext;
import org.apache.spark.sql.SparkSession;

/** One Spark context, with sessions for a job that writes Hudi and for one that knows only Iceberg and Delta. */
public final class Sessions {
    private static final String HUDI = "org.apache.spark.sql.hudi.HoodieSparkSessionExtension";
    private static final String NATIVE = "org.apache.hudi.dataframe.HoodieDataFrameExtension";
    private static final String MIRROR = HoodieMirrorExtension.class.getName();
    private static final String CATALOG = "spark.sql.catalog.spark_catalog";
    private static final String HUDIS_CATALOG = "org.apache.spark.sql.hudi.catalog.HoodieCatalog";
    private static final Path ROOT = temporaryFolder();
    private static final SparkContext CONTEXT = start();
    private static final Map<String, SparkSession> PARENTS = new HashMap<>();
    private static final AtomicInteger FOLDERS = new AtomicInteger();

    private Sessions() {}

    public static SparkSession writer() {
        return open(HUDIS_CATALOG, HUDI, NATIVE, MIRROR);
    }

    /** With every extension, and the mirror's first. */
    public static SparkSession crowdedWriter() {
        return open(
                HUDIS_CATALOG,
                MIRROR,
                "org.apache.iceberg.spark.extensions.IcebergSparkSessionExtensions",
                HUDI,
                NATIVE);
    }

    public static SparkSession stockWriter() {
        return open(HUDIS_CATALOG, HUDI, MIRROR);
    }

    public static SparkSession reader() {
        return open(
                "org.apache.spark.sql.delta.catalog.DeltaCatalog",
                "io.delta.sql.DeltaSparkSessionExtension",
                "org.apache.iceberg.spark.extensions.IcebergSparkSessionExtensions");
    }

    /** One that does not exist yet. Its name suits a table too. */
    public static Path newFolder() {
        return ROOT.resolve("t" + FOLDERS.incrementAndGet());
    }

    /** Hudi, Iceberg and Delta all take settings from the thread's session. */
    public static SparkSession active(SparkSession session) {
        SparkSession.setDefaultSession(session);
        SparkSession.setActiveSession(session);
        return session;
    }

    private static SparkSession open(String catalog, String... extensions) {
        SparkSession session = PARENTS.computeIfAbsent(String.join(",", extensions), Sessions::parent)
                .newSession();
        session.conf().set(CATALOG, catalog);
        return active(session);
    }

    private static SparkSession parent(String extensions) {
        SparkSession.clearActiveSession();
        SparkSession.clearDefaultSession();
        // A session takes its extensions from the context's configuration alone.
        CONTEXT.conf().set("spark.sql.extensions", extensions);
        return SparkSession.builder().sparkContext(CONTEXT).getOrCreate();
    }

    private static SparkContext start() {
        return new SparkContext(new SparkConf()
                .setMaster("local[2]")
                .setAppName("hudi-mirror tests")
                .set("spark.ui.enabled", "false")
                .set("spark.driver.host", "127.0.0.1")
                .set("spark.serializer", "org.apache.spark.serializer.KryoSerializer")
                .set("spark.kryo.registrator", "org.apache.spark.HoodieSparkKryoRegistrar")
                .set("spark.hadoop.fs.file.impl", Disk.class.getName())
                .set("spark.hadoop.fs.file.impl.disable.cache", "true")
                .set("spark.sql.shuffle.partitions", "1")
                .set("spark.sql.codegen.cache.maxEntries", "1000")
                .set("spark.sql.artifact.isolation.enabled", "false")
                .set("spark.sql.session.timeZone", "America/Los_Angeles")
                .set("spark.sql.datetime.java8API.enabled", "true")
                .set("spark.sql.parquet.datetimeRebaseModeInRead", "CORRECTED")
                .set("spark.databricks.delta.snapshotPartitions", "1")
                .set("spark.sql.warehouse.dir", ROOT.resolve("warehouse").toString()));
    }

    private static Path temporaryFolder() {
        try {
            Path folder = Files.createTempDirectory("hudi-mirror");
            Runtime.getRuntime().addShutdownHook(new Thread(() -> FileUtils.deleteQuietly(folder.toFile())));
            return folder;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
