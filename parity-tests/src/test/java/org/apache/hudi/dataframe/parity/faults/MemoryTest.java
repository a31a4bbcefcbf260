package org.apache.hudi.dataframe.parity.faults;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.commons.io.FileUtils;
import org.apache.hudi.dataframe.parity.harness.Options;
import org.apache.hudi.dataframe.reasons.Refusal;
import org.apache.hudi.dataframe.rehearsal.Writer;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Large writes on a heap of 2 GB and two cores, with Spark's and Hudi's defaults. */
@Tag("long")
class MemoryTest {
    /** With {@link #NOISE}, 2.3 GB that do not compress. */
    private static final int NOISY_ROWS = 230_000;

    private static final String NOISE =
            "concat(binary(md5(string(id))), aes_encrypt(repeat('x', 10000), md5(string(id)))) v";
    private static final String IS_NOISE = "length(v) > 10000 and substring(v, 1, 32) = binary(md5(string(id)))";
    private static final String QUICK_CODEC = "hoodie.parquet.compression.codec=snappy;";

    private static DriverProcess driver;

    @TempDir
    Path folder;

    @BeforeAll
    static void startDriver() throws IOException {
        driver = new DriverProcess(new SparkHome(), DriverProcess.UNTUNED_HEAP, "--master", "local[2]");
    }

    @AfterAll
    static void stopDriver() {
        driver.close();
    }

