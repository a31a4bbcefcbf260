package org.apache.hudi.dataframe.files.pages;

import static org.apache.spark.sql.functions.lit;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.hudi.dataframe.TestSpark;
import org.apache.hudi.dataframe.TestTable;
import org.apache.hudi.dataframe.parquet.FileAudit;
import org.apache.hudi.dataframe.planning.DataFrameOptions;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Files that pass back and forth between Hudi's writers and the page merge. */
class PageMergeEndToEndTest {
    private static final String OPERATION = "hoodie.datasource.write.operation";
    private static final String[] LEGACY = {DataFrameOptions.ENABLE, "false"};
    private static final String[] BULK_INSERT = {DataFrameOptions.ENABLE, "false", OPERATION, "bulk_insert"};
    private static final String[] EVERY_SHAPE = {
        "array(named_struct('c', int(id + ts), 'd', ts)) items",
        "array(array(id, ts), array()) grid",
        "map('k', named_struct('a', smallint(ts), 'b', array(string(id)))) lookup",
        "cast(id / 8 + ts as decimal(9,3)) price",
        "cast(id * ts as decimal(30,2)) total",
        "timestamp_seconds(id * ts) at",
        "cast(timestamp_seconds(id + ts) as timestamp_ntz) local",
        "date_from_unix_date(int(id + ts)) day",
        "if(id % 3 = 0, null, cast(string(ts) as binary)) raw"
    };

    @TempDir
    Path folder;

    private final SparkSession spark = TestSpark.session().newSession();

    @Test
    void theLegacyWriterFindsAndMergesRowsInAMergedBulkInsert() throws IOException {
        handBackToLegacy(BULK_INSERT);
    }

    @Tag("wide")
    @ParameterizedTest
    @CsvSource({"false, insert", "true, insert", "true, bulk_insert"})
    void theLegacyWriterFindsAndMergesRowsInAMergedInsert(String insertedNatively, String operation)
            throws IOException {
        handBackToLegacy(DataFrameOptions.ENABLE, insertedNatively, OPERATION, operation);
    }

    /** The bloom index would insert a second copy of any key that the filter or the key range had lost. */
    private void handBackToLegacy(String... firstWrite) throws IOException {
        TestTable table = new TestTable(spark, folder, "hoodie.index.type", "BLOOM");
        table.write(rows(0, 60, 1, EVERY_SHAPE), firstWrite);

        table.write(rows(40, 100, 2, EVERY_SHAPE));
        assertThat(table.figure("filesMergedByPage")).isEqualTo(1);
        assertThat(FileAudit.audit(onlyFile(table)).get("_hoodie_file_name")).hasSize(100);
        table.write(rows(20, 50, 3, EVERY_SHAPE).union(rows(90, 100, 3, EVERY_SHAPE)), LEGACY);

        assertHolds(
                table,
                rows(0, 20, 1, EVERY_SHAPE)
                        .union(rows(20, 50, 3, EVERY_SHAPE))
                        .union(rows(50, 90, 2, EVERY_SHAPE))
                        .union(rows(90, 100, 3, EVERY_SHAPE)));
    }

    @Test
    @Tag("wide")
    void nullElementsOfABulkInsertSurvive() {
        TestTable table = new TestTable(spark, folder);
        table.write(rows(0, 4, 1, "array(ts, null) list"), BULK_INSERT);

        table.write(rows(2, 6, 2, "array(null, ts) list"));

        assertHolds(table, rows(0, 2, 1, "array(ts, null) list").union(rows(2, 6, 2, "array(null, ts) list")));
    }

