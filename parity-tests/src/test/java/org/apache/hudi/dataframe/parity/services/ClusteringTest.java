package org.apache.hudi.dataframe.parity.services;

import static org.apache.hudi.dataframe.parity.harness.Batch.rows;
import static org.apache.hudi.dataframe.parity.harness.Options.BLOOM;
import static org.apache.hudi.dataframe.parity.harness.Options.BULK_INSERT;
import static org.apache.hudi.dataframe.parity.harness.Options.COW;
import static org.apache.hudi.dataframe.parity.harness.Options.DELETE;
import static org.apache.hudi.dataframe.parity.harness.Options.DROP_PARTITION_COLUMNS;
import static org.apache.hudi.dataframe.parity.harness.Options.HIVE_STYLE;
import static org.apache.hudi.dataframe.parity.harness.Options.INSERT;
import static org.apache.hudi.dataframe.parity.harness.Options.METADATA;
import static org.apache.hudi.dataframe.parity.harness.Options.MOR;
import static org.apache.hudi.dataframe.parity.harness.Options.NO_KEY;
import static org.apache.hudi.dataframe.parity.harness.Options.NO_META_FIELDS;
import static org.apache.hudi.dataframe.parity.harness.Options.NO_PADDING;
import static org.apache.hudi.dataframe.parity.harness.Options.NO_PARTITION;
import static org.apache.hudi.dataframe.parity.harness.Options.ORDERED;
import static org.apache.hudi.dataframe.parity.harness.Options.PARTITIONED_RECORD_INDEX;
import static org.apache.hudi.dataframe.parity.harness.Options.RECORD_INDEX;
import static org.apache.hudi.dataframe.parity.harness.Options.SPARK_RECORDS;
import static org.apache.hudi.dataframe.parity.harness.Options.VERSION_6;
import static org.apache.hudi.dataframe.parity.harness.Options.VERSION_8;
import static org.apache.hudi.dataframe.parity.harness.Parity.table;
import static org.apache.hudi.dataframe.parity.services.Services.ON_CALL;
import static org.apache.hudi.dataframe.parity.services.Services.cluster;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.apache.hudi.dataframe.parity.harness.Batch;
import org.apache.hudi.dataframe.parity.harness.Parity;
import org.apache.hudi.dataframe.parity.harness.Variants;
import org.apache.hudi.dataframe.parity.harness.Wide;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Clustering joins small files by their pages, or sorts their rows. */
class ClusteringTest {
    private static final int TARGET_BYTES = 200_000;

    @Tag("every-pair")
    @Variants({COW, COW + VERSION_6, MOR})
    void anInlineClusteringJoinsSmallFilesByTheirPages(String variant) {
        Parity table = table(variant, ORDERED, BLOOM, NO_PADDING, Numbers.SMALL_PAGES)
                .step(Numbers.filesOf(Numbers.between(100, 200), Numbers.between(0, 100)))
                .probing("v = '" + Numbers.valueOf(150) + "'")
                .write(
                        Numbers.between(200, 300),
                        INSERT,
                        "hoodie.clustering.inline=true;hoodie.clustering.inline.max.commits=3")
                .expectCounts("_step", "1=200 2=100")
                .expectFigure("rowsIn", 300)
                .expectFigure("rowsInserted", 300)
                .expectFigure("filesCreated", 1);

        assertThat(table.state().lastCommit().figure("pagesCopied")).isPositive();
        BaseFile joined = BaseFile.only(table);
        assertThat(joined.footer().getBlocks()).hasSize(1);
        joined.expectItsOwnNameAndKeys();
        table.byLegacy()
                .write(rows("(0,'a',6,'new'), (199,'a',6,'new'), (299,'a',6,'new')"))
                .expectCount(300)
                .expectMatches(3, "v = 'new'");
    }

    @Variants({"", "order => 'v'"})
    void mergesTheLogsOfItsFiles(String order) {
        table(ON_CALL, ORDERED)
                .step(each -> {
                    each.write(rows("(1,'a',5,'one'), (2,'a',5,'two'), (3,'a',5,'three'), (6,'b',5,'six')"));
                    each.write(rows("(1,'a',6,'new'), (2,'a',4,'late'), (4,'a',5,'four'), (5,'b',5,'five')"));
                    each.write(rows("(3,'a',6,''), (6,'b',6,'')"), DELETE);
                })
                .step(order.isEmpty() ? cluster() : cluster(order))
                .expect("id,p,v", "1,a,new", "2,a,two", "4,a,four", "5,b,five")
                .expectFigure("filesCreated", 2)
                .check(state -> assertThat(state.files().logFiles()).isZero());
    }

    @Variants({"z-order", "linear", "hilbert"})
    void leavesTheRowsInTheOrderThatHudiDoes(String strategy) {
        Batch grid = Numbers.between(0, 64)
                .add("x int", null)
                .compute("x", row -> row.getInt(0) * 5 % 8)
                .add("y int", null)
                .compute("y", row -> row.getInt(0) / 8);
        Map<Boolean, List<Row>> orders = new ConcurrentHashMap<>();
        table().step(each -> {
                    Numbers.filesOf(grid.where(row -> row.getInt(0) % 3 == 0), grid.where(row -> row.getInt(0) % 3 > 0))
                            .run(each);
                    cluster("order => 'x,y'", "order_strategy => '" + strategy + "'")
                            .run(each);
                    orders.put(each.isReference(), each.read().select("x", "y").collectAsList());
                })
                .expectFigure("filesCreated", 1)
                .expectFigure("rowsIn", 64);

        assertThat(orders.get(false)).hasSize(64).isEqualTo(orders.get(true));
    }

