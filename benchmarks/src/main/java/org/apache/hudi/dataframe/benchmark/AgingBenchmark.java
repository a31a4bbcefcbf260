package org.apache.hudi.dataframe.benchmark;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import org.apache.hudi.dataframe.rehearsal.Writer;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** The size and scan time of a file after fifty merges by page, against the legacy writer's file of the same rows. */
public final class AgingBenchmark {
    private static final int ROWS = 250_000;
    private static final int UPSERTS = 50;
    private static final int SCANS = 31;

    private AgingBenchmark() {}

    public static void main(String[] arguments) throws IOException {
        try (WorkFolder work = new WorkFolder(WorkFolder.defaultRoot());
                Sessions sessions = new Sessions(work.root(), Map.of())) {
            work.clearTable();
            SparkSession spark = sessions.hudi();
            Events events = new Events(ROWS, 1);
            String table = work.table().toString();
            write(events, events.table().in(spark), Writer.LEGACY, "bulk_insert", table);
            for (int round = 1; round <= UPSERTS; round++) {
                write(events, events.successive(round).in(spark), Writer.NATIVE, "upsert", table);
            }
            String[] merged = spark.read().format("hudi").load(table).inputFiles();
            // Legacy encodes every row anew, so its file does not depend on how the last one came about.
            write(events, events.successive(UPSERTS).in(spark).limit(1), Writer.LEGACY, "upsert", table);
            compare(spark, merged, spark.read().format("hudi").load(table).inputFiles());
        }
    }

    private static void write(Events events, Dataset<Row> rows, Writer writer, String operation, String table) {
        rows.coalesce(1)
                .write()
                .format("hudi")
                .options(HudiTarget.options(events.layout()))
                .options(writer.options())
                .option(HudiTarget.OPERATION, operation)
                .option("hoodie.metadata.enable", "false")
                .mode("append")
                .save(table);
    }

    private static void compare(SparkSession spark, String[] merged, String[] legacy) {
        double[] slowdowns = new double[SCANS];
        Arrays.setAll(slowdowns, scan -> scanSeconds(spark, merged) / scanSeconds(spark, legacy));
        Arrays.sort(slowdowns);
        System.out.printf(
                Locale.ROOT,
                "After %d upserts, against legacy's file: size %.3fx, scan time %.3fx (median of %d pairs)%n",
                UPSERTS,
                (double) bytes(merged) / bytes(legacy),
                slowdowns[SCANS / 2],
                SCANS);
    }

    private static double scanSeconds(SparkSession spark, String[] files) {
        Dataset<Row> rows = spark.read().parquet(files);
        return Meter.seconds(() -> rows.write().format("noop").mode("append").save());
    }

    private static long bytes(String[] files) {
        return Arrays.stream(files)
                .mapToLong(file -> Path.of(URI.create(file)).toFile().length())
                .sum();
    }
}
