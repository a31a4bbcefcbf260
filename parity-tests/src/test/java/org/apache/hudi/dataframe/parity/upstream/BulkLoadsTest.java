package org.apache.hudi.dataframe.parity.upstream;

import static org.apache.hudi.dataframe.parity.harness.Batch.rows;
import static org.apache.hudi.dataframe.parity.harness.Options.BULK_INSERT;
import static org.apache.hudi.dataframe.parity.harness.Options.DROP_PARTITION_COLUMNS;
import static org.apache.hudi.dataframe.parity.harness.Options.HIVE_STYLE;
import static org.apache.hudi.dataframe.parity.harness.Options.MOR;
import static org.apache.hudi.dataframe.parity.harness.Options.NO_META_FIELDS;
import static org.apache.hudi.dataframe.parity.harness.Options.OPTIMISTIC;
import static org.apache.hudi.dataframe.parity.harness.Options.ORDERED;
import static org.apache.hudi.dataframe.parity.harness.Options.WRITE;
import static org.apache.hudi.dataframe.parity.harness.Options.clusterEvery;
import static org.apache.hudi.dataframe.parity.harness.Options.key;
import static org.apache.hudi.dataframe.parity.harness.Parity.table;
import static org.apache.hudi.dataframe.parity.upstream.Trips.CONFLICT;
import static org.apache.hudi.dataframe.parity.upstream.Trips.P1;
import static org.apache.hudi.dataframe.parity.upstream.Trips.tripTable;
import static org.apache.hudi.dataframe.parity.upstream.Trips.trips;
import static org.apache.hudi.dataframe.parity.upstream.Trips.updates;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.IntStream;
import org.apache.hudi.dataframe.parity.harness.Batch;
import org.apache.hudi.dataframe.parity.harness.Parity;
import org.apache.hudi.dataframe.parity.harness.Rows;
import org.apache.hudi.dataframe.parity.harness.Upstream;
import org.apache.hudi.dataframe.parity.harness.Variants;
import org.apache.hudi.dataframe.parity.harness.Wide;
import org.apache.hudi.exception.HoodieException;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.junit.jupiter.api.Test;

class BulkLoadsTest {
    private static final String SORT = "hoodie.bulkinsert.sort.mode=";

    @Test
    @Upstream(cow = "bulkInsertCompositeKeys")
    void bulkInsertsANullKeyPart() {
        tripTable(BULK_INSERT, key("_row_key,part"))
                .overwrite(trips(0, 100)
                        .add("part string", "value1")
                        .plus(trips(0, 100).add("part string", null)))
                .expectCount(200);
    }

    @Wide
    @Test
    @Upstream(cow = "testArchivalWithBulkInsert")
    void archivesBulkInserts() {
        Parity table = tripTable(BULK_INSERT, "hoodie.keep.min.commits=4;hoodie.keep.max.commits=5")
                .with("hoodie.clean.commits.retained=0");
        IntStream.range(0, 7).forEach(i -> table.write(trips(i, i + 1).set("partition", P1)));
        table.expectCount(7);

        assertThat(table.candidate().metaClient().getArchivedTimeline().getInstants())
                .isNotEmpty();
        assertThat(table.state().lastCommit().metadata().getMetadata("schema"))
                .contains(
                        table.candidate().name() + "_record",
                        "hoodie." + table.candidate().name());
    }

    @Wide
    @Variants({
        SORT + "GLOBAL_SORT;" + OPTIMISTIC,
        SORT + "NONE",
        SORT + "PARTITION_SORT",
        SORT + "PARTITION_PATH_REPARTITION",
        SORT + "PARTITION_PATH_REPARTITION_AND_SORT"
    })
    @Upstream(writer = {"testBulkInsertForSortMode", "testBulkInsertForSortModeWithOCC"})
    void bulkInsertKeepsDuplicatesInEverySortMode(String variant) {
        tripTable(BULK_INSERT, variant, "hoodie.bulkinsert.shuffle.parallelism=4")
                .write(trips(0, 1000).plus(updates(0, 40, "second")))
                .expectCounts("rider", "first=1000 second=40");
    }

    @Test
    @Upstream(
            writer = {
                "testBulkInsertForPopulateMetaFields",
                "testDisableAndEnableMetaFields",
                "testBulkInsertForDropPartitionColumn"
            })
    void bulkInsertsWithoutMetaFieldsOrPartitionColumns() {
        Batch batch = rows("(1,'chennai',1,'one'), (2,'sao_paulo',1,'two'), (3,'sao_paulo',1,'three')")
                .select("id", "ts", "v", "p");
        Parity table = table(BULK_INSERT, ORDERED, HIVE_STYLE, NO_META_FIELDS, DROP_PARTITION_COLUMNS)
                .write(batch)
                .expectCounts("p", "chennai=1 sao_paulo=2")
                .refusing(HoodieException.class, CONFLICT)
                .write(batch, "hoodie.populate.meta.fields=true");

        assertThat(table.state().files().byPartition()).containsOnlyKeys("p=chennai", "p=sao_paulo");
        Dataset<Row> raw = RawFiles.read(table);
        assertThat(raw.columns()).doesNotContain("p");
        assertThat(new Rows(raw.schema(), raw.collectAsList()).counts("_step,_key,_path,_file"))
                .isEqualTo("null,null,null,null=3");
    }

    @Wide
    @Test
    @Upstream(writer = "testBulkInsertDatasetWithDatasourceImplMultipleRounds")
    void bulkInsertsSeveralRounds() {
        tripTable(BULK_INSERT)
                .write(trips(0, 200))
                .write(trips(200, 400))
                .write(trips(400, 600))
                .expectCounts("_step", "1=200 2=200 3=200");
    }

    @Wide
    @Test
    @Upstream(cow = "testClusteringWithRowWriterEnabledAndDisable")
    void clustersBulkInsertsOfBothWriters() {
        Parity table = table(BULK_INSERT, "hoodie.clustering.inline=true;hoodie.clustering.inline.max.commits=2");
        for (int i = 1; i <= 4; i++) {
            table.write(
                    rows("id string not null, p long, v string", "('k" + i + "'," + i + ",null)"),
                    WRITE + "row.writer.enable=" + (i < 4));
        }
        table.expectCount(4);
    }

    @Wide
    @Variants({"begin_lat,end_lon", "fare"})
    @Upstream(mor = {"testTempFilesCleanForClustering", "testClusteringOnNullableColumn"})
    void clustersABulkInsertAndLeavesNoMarkers(String sortColumns) {
        Parity table = tripTable(MOR, "hoodie.table.type=MERGE_ON_READ", BULK_INSERT, clusterEvery(1, sortColumns))
                .overwrite(trips(0, 90)
                        .plus(trips(90, 95).set("fare", null))
                        .plus(trips(95, 100).set("fare", RowFactory.create(null, "USD"))))
                .check(state -> assertThat(state.actions()).endsWith("step 1 replacecommit CLUSTER"));

        assertThat(table.candidate().directory().resolve(".hoodie/.temp")).isEmptyDirectory();
    }
}