    @Wide
    @Variants(
            always = 2,
            value = {"", "v"})
    void filesEndAtTheTargetSize(String sortColumns) {
        Parity table = table("hoodie.clustering.plan.strategy.target.file.max.bytes=" + TARGET_BYTES)
                .withoutLegacy()
                .step(each -> {
                    each.writer(Numbers.between(0, 20_000).inPartitions(10), BULK_INSERT)
                            .save();
                    (sortColumns.isEmpty() ? cluster() : cluster("order => '" + sortColumns + "'")).run(each);
                })
                .expectFigure("rowsIn", 20_000);

        List<BaseFile> files = BaseFile.all(table);
        assertThat(files)
                .hasSizeBetween(3, 6)
                .allSatisfy(file -> assertThat(file.file().getFileSize()).isLessThan(TARGET_BYTES * 5 / 4));
        files.get(0).expectItsOwnNameAndKeys();
        if (!sortColumns.isEmpty()) {
            assertThat(files.stream()
                            .map(file -> file.text("v"))
                            .sorted(Comparator.comparing(values -> values.get(0)))
                            .flatMap(List::stream)
                            .toList())
                    .isSorted();
        }
    }

    @Wide
    @Variants({METADATA, RECORD_INDEX + "hoodie.metadata.index.column.stats.enable=true"})
    void theStatisticsFollowTheRows(String variant) {
        table(ORDERED, variant)
                .withoutLegacy()
                .step(Numbers.filesOf(rows("(1,'a',5,'one'), (2,'b',5,'two')"), rows("(3,'a',7,'three')")))
                .step(cluster("order => 'v'"))
                .expectFigure("filesCreated", 2)
                .expectMatches(1, "v = 'one'")
                .expectMatches(1, "ts > 5");
    }

    /**
     * The harness audits the indexes after each step. Column statistics are off, since Hudi 1.2.0 cannot commit any
     * clustering of a partitioned table that has them and a secondary index.
     */
    @Wide
    @Variants({
        COW + RECORD_INDEX,
        MOR + RECORD_INDEX + "hoodie.clustering.plan.strategy.sort.columns=v",
        COW + RECORD_INDEX + "hoodie.metadata.streaming.write.enabled=false",
        COW + RECORD_INDEX + VERSION_8
    })
    void theIndexesFollowTheRows(String variant) {
        table(ORDERED, NO_PADDING, Services.LOCKED, variant)
                .withoutLegacy()
                .step(each -> {
                    Numbers.filesOf(rows("(1,'a',5,'one'), (2,'a',5,'two')"), rows("(3,'a',7,'three')"))
                            .run(each);
                    Services.indexColumnV(each);
                    cluster().run(each);
                })
                .expectFigure("filesCreated", 1)
                .expectMatches(1, "v = 'one'")
                .write(rows("(1,'a',6,'new'), (3,'a',8,'new')"))
                .expect("id,v", "1,new", "2,two", "3,new");
    }

    @Wide
    @Variants({
        PARTITIONED_RECORD_INDEX,
        NO_META_FIELDS,
        DROP_PARTITION_COLUMNS + HIVE_STYLE,
        NO_PARTITION,
        NO_KEY,
        "hoodie.table.cdc.enabled=true",
        SPARK_RECORDS
    })
    void joinsAndSortsTablesOfEveryShape(String variant) {
        table(variant)
                .step(Numbers.filesOf(
                        rows("(2,'a',5,'two'), (4,'b',5,'four')"), rows("(1,'a',5,'one'), (3,'b',5,'three')")))
                .step(cluster())
                .step(cluster("order => 'id'"))
                .expect("id,p,v", "1,a,one", "2,a,two", "3,b,three", "4,b,four");
    }

    /** Files of the two writers differ in their codec and in the layout of their lists. */
    @Wide
    @Test
    void joinsFilesThatWereWrittenInDifferentWays() {
        String columns = "id int, p string, l array<int>, d decimal(5,2), at timestamp";
        Function<Integer, Batch> row =
                id -> rows(columns, "(%d,'a',array(%<d),%<d.25,'2020-01-02 03:04:05')".formatted(id));
        table(NO_PADDING, METADATA)
                .write(row.apply(1), INSERT)
                .write(row.apply(2), BULK_INSERT, "hoodie.parquet.compression.codec=snappy")
                .byLegacy()
                .write(row.apply(3), INSERT, "hoodie.parquet.dictionary.enabled=false")
                .byLegacy()
                .write(row.apply(4), BULK_INSERT)
                .step(cluster())
                .expect("id,l,d", "1,[1],1.25", "2,[2],2.25", "3,[3],3.25", "4,[4],4.25")
                .expectMatches(1, "d = 2.25");
    }
}
