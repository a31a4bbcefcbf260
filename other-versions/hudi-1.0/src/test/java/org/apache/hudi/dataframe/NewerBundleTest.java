package org.apache.hudi.dataframe;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.dataframe.rehearsal.Writer;
import org.apache.hudi.hadoop.fs.HadoopFSUtils;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/** A platform has Hudi 1.0.2, and one job brings the 1.2.0 bundle and this jar. The two take turns on the same tables. */
@EnabledIfSystemProperty(named = "build", matches = "default")
class NewerBundleTest {
    /** Version 8 is what Hudi 1.0 creates, and version 6 what 0.14 and 0.15 do. */
    private static final List<String> TABLES = List.of("COPY_ON_WRITE-8", "MERGE_ON_READ-8", "MERGE_ON_READ-6");

    @TempDir
    Path folder;

    @Tag("wide")
    @Test
    void theOlderBundleStillReadsAndWritesTheTable() throws Exception {
        SparkSession spark = start(SparkSession.builder());
        try {
            for (String name : TABLES) {
                write(
                        spark,
                        folder.resolve(name),
                        "(1, 'a', 1, 'old'), (2, 'a', 1, 'old'), (3, 'b', 1, 'old'), (4, 'b', 1, 'old')",
                        Map.of());
            }

            runNewerBundle();

            for (String name : TABLES) {
                Path table = folder.resolve(name);
                assertThat(Files.readAllLines(table.resolve(".hoodie/hoodie.properties")))
                        .contains("hoodie.table.version=" + setting(table, 1));
                assertThat(rows(spark, table, "true"))
                        .as(name)
                        .containsExactly("1,a,2,native", "2,a,1,old", "4,b,1,old", "5,c,2,native");
                assertThat(rows(spark, table, "ts = 2")).as(name).containsExactly("1,a,2,native", "5,c,2,native");

                write(
                        spark,
                        table,
                        "(1, 'a', 1, 'late'), (2, 'a', 3, 'again'), (5, 'c', 3, 'again')",
                        Map.of("hoodie.compact.inline.max.delta.commits", "1"));
                assertThat(rows(spark, table, "true"))
                        .as(name)
                        .containsExactly("1,a,2,native", "2,a,3,again", "4,b,1,old", "5,c,3,again");
                assertThat(rows(spark, table, "ts = 3")).as(name).containsExactly("2,a,3,again", "5,c,3,again");
                assertThat(HoodieTableMetaClient.builder()
                                .setConf(HadoopFSUtils.getStorageConf())
                                .setBasePath(table.toString())
                                .build()
                                .getCommitsTimeline()
                                .filterCompletedInstants()
                                .lastInstant()
                                .get()
                                .getAction())
                        .as("a new base file")
                        .isEqualTo("commit");
            }
        } finally {
            spark.stop();
        }
    }

    private void runNewerBundle() throws Exception {
        String classPath = Stream.of(System.getProperty("java.class.path").split(File.pathSeparator, -1))
                .map(jar -> jar.contains("hudi-spark3.5-bundle") ? "target/dependency/hudi-1.2.0.jar" : jar)
                .collect(Collectors.joining(File.pathSeparator));
        List<String> command =
                new ArrayList<>(List.of(ProcessHandle.current().info().command().orElseThrow()));
        command.addAll(ManagementFactory.getRuntimeMXBean().getInputArguments());
        command.addAll(List.of("-cp", classPath, NewerBundleTest.class.getName(), folder.toString()));
        Path log = folder.resolve("log");
        int status = new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start()
                .waitFor();
        assertThat(status).withFailMessage("%s", Files.readString(log)).isZero();
    }

    /** The job that brings the newer bundle. */
    public static void main(String[] arguments) {
        int status = 1;
        try {
            SparkSession spark = start(SparkSession.builder()
                    .config(
                            "spark.sql.extensions",
                            "org.apache.spark.sql.hudi.HoodieSparkSessionExtension,"
                                    + HoodieDataFrameExtension.class.getName()));
            for (String name : TABLES) {
                Path table = Path.of(arguments[0], name);
                Map<String, String> options = new HashMap<>(Writer.NATIVE.options());
                write(spark, table, "(1, 'a', 2, 'native'), (2, 'a', 0, 'late'), (5, 'c', 2, 'native')", options);
                assertThat(Writer.lastSummary(spark, table.toString())).isPresent();
                options.put("hoodie.datasource.write.operation", "delete");
                write(spark, table, "(3, 'b', 2, 'gone')", options);
            }
            status = 0;
        } catch (Exception | AssertionError e) {
            e.printStackTrace(System.err);
        } finally {
            System.exit(status);
        }
    }

    private static SparkSession start(SparkSession.Builder builder) {
        return builder.master("local[2]")
                .config("spark.log.level", "OFF")
                .config("spark.ui.enabled", "false")
                .config("spark.serializer", "org.apache.spark.serializer.KryoSerializer")
                .config("spark.sql.shuffle.partitions", "1")
                .getOrCreate();
    }

    private static void write(SparkSession spark, Path table, String rows, Map<String, String> options) {
        spark.sql("select * from values " + rows + " as t(id, p, ts, v)")
                .write()
                .format("hudi")
                .option("hoodie.table.name", "t")
                .option("hoodie.datasource.write.table.type", setting(table, 0))
                .option("hoodie.datasource.write.recordkey.field", "id")
                .option("hoodie.datasource.write.partitionpath.field", "p")
                .option("hoodie.datasource.write.precombine.field", "ts")
                .option("hoodie.write.table.version", setting(table, 1))
                .option("hoodie.write.auto.upgrade", "false")
                .options(options)
                .mode("append")
                .save(table.toString());
    }

    private static String setting(Path table, int index) {
        return table.getFileName().toString().split("-", -1)[index];
    }

    private static List<String> rows(SparkSession spark, Path table, String filter) {
        return spark
                .read()
                .format("hudi")
                .load(table.toString())
                .where(filter)
                .select("id", "p", "ts", "v")
                .collectAsList()
                .stream()
                .map(row -> row.mkString(","))
                .sorted()
                .toList();
    }
}