    @Test
    void aBatchThreeTimesTheHeap() throws IOException {
        String kilobyte = "concat(repeat(md5(string(id * ts)), 24), sha2(string(id), 512), sha2(string(-id), 512)) v";
        upsert(rows(100_000, 1, "id % 4", kilobyte), Options.COW);
        upsert(rows(6L << 20, 2, "id % 4", kilobyte), Options.COW);
        expect(6L << 20, "length(v) = 1024 and left(v, 32) = md5(string(id * 2))");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                Options.COW,
                Options.MOR,
                Options.COW + "hoodie.index.type=BUCKET;hoodie.bucket.index.num.buckets=1;"
            })
    void twoMillionUpdatesToOneFileGroup(String options) throws IOException {
        String text = "md5(string(id * ts)) v";
        upsert(rows(2_000_000, 1, "0", text), options);
        upsert(rows(2_000_000, 2, "0", text), options);
        expect(2_000_000, "v = md5(string(id * 2))");
        assertThat(read().selectExpr("left(_hoodie_file_name, 36)").distinct().count())
                .isEqualTo(1);
    }

    @ParameterizedTest
    @ValueSource(strings = {Options.COW, Options.MOR})
    void rowsOfOneMegabyte(String options) throws IOException {
        // A quarter does not compress.
        String megabyte =
                "concat(repeat(md5(string(id * ts)), 24576), base64(aes_encrypt(repeat('x', 196608), md5(string(id))))) v";
        upsert(rows(800, 1, "id % 2", megabyte), options);
        upsert(rows(800, 2, "id % 2", megabyte), options);
        expect(800, "length(v) >= 1048576 and left(v, 32) = md5(string(id * 2))");
    }

    @Test
    void threeGigabytesOfVersionsOfOneKey() throws IOException {
        upsert("SELECT 0 id, '0' p, int(n) ts, repeat(md5(string(n)), 32768) v FROM range(3000) t(n)", Options.COW);
        assertThat(read().selectExpr("ts", "left(v, 32) = md5('2999')").collectAsList())
                .containsExactly(RowFactory.create(2999, true));
    }

    @ParameterizedTest
    @ValueSource(strings = {Options.COW, Options.MOR})
    void aThousandColumns(String options) throws IOException {
        String columns = IntStream.range(0, 1000)
                .mapToObj(i -> (i % 2 == 0 ? "id * ts + %d c%<d" : "string(id * ts + %d) c%<d").formatted(i))
                .collect(Collectors.joining(", "));
        upsert(rows(20_000, 1, "id % 2", columns), options);
        upsert(rows(20_000, 2, "id % 2", columns), options);
        expect(20_000, "c0 = id * 2 and c999 = string(id * 2 + 999)");
    }

    @Test
    void aCompactionOfLogsLargerThanTheHeap() throws IOException {
        String options = Options.MOR + Options.NO_PADDING + QUICK_CODEC + "hoodie.compact.inline=false;";
        upsert(rows(NOISY_ROWS, 1, "0", "binary('') v"), options);
        for (int part = 0; part < 4; part++) {
            upsert(rows(NOISY_ROWS, 2, "0", NOISE) + " WHERE id % 4 = " + part, options);
        }
        assertThat(FileUtils.sizeOfDirectory(folder.resolve("0").toFile())).isGreaterThan(2L << 30);

        assertThat(run(Service.COMPACTION, options))
                .contains("\"filesMergedByPage\":1,", "\"rowsIn\":" + NOISY_ROWS + ",");
        expect(NOISY_ROWS, IS_NOISE);
    }

    @Test
    void clusteringsOfMoreThanTheHeap() throws IOException {
        String options =
                Options.BULK_INSERT + QUICK_CODEC + "hoodie.clustering.plan.strategy.max.bytes.per.group=4000000000;";
        upsert(rows(NOISY_ROWS, 2, "0", NOISE), options);
        assertThat(FileUtils.sizeOfDirectory(folder.resolve("0").toFile())).isGreaterThan(2L << 30);

        String everyFile = "hoodie.clustering.plan.strategy.small.file.limit=4000000000";
        for (Service service : List.of(Service.JOINING_CLUSTERING, Service.SORTING_CLUSTERING)) {
            assertThat(run(service, options + everyFile)).contains("\"rowsIn\":" + NOISY_ROWS + ",");
            expect(NOISY_ROWS, IS_NOISE);
        }
    }

    @Test
    void keysThatCannotFitAreRefusedByName() throws IOException {
        String query = "SELECT repeat(md5(string(id)), 32) id, '0' p, 1 ts FROM range(350000)";
        upsert(query, Options.COW);
        // Rows read from the table name their file but not their position.
        Upsert prepped = request("SELECT * FROM parquet.`" + folder + "/0`", "_hoodie.spark.sql.writes.prepped=true");

        expectRefusalOnASmallHeap(prepped, "the keys that change in file group");
    }

    @Test
    void aRowGroupThatCannotFitIsRefusedByName() throws IOException {
        String large = Options.COW + "hoodie.parquet.block.size=400000000;hoodie.parquet.max.file.size=400000000;";
        String noise = "aes_encrypt(repeat('x', 10000), md5(string(id))) v";
        upsert(rows(22_000, 1, "0", noise), large);

        expectRefusalOnASmallHeap(request(rows(1, 2, "0", noise), large), "a row group of");
        assertThat(read().selectExpr("count(*)", "max(ts)").first()).isEqualTo(RowFactory.create(22_000L, 1));
    }

    private static void expectRefusalOnASmallHeap(Upsert write, String held) throws IOException {
        try (DriverProcess small = new DriverProcess(new SparkHome(), "500m", "--master", "local[1]")) {
            assertThat(small.tryToRun(write, task -> {})).isFalse();
            assertThat(small.log())
                    .contains(Refusal.NOT_ENOUGH_MEMORY.tag(), held)
                    .doesNotContain("OutOfMemoryError");
        }
    }

    private static String rows(long count, int version, String partition, String columns) {
        return "SELECT id, string(%s) p, ts, %s FROM (SELECT id, %d ts FROM range(%d))"
                .formatted(partition, columns, version, count);
    }

    private void upsert(String query, String options) throws IOException {
        driver.run(request(query, options), task -> {});
    }

    /** Returns the summary of the service's commit. */
    private String run(Service service, String options) throws IOException {
        driver.run(service.run(Writer.NATIVE, request("", options).options()), task -> {});
        return Writer.lastSummary(FaultySpark.session(), folder.toString()).orElseThrow();
    }

    private Upsert request(String query, String options) {
        Map<String, String> all = Options.apply(
                new HashMap<>(Writer.NATIVE.options()),
                Options.key("id"),
                Options.partition("p"),
                Options.ORDERED,
                "hoodie.table.name=t",
                options);
        all.put("path", folder.toString());
        return new Upsert(new Upsert.Query(query), all);
    }

    private Dataset<Row> read() {
        SparkSession spark = FaultySpark.session().newSession();
        // The default of 4,096 is too many for the widest rows.
        spark.conf().set("spark.sql.parquet.columnarReaderBatchSize", 64);
        return spark.read().format("hudi").load(folder.toString());
    }

    private void expect(long rows, String updated) {
        assertThat(read().selectExpr("count(*)", "count_if(ts = 2 and " + updated + ")", "sum(id)")
                        .first())
                .isEqualTo(RowFactory.create(rows, rows, rows * (rows - 1) / 2));
    }
}
