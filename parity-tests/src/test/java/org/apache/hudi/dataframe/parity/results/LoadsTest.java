package org.apache.hudi.dataframe.parity.results;

import static org.apache.spark.sql.functions.col;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.concurrent.TimeoutException;
import org.apache.hudi.dataframe.parity.harness.MetadataAudit;
import org.apache.hudi.dataframe.parity.harness.Options;
import org.apache.hudi.dataframe.parity.harness.Rows;
import org.apache.hudi.dataframe.parity.harness.SharedSpark;
import org.apache.hudi.dataframe.reasons.Refusal;
import org.apache.hudi.dataframe.shim.Scala;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.execution.ui.SQLExecutionUIData;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A table's first insert, which needs no shuffle of its own if the input is laid out well. */
class LoadsTest {
    private static final String SMALL_FILES = "hoodie.parquet.max.file.size=262144;hoodie.index.bloom.num_entries=2000;"
            + "hoodie.parquet.small.file.limit=0";

    private static Dataset<Row> rows(UserTable table, int count, String partition) {
        return table.spark().range(0, count, 1, 3).selectExpr("id", partition + " p", "sha2(string(id), 256) v");
    }

    @ParameterizedTest
    @ValueSource(strings = {Options.COW, Options.MOR + Options.RECORD_INDEX})
    void groupedRowsAreWrittenWhereTheyAre(String options) throws Exception {
        UserTable table = new UserTable(options);
        // Two tasks hold seven partitions, whose rows take turns.
        Dataset<Row> rows = rows(table, 700, "if(id % 7 = 0, null, string(id % 7))");

        table.writer(rows.repartition(2, col("p")), Options.INSERT).save();

        assertThat(lastWrite(table)).contains("HoodiePartitionRuns").doesNotContain("HoodieRoutingShuffle");
        expect(table, rows);
        assertThat(table.read().select("_hoodie_file_name").distinct().count()).isEqualTo(7);
        assertThat(table.read().where("p = '3' and id < 20").count()).isEqualTo(3);
        Dataset<Row> stored = table.read();
        assertThat(new MetadataAudit().check(table.metaClient(), new Rows(stored.schema(), stored.collectAsList())))
                .isEmpty();

        // A later insert fills up the small files, for which it needs the shuffle.
        Dataset<Row> more = rows(table, 707, "string(id % 6 + 1)").where("id >= 700");
        table.writer(more.repartition(2, col("p")), Options.INSERT).save();
        assertThat(lastWrite(table)).contains("HoodieRoutingShuffle");
        expect(table, rows.union(more));
    }

    @Test
    void rowsThatAreGroupedByAnotherColumnAreShuffled() throws TimeoutException {
        UserTable table = new UserTable();
        Dataset<Row> rows = rows(table, 100, "string(id % 2)");

        table.writer(rows.repartition(4, col("p"), col("v")), Options.INSERT).save();

        assertThat(lastWrite(table)).contains("HoodieRoutingShuffle");
        assertThat(table.read().select("_hoodie_file_name").distinct().count()).isEqualTo(2);
    }

    @Test
    void largeParquetFilesAreLoadedIntoATableWithoutPartitionsAtTheSizeAskedFor() throws TimeoutException {
        UserTable table = new UserTable(Options.NO_PARTITION, SMALL_FILES);
        String source = SharedSpark.folder(table.name() + "_source").toString();
        rows(table, 100_000, "'a'").write().parquet(source);
        Dataset<Row> rows = table.spark().read().parquet(source);

        table.writer(rows, Options.INSERT).save();

        assertThat(lastWrite(table)).doesNotContain("HoodieRoutingShuffle");
        expect(table, rows);
        List<Long> sizes = table
                .spark()
                .read()
                .format("binaryFile")
                .load(table.path() + "/*.parquet")
                .select("length")
                .collectAsList()
                .stream()
                .map(file -> file.getLong(0))
                .toList();
        assertThat(sizes).hasSizeGreaterThan(10).allMatch(size -> size < 1.2 * 262144);
        assertThat(sizes).filteredOn(size -> size < 0.8 * 262144).hasSizeLessThanOrEqualTo(3);
    }

    @ParameterizedTest
    @ValueSource(strings = {"../outside", ".hoodie"})
    void aPartitionThatWouldNotReadBackIsRefusedAsInAnyWrite(String value) {
        UserTable table = new UserTable();
        Dataset<Row> rows = rows(table, 10, "if(id = 7, '" + value + "', 'a')");

        assertThatThrownBy(() -> table.writer(rows.repartition(1, col("p")), Options.INSERT)
                        .save())
                .hasStackTraceContaining(Refusal.UNREADABLE_PARTITION.tag())
                .hasStackTraceContaining(value);

        assertThat(table.directory().resolveSibling("outside")).doesNotExist();
        Dataset<Row> good = rows(table, 3, "'b'");
        table.writer(good.repartition(1, col("p")), Options.INSERT).save();
        expect(table, good);
    }

    private static void expect(UserTable table, Dataset<Row> rows) {
        String digest = "count(*), sum(hash(id, v)), sum(hash(id, p))";
        assertThat(table.read().selectExpr("struct(" + digest + ")").first())
                .isEqualTo(rows.selectExpr("struct(" + digest + ")").first());
    }

    /** The plan, as the Spark UI shows it. */
    private static String lastWrite(UserTable table) throws TimeoutException {
        table.spark().sparkContext().listenerBus().waitUntilEmpty();
        return Scala.list(table.spark().sharedState().statusStore().executionsList()).stream()
                .map(SQLExecutionUIData::physicalPlanDescription)
                .filter(plan -> plan.contains("HoodieWriteFiles"))
                .reduce((earlier, later) -> later)
                .orElseThrow();
    }
}
