package org.apache.hudi.dataframe.routing;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hudi.common.fs.FSUtils;
import org.apache.hudi.common.model.HoodieWriteStat;
import org.apache.hudi.dataframe.TestSpark;
import org.apache.hudi.dataframe.TestTable;
import org.apache.hudi.dataframe.planning.DataFrameOptions;
import org.apache.parquet.hadoop.ParquetOutputFormat;
import org.apache.spark.SparkConf;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SaveMode;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.functions;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FileSizeTest {
    private static final long TARGET = 1 << 20;
    private static final String HOT = "if(id % 5 < 4, 'hot', string(id % 3))";
    private static final String[] OWN_SUPPORT = {"hoodie.avro.write.support.class", OwnWriteSupport.class.getName()};

    @TempDir
    Path folder;

    private TestTable table(SparkSession session, String profiler) {
        return new TestTable(
                session,
                folder,
                DataFrameOptions.PROFILER,
                profiler,
                "hoodie.parquet.max.file.size",
                Long.toString(TARGET),
                "hoodie.parquet.small.file.limit",
                Long.toString(TARGET * 3 / 4),
                "hoodie.parquet.compression.codec",
                "snappy",
                "hoodie.index.bloom.num_entries",
                "2000",
                "hoodie.datasource.write.operation",
                "insert");
    }

    /** Rows with this many hashes of 64 characters. */
    private static Dataset<Row> rows(SparkSession session, long from, long count, int hashes, int mappers) {
        String text = IntStream.range(0, hashes)
                .mapToObj(i -> "sha2(string(id * 100 + " + i + "), 256)")
                .collect(Collectors.joining(", "));
        return session.range(from, from + count, 1, mappers)
                .selectExpr("id", HOT + " p", "1 ts", "concat(" + text + ") v");
    }

    @ParameterizedTest
    @CsvSource({"metadata, true", "shuffle_stats, false"})
    void filesHaveTheSizeAskedForAtFirstAndAfterRowsWidenOrNarrow(String profiler, boolean adaptive) {
        SparkSession session = TestSpark.session().newSession();
        session.conf().set("spark.sql.adaptive.enabled", adaptive);
        TestTable table = table(session, profiler);

        assertSized(table.write(rows(session, 0, 120_000, 2, 3)));
        assertSized(table.write(rows(session, 1_000_000, 12_000, 20, 1)));
        assertSized(
                table.write(rows(session, 2_000_000, 120_000, 2, 5), "hoodie.datasource.write.operation", "upsert"));
        assertThat(table.lastCommit().getExtraMetadata().containsKey(ShuffleStatsProfiler.SHUFFLE_BYTES))
                .isEqualTo(profiler.equals("shuffle_stats"));
        assertThat(table.read().select("id").distinct().count())
                .isEqualTo(table.read().count())
                .isEqualTo(252_000);
    }

    @Tag("wide")
    @Test
    void changeCaptureDoesNotChangeTheSizes() {
        SparkSession session = TestSpark.session();
        assertSized(
                table(session, "metadata").write(rows(session, 0, 30_000, 8, 2), "hoodie.table.cdc.enabled", "true"));
    }

    @Tag("wide")
    @Test
    void filesThatHudisHandlesWriteHaveTheSizeToo() {
        SparkSession session = TestSpark.session();
        TestTable table = table(session, "metadata");

        assertSized(table.write(rows(session, 0, 120_000, 2, 3), OWN_SUPPORT));
        assertSized(table.write(rows(session, 1_000_000, 12_000, 20, 1), OWN_SUPPORT));

        assertThat(table.figure("filesMergedByHudi")).isPositive();
        assertThat(table.figure("pagesRewritten")).isZero();
        assertThat(table.read().select("id").distinct().count())
                .isEqualTo(table.read().count())
                .isEqualTo(132_000);
    }

    @Test
    void rowsThatTheSampleMisjudgesMakeNoHugeFile() {
        SparkSession session = TestSpark.session();
        // Wide rows that compress to nothing, and a partition of rows that do not compress.
        Dataset<Row> rows = rows(session, 0, 12_000, 20, 1)
                .withColumn("p", functions.lit("noise"))
                .union(session.range(1_000_000, 1_040_000, 1, 20)
                        .selectExpr("id", "'blank' p", "1 ts", "repeat('x', 1280) v"));

        TestTable table = table(session, "metadata").write(rows, OWN_SUPPORT);

        List<Long> sizes = table.lastCommit().getPartitionToWriteStats().get("noise").stream()
                .map(HoodieWriteStat::getFileSizeInBytes)
                .toList();
        assertThat(sizes).allMatch(size -> size < 3.2 * TARGET);
        assertThat(sizes)
                .filteredOn(size -> size >= 0.8 * TARGET && size <= 1.2 * TARGET)
                .hasSizeGreaterThanOrEqualTo(sizes.size() / 2);
        assertThat(table.read().count()).isEqualTo(52_000);
    }

    @Tag("wide")
    @Test
    void aSampleThatOnlyHudisHandleCanEncodeDoesNotFailTheWrite() {
        SparkSession session = TestSpark.session();
        TestTable table = table(session, "metadata");
        Configuration hadoop = session.sparkContext().hadoopConfiguration();
        String bloomFilter = ParquetOutputFormat.BLOOM_FILTER_ENABLED + "#v";
        hadoop.setBoolean(bloomFilter, true);
        try {
            table.write(rows(session, 0, 10, 1, 1).selectExpr("*", "array(1, null) list"));
        } finally {
            hadoop.unset(bloomFilter);
        }

        assertThat(table.read().selectExpr("string(list)").collectAsList())
                .hasSize(10)
                .allMatch(row -> row.getString(0).equals("[1, null]"));
    }

    @Test
    void shuffleStatsHoldWhereSparkKeepsOnlyAverageBlockSizes() {
        SparkSession session = TestSpark.session();
        TestTable table = table(session, "shuffle_stats");
        assertSized(table.write(rows(session, 0, 30_000, 8, 2)));
        long exact = Long.parseLong(table.lastCommit().getMetadata(ShuffleStatsProfiler.SHUFFLE_BYTES));

        // 260 cores make 2,080 reducers.
        SparkConf cluster = session.sparkContext().conf().set("spark.default.parallelism", "260");
        try {
            assertSized(table.write(rows(session, 1_000_000, 30_000, 8, 4)));
        } finally {
            cluster.remove("spark.default.parallelism");
        }
        assertThat(Long.parseLong(table.lastCommit().getMetadata(ShuffleStatsProfiler.SHUFFLE_BYTES)))
                .isBetween(exact * 8 / 10, exact * 12 / 10);
    }

    @Tag("wide")
    @ParameterizedTest
    @ValueSource(strings = {"metadata", "shuffle_stats"})
    void aHundredSmallCommitsLeaveNoMoreFilesThanLegacy(String profiler) {
        SparkSession session = TestSpark.session();
        Map<String, Long> files = new HashMap<>();
        for (String enabled : List.of("true", "false")) {
            TestTable table = table(session, profiler);
            table.writer(rows(session, 0, 100, 4, 1), DataFrameOptions.ENABLE, enabled)
                    .mode(SaveMode.Overwrite)
                    .save(table.path());
            for (int commit = 1; commit < 100; commit++) {
                table.write(
                        rows(session, commit * 1000L, 200, 4, 1).where("p = 'hot'"), DataFrameOptions.ENABLE, enabled);
            }
            files.put(
                    enabled, table.read().select("_hoodie_file_name").distinct().count());
        }
        assertThat(files.get("true")).isLessThanOrEqualTo(files.get("false"));
    }

    /** Leaves out each partition's smallest new file, and wants the hot partition written by several tasks. */
    private static void assertSized(TestTable table) {
        Map<String, List<HoodieWriteStat>> written = table.lastCommit().getPartitionToWriteStats();
        List<Double> sizes = written.values().stream()
                .flatMap(files -> files.stream()
                        .filter(file -> HoodieWriteStat.NULL_COMMIT.equals(file.getPrevCommit()))
                        .map(file -> (double) file.getFileSizeInBytes() / TARGET)
                        .sorted()
                        .skip(1))
                .toList();
        assertThat(sizes).hasSizeGreaterThan(8);
        assertThat(sizes.stream().filter(size -> size >= 0.8 && size <= 1.2).count() * 10)
                .as("sizes %s", sizes)
                .isGreaterThanOrEqualTo(sizes.size() * 9L);
        assertThat(written.get("hot").stream()
                        .map(file -> FSUtils.getFileIdPfxFromFileId(file.getFileId()))
                        .distinct())
                .hasSizeGreaterThan(1);
    }
}
