package org.apache.hudi.dataframe.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.fs.Path;
import org.apache.hudi.dataframe.rehearsal.Writer;
import org.apache.spark.sql.DataFrameWriter;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/**
 * Runs {@code spread} with both writers on the SeaweedFS that {@code benchmarks/s3.sh} starts, and prints the requests
 * that the store counted. Exits with 1 if the native writer made more.
 */
public final class ObjectStoreBenchmark {
    private static final Pattern REQUESTS = Pattern.compile("SeaweedFS_s3_request_total\\{.*type=\"(\\w+)\".*} (\\S+)");

    private ObjectStoreBenchmark() {}

    /** The arguments are the ports of the store and of its metrics, on loopback. */
    public static void main(String[] arguments) throws IOException {
        Map<String, String> s3a = Map.of(
                "spark.hadoop.fs.s3a.endpoint", "http://127.0.0.1:" + arguments[0],
                "spark.hadoop.fs.s3a.endpoint.region", "us-east-1",
                "spark.hadoop.fs.s3a.path.style.access", "true",
                "spark.hadoop.fs.s3a.aws.credentials.provider",
                        "org.apache.hadoop.fs.s3a.AnonymousAWSCredentialsProvider");
        URI metrics = URI.create("http://127.0.0.1:" + arguments[1] + "/metrics");
        Map<Engine, Checksum> checksums = new EnumMap<>(Engine.class);
        Map<Engine, Long> totals = new EnumMap<>(Engine.class);
        try (WorkFolder work = new WorkFolder(WorkFolder.defaultRoot());
                Sessions sessions = new Sessions(work.root(), s3a)) {
            Workload spread = Workloads.named("spread", Workloads.DEFAULT_ROWS);
            Layout layout = spread.source().layout();
            String batch = work.stage(sessions.plain(), spread.batches().get(0), layout)
                    .toString();
            new Runner(sessions, work, Map.of()).stage(spread, List.of(Engine.LEGACY));
            for (Engine engine : List.of(Engine.LEGACY, Engine.NATIVE)) {
                SparkSession spark = sessions.hudi();
                String table = "s3a://benchmark/" + engine.flag();
                upload(
                        new Path(work.table().toUri()),
                        new Path(table),
                        spark.sparkContext().hadoopConfiguration());
                DataFrameWriter<Row> write = spark.read()
                        .parquet(batch)
                        .write()
                        .format("hudi")
                        .options(HudiTarget.options(layout))
                        .options((engine.isNative() ? Writer.NATIVE : Writer.LEGACY).options())
                        .mode("append");
                Map<String, Long> before = requests(metrics);
                double seconds = Meter.seconds(() -> write.save(table));
                Map<String, Long> made = requests(metrics);
                before.forEach((type, count) -> made.merge(type, -count, Long::sum));
                totals.put(
                        engine,
                        made.values().stream().mapToLong(Long::longValue).sum());
                System.out.printf(
                        Locale.ROOT, "%s: %.1f s, %d requests %s%n", engine.label(), seconds, totals.get(engine), made);
                checksums.put(engine, Checksum.of(spark.read().format("hudi").load(table)));
            }
        }
        Runner.requireAgreement(checksums);
        long ours = totals.getOrDefault(Engine.NATIVE, 0L);
        System.exit(ours > 0 && ours <= totals.getOrDefault(Engine.LEGACY, 0L) ? 0 : 1);
    }

    private static void upload(Path from, Path to, Configuration hadoop) throws IOException {
        FileUtil.copy(FileSystem.getLocal(hadoop), from, to.getFileSystem(hadoop), to, false, hadoop);
    }

    private static Map<String, Long> requests(URI metrics) throws IOException {
        try (InputStream page = metrics.toURL().openStream()) {
            Map<String, Long> byType = new TreeMap<>();
            REQUESTS.matcher(new String(page.readAllBytes(), UTF_8))
                    .results()
                    .forEach(line -> byType.merge(line.group(1), (long) Double.parseDouble(line.group(2)), Long::sum));
            return byType;
        }
    }
}
