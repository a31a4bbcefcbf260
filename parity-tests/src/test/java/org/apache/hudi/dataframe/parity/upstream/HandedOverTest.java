package org.apache.hudi.dataframe.parity.upstream;

import static org.apache.hudi.dataframe.parity.harness.Batch.rows;
import static org.apache.hudi.dataframe.parity.harness.Options.BULK_INSERT;
import static org.apache.hudi.dataframe.parity.harness.Options.COW;
import static org.apache.hudi.dataframe.parity.harness.Options.DEFAULT_PAYLOAD;
import static org.apache.hudi.dataframe.parity.harness.Options.DROP_DUPLICATES;
import static org.apache.hudi.dataframe.parity.harness.Options.DROP_PARTITION_COLUMNS;
import static org.apache.hudi.dataframe.parity.harness.Options.HIVE_STYLE;
import static org.apache.hudi.dataframe.parity.harness.Options.MOR;
import static org.apache.hudi.dataframe.parity.harness.Options.NO_META_FIELDS;
import static org.apache.hudi.dataframe.parity.harness.Options.OPTIMISTIC;
import static org.apache.hudi.dataframe.parity.harness.Options.ORDERED;
import static org.apache.hudi.dataframe.parity.harness.Options.VERSION_6;
import static org.apache.hudi.dataframe.parity.harness.Options.VERSION_8;
import static org.apache.hudi.dataframe.parity.harness.Options.WRITE;
import static org.apache.hudi.dataframe.parity.harness.Options.clusterEvery;
import static org.apache.hudi.dataframe.parity.harness.Options.key;
import static org.apache.hudi.dataframe.parity.harness.Options.keyGenerator;
import static org.apache.hudi.dataframe.parity.harness.Options.partition;
import static org.apache.hudi.dataframe.parity.harness.Parity.table;
import static org.apache.hudi.dataframe.parity.upstream.Trips.CONFLICT;
import static org.apache.hudi.dataframe.parity.upstream.Trips.P1;
import static org.apache.hudi.dataframe.parity.upstream.Trips.slashed;
import static org.apache.hudi.dataframe.parity.upstream.Trips.tripTable;
import static org.apache.hudi.dataframe.parity.upstream.Trips.trips;
import static org.apache.hudi.dataframe.parity.upstream.Trips.updates;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.IntStream;
import org.apache.hudi.dataframe.parity.harness.Batch;
import org.apache.hudi.dataframe.parity.harness.Parity;
import org.apache.hudi.dataframe.parity.harness.Rows;
import org.apache.hudi.dataframe.parity.harness.SharedSpark;
import org.apache.hudi.dataframe.parity.harness.Upstream;
import org.apache.hudi.dataframe.parity.harness.Variants;
import org.apache.hudi.dataframe.parity.harness.Wide;
import org.apache.hudi.exception.HoodieException;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SaveMode;
import org.junit.jupiter.api.Test;

/** Operations that stay Hudi's own with the native path on, also under {@code fallback=fail}. */
class HandedOverTest {
    private static final String DELETE_PARTITION = WRITE + "operation=DELETE_PARTITION;";
    private static final String SORT = "hoodie.bulkinsert.sort.mode=";

    @Test
    @Upstream(cow = "bulkInsertCompositeKeys", leftToHudi = "bulk_insert")
    void bulkInsertsANullKeyPart() {
        tripTable(BULK_INSERT, key("_row_key,part"))
                .overwrite(trips(0, 100)
                        .add("part string", "value1")
                        .plus(trips(0, 100).add("part string", null)))
                .expectCount(200);
    }

