package org.apache.hudi.dataframe.parity.faults;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.hadoop.fs.FileSystem;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.util.Utils;

/** The Spark of this package, which runs in a JVM of its own: tasks are retried, and storage is a {@link FaultyDisk}. */
final class FaultySpark {
    /** Spark deletes it when the JVM ends. */
    private static final Path ROOT =
            Utils.createTempDir(System.getProperty("java.io.tmpdir"), "faults").toPath();

    private static final SparkSession SESSION = start();

    private FaultySpark() {}

    static SparkSession session() {
        return SESSION;
    }

    static Path newFolder() throws IOException {
        return Files.createTempDirectory(ROOT, "t");
    }

    private static SparkSession start() {
        SparkSession.Builder builder = SparkSession.builder()
                .master("local[4,3]")
                .config("spark.default.parallelism", "2")
                .config("spark.sql.shuffle.partitions", "2")
                .config("spark.buffer.pageSize", "1m")
                .config("spark.broadcast.compress", "false")
                .config("spark.broadcast.blockSize", "128k")
                .config("spark.sql.warehouse.dir", ROOT.resolve("warehouse").toString())
                // After lost shuffle output Spark takes its only executor for dead, which would end the JVM in ten
                // minutes.
                .config("spark.executor.heartbeat.maxFailures", Integer.MAX_VALUE)
                .config("spark.plugins", Events.class.getName())
                .config("spark.hadoop.fs.file.impl", FaultyDisk.class.getName());
        DriverProcess.SETTINGS.forEach(builder::config);
        SparkSession spark = builder.getOrCreate();
        try {
            // Hadoop hands everyone the first file system that it made for a scheme.
            FileSystem.closeAll();
            assertThat(FileSystem.getLocal(spark.sparkContext().hadoopConfiguration()))
                    .isInstanceOf(FaultyDisk.class);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return spark;
    }
}
