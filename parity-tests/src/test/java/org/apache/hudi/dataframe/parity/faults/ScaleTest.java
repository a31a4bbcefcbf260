package org.apache.hudi.dataframe.parity.faults;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.apache.hudi.dataframe.parity.harness.Options;
import org.apache.hudi.dataframe.rehearsal.Writer;
import org.apache.spark.sql.RowFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Writes of very many tasks or keys, on a heap of 1 GB that the driver shares with two cores. */
@Tag("long")
class ScaleTest {
    @TempDir
    Path table;

    private SparkHome home;
    private DriverProcess driver;

    @BeforeEach
    void startDriver() throws IOException {
        home = new SparkHome();
        driver = new DriverProcess(
                home,
                "1g",
                "--master",
                "local[2]",
                // So that every shuffle file is still there to be measured.
                "--conf",
                "spark.cleaner.referenceTracking=false");
    }

    @AfterEach
    void stopDriver() {
        driver.close();
    }

    @ParameterizedTest
    @CsvSource({"2000, insert", "20000, insert", "20000, upsert"})
    void shuffleFilesGrowNoFasterThanTheInputPartitions(int partitions, String operation) throws IOException {
        write("range(0, %d, 1, %<d)".formatted(partitions), 1, operation);

        assertThat(shuffleBytes()).isBetween(1L, partitions * 4096L);
        expect(partitions, partitions);
    }

    @Test
    void aBatchWithMoreKeysThanTheFilterHolds() throws IOException {
        write("range(2000000)", 1, "insert");
        write("range(1000000, 10000000, 1, 8)", 2, "upsert");

        assertThat(shuffleBytes()).isBetween(1L, 11_000_000 * 100L);
        expect(10_000_000, 1_000_000 + 2 * 9_000_000);
    }

    private long shuffleBytes() throws IOException {
        long bytes = home.shuffleBytes();
        System.out.printf("%,d bytes of shuffle files%n", bytes);
        return bytes;
    }

    private void write(String ids, int version, String operation) throws IOException {
        Map<String, String> options = Options.apply(
                new HashMap<>(Writer.NATIVE.options()),
                Options.key("id"),
                Options.partition("p"),
                "hoodie.table.name=t",
                Options.WRITE + "operation=" + operation);
        options.put("path", table.toString());
        String query = "SELECT id, string(id %% 4) p, %d version FROM %s".formatted(version, ids);
        driver.run(new Upsert(new Upsert.Query(query), options), task -> {});
    }

    private void expect(long rows, long versions) {
        assertThat(FaultySpark.session()
                        .read()
                        .format("hudi")
                        .load(table.toString())
                        .selectExpr("count(*)", "sum(version)", "sum(id)")
                        .first())
                .isEqualTo(RowFactory.create(rows, versions, rows * (rows - 1) / 2));
    }
}