    @Tag("wide")
    @ParameterizedTest
    @CsvSource({"CORRECTED, 1200", "LEGACY, 1200"})
    void datesOfABulkInsertKeepTheirMeaning(String calendar, int year) {
        String[] dates = {"date'" + year + "-01-01' day", "timestamp'" + year + "-03-04 05:06:07' at"};
        spark.conf().set("spark.sql.parquet.datetimeRebaseModeInWrite", calendar);
        TestTable table = new TestTable(spark, folder);
        table.write(rows(0, 4, 1, dates), BULK_INSERT);

        table.write(rows(2, 6, 2, dates));

        assertThat(table.figure("filesMergedByPage")).isEqualTo(1);
        assertHolds(table, rows(0, 2, 1, dates).union(rows(2, 6, 2, dates)));
    }

    @Test
    @Tag("wide")
    void aColumnDroppedAndAddedAgainDoesNotGetItsOldValuesBack() {
        spark.conf().set("spark.sql.catalog.spark_catalog", "org.apache.spark.sql.hudi.catalog.HoodieCatalog");
        spark.conf().set("hoodie.schema.on.read.enable", true);
        spark.conf().set("hoodie.datasource.write.schema.allow.auto.evolution.column.drop", true);
        TestTable table = new TestTable(spark, folder, "hoodie.schema.on.read.enable", "true");
        table.write(rows(0, 4, 1, "nullif('old', '') note"), LEGACY);
        spark.sql("CREATE TABLE readded USING hudi LOCATION '" + table.path() + "'");
        spark.sql("ALTER TABLE readded DROP COLUMN note");
        spark.sql("ALTER TABLE readded ADD COLUMNS (note string)");
        spark.sql("DROP TABLE readded");

        table.write(rows(2, 4, 2, "nullif('new', '') note"));
        assertThat(table.figure("filesMergedByPage")).isEqualTo(1);
        table.write(rows(3, 4, 2, "nullif('new', '') note"));
        assertThat(table.figure("filesMergedByPage")).isEqualTo(1);

        assertHolds(table, rows(0, 2, 1, "string(null) note").union(rows(2, 4, 2, "'new' note")));
    }

    @Test
    @Tag("wide")
    void fiftyUpsertsLeaveAFileAboutAsSmallAsTheLegacyWritersOwn() throws IOException {
        String[] columns = {
            "md5(string(id * ts)) text", "concat('c', (id + ts) % 40) city", "(id * 7919 + ts) % 3000 code"
        };
        TestTable table = new TestTable(spark, folder, "hoodie.parquet.page.size", "65536");
        table.write(rows(0, 30_000, 1, columns), BULK_INSERT);
        for (int round = 2; round <= 51; round++) {
            int stored = 30_000 + 300 * (round - 2);
            table.write(
                    rows(0, stored + 300, round, columns).where("id >= " + stored + " or pmod(hash(id, ts), 12) = 0"));
            assertThat(table.figure("filesMergedByPage")).isEqualTo(1);
        }
        long merged = Files.size(onlyFile(table));

        // The legacy writer encodes every row anew, so its file does not depend on how the last one came about.
        table.write(rows(0, 1, 52, columns), LEGACY);

        assertThat((double) merged).isLessThan(1.1 * (double) Files.size(onlyFile(table)));
    }

    private Dataset<Row> rows(int from, int to, long ts, String... columns) {
        List<String> all = new ArrayList<>(List.of("id", "'a' p", "ts"));
        all.addAll(List.of(columns));
        return spark.range(from, to, 1, 1).withColumn("ts", lit(ts)).selectExpr(all.toArray(String[]::new));
    }

    private Path onlyFile(TestTable table) {
        String[] files = table.read().inputFiles();
        assertThat(files).hasSize(1);
        return Path.of(new org.apache.hadoop.fs.Path(files[0]).toUri().getPath());
    }

    private void assertHolds(TestTable table, Dataset<Row> expected) {
        String json = "to_json(struct(" + String.join(", ", expected.columns()) + "))";
        assertThat(table.read().selectExpr(json).as(Encoders.STRING()).collectAsList())
                .containsExactlyInAnyOrderElementsOf(
                        expected.selectExpr(json).as(Encoders.STRING()).collectAsList());
    }
}
