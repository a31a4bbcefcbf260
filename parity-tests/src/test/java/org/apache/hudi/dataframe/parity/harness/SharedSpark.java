package org.apache.hudi.dataframe.parity.harness;

import java.nio.file.Path;
import org.apache.spark.SparkConf;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.util.Utils;

/** The one Spark context of this module, tuned for tables of a few rows. */
public final class SharedSpark {
    private static final String EXTENSIONS = "spark.sql.extensions";

    /** Spark deletes it when the JVM ends. */
    private static final Path ROOT =
            Utils.createTempDir(System.getProperty("java.io.tmpdir"), "parity").toPath();

    private static final SparkSession SESSION = SparkSession.builder()
            .master("local[4]")
            .config("spark.ui.enabled", "false")
            .config("spark.serializer", "org.apache.spark.serializer.KryoSerializer")
            .config("spark.kryo.registrator", "org.apache.spark.HoodieSparkKryoRegistrar")
            .config(
                    EXTENSIONS,
                    "org.apache.spark.sql.hudi.HoodieSparkSessionExtension,"
                            + "org.apache.hudi.dataframe.HoodieDataFrameExtension")
            .config("spark.sql.catalog.spark_catalog", "org.apache.spark.sql.hudi.catalog.HoodieCatalog")
            .config("spark.sql.warehouse.dir", ROOT.resolve("warehouse").toString())
            .config("spark.default.parallelism", "1")
            .config("spark.sql.shuffle.partitions", "2")
            .config("spark.broadcast.compress", "false")
            .config("spark.broadcast.blockSize", "128k")
            .config("spark.buffer.pageSize", "1m")
            .config("spark.sql.ui.explainMode", "simple")
            .config("spark.sql.ui.retainedExecutions", "10")
            .config("spark.ui.retainedJobs", "10")
            .config("spark.ui.retainedStages", "10")
            .getOrCreate();

    private SharedSpark() {}

    public static SparkSession session() {
        return SESSION;
    }

    /** A session of the same context that has this extension in place of Hudi's and this jar's. */
    public static SparkSession withExtension(String extension) {
        SparkConf settings = SESSION.sparkContext().conf();
        String usual = settings.get(EXTENSIONS);
        SparkSession.clearActiveSession();
        SparkSession.clearDefaultSession();
        try {
            // A session takes its extensions from the context alone.
            settings.set(EXTENSIONS, extension);
            return SparkSession.builder().getOrCreate();
        } finally {
            settings.set(EXTENSIONS, usual);
            SparkSession.setDefaultSession(SESSION);
            SparkSession.setActiveSession(SESSION);
        }
    }

    /** Runs a case with a Hadoop setting that Hudi takes from the Spark context and not from write options. */
    public static void withHadoop(String key, String value, Runnable body) {
        SESSION.sparkContext().hadoopConfiguration().set(key, value);
        try {
            body.run();
        } finally {
            SESSION.sparkContext().hadoopConfiguration().unset(key);
        }
    }

    /** A place for temporary files. */
    public static Path folder(String name) {
        return ROOT.resolve(name);
    }
}