    @Wide
    @Test
    @Upstream(cow = "testArchivalWithBulkInsert", leftToHudi = "bulk_insert")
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
    @Upstream(
            writer = {"testBulkInsertForSortMode", "testBulkInsertForSortModeWithOCC"},
            leftToHudi = "bulk_insert")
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
            },
            leftToHudi = "bulk_insert")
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
        assertThat(new Rows(raw.schema(), raw.collectAsList()).counts("_step,_key,_path,_file,p"))
                .isEqualTo(",,,,null=3");
    }

    @Test
    @Upstream(writer = "testDropDuplicatesRowForBulkInsert", leftToHudi = "bulk_insert")
    void bulkInsertRefusesToDropDuplicates() {
        tripTable(BULK_INSERT, DROP_DUPLICATES)
                .refusing(HoodieException.class, "Dropping duplicates with bulk_insert in row writer path")
                .write(trips(0, 100));
    }

    @Wide
    @Test
    @Upstream(writer = "testBulkInsertDatasetWithDatasourceImplMultipleRounds", leftToHudi = "bulk_insert")
    void bulkInsertsSeveralRounds() {
        tripTable(BULK_INSERT)
                .write(trips(0, 200))
                .write(trips(200, 400))
                .write(trips(400, 600))
                .expectCounts("_step", "1=200 2=200 3=200");
    }

    @Wide
    @Test
    @Upstream(cow = "testClusteringWithRowWriterEnabledAndDisable", leftToHudi = "bulk_insert")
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
    @Upstream(
            mor = {"testTempFilesCleanForClustering", "testClusteringOnNullableColumn"},
            leftToHudi = "bulk_insert")
    void clustersABulkInsertAndLeavesNoMarkers(String sortColumns) {
        Parity table = tripTable(MOR, BULK_INSERT, clusterEvery(1, sortColumns))
                .overwrite(trips(0, 90)
                        .plus(trips(90, 95).set("fare", null))
                        .plus(trips(95, 100).set("fare", RowFactory.create(null, "USD"))))
                .check(state -> assertThat(state.actions()).endsWith("step 1 replacecommit CLUSTER"));

        assertThat(table.candidate().directory().resolve(".hoodie/.temp")).isEmptyDirectory();
    }

    @Wide
    @Variants({COW + VERSION_8, MOR + VERSION_8, MOR + VERSION_6})
    @Upstream(writer = "testWithDatasourceBootstrapForTableType", leftToHudi = "bootstrap")
    void bootstrapsFromParquetFiles(String variant) {
        tripTable(variant, partition(""), keyGenerator("Nonpartitioned"), DEFAULT_PAYLOAD)
                .step(bootstrapFrom(trips(0, 100), SaveMode.Append))
                .expectCount(100)
                .step(bootstrapFrom(trips(0, 100), SaveMode.Ignore))
                .check(state -> assertThat(state.commits()).hasSize(1));
    }

    /** The partitions to delete, or none to take them from the rows; and what remains. */
    @Variants({
        "2016/03/15,2025/03|2015/03/16=3 2015/03/17=3",
        "|2015/03/17=3",
        "2016/03/15,2015/03/16|2015/03/17=3",
        "*5/03/1*|2016/03/15=4",
        "2016/03/*|2015/03/16=3 2015/03/17=3"
    })
    @Upstream(
            writer = {
                "testDeletePartitionsV2",
                "testDeletePartitionsWithWildcard",
                "testDeletePartitionsWithWrongPartition"
            },
            leftToHudi = "delete_partition")
    void deletesPartitions(String variant) {
        String[] values = variant.split("\\|", -1);
        boolean listed = !values[0].isEmpty();
        tripTable()
                .overwrite(slashed(trips(0, 10)))
                .write(
                        slashed(trips(0, listed ? 0 : 2)),
                        DELETE_PARTITION,
                        listed ? WRITE + "partitions.to.delete=" + values[0] : "")
                .expectCounts("_path", values[1])
                .expectActions("step 1 commit UPSERT", "step 2 replacecommit DELETE_PARTITION");
    }

    /** Both tables get the same source, since its path is stored in the table config. */
    static Parity.Step bootstrapFrom(Batch source, SaveMode mode) {
        String folder =
                SharedSpark.folder("bootstrap-source-" + source.rows().size()).toString();
        source.toDataFrame(SharedSpark.session()).write().mode(SaveMode.Ignore).parquet(folder);
        return table -> table.writer(
                        table.spark().emptyDataFrame(),
                        WRITE + "operation=bootstrap",
                        "hoodie.bootstrap.base.path=" + folder)
                .mode(mode)
                .save();
    }
}
