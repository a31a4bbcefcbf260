package org.apache.hudi.dataframe.parity.upstream;

import static org.apache.hudi.dataframe.parity.harness.Options.BULK_INSERT;
import static org.apache.hudi.dataframe.parity.harness.Options.COW;
import static org.apache.hudi.dataframe.parity.harness.Options.DEFAULT_PAYLOAD;
import static org.apache.hudi.dataframe.parity.harness.Options.DROP_DUPLICATES;
import static org.apache.hudi.dataframe.parity.harness.Options.MOR;
import static org.apache.hudi.dataframe.parity.harness.Options.VERSION_6;
import static org.apache.hudi.dataframe.parity.harness.Options.VERSION_8;
import static org.apache.hudi.dataframe.parity.harness.Options.WRITE;
import static org.apache.hudi.dataframe.parity.harness.Options.keyGenerator;
import static org.apache.hudi.dataframe.parity.harness.Options.partition;
import static org.apache.hudi.dataframe.parity.harness.Parity.table;
import static org.apache.hudi.dataframe.parity.upstream.Trips.slashed;
import static org.apache.hudi.dataframe.parity.upstream.Trips.tripTable;
import static org.apache.hudi.dataframe.parity.upstream.Trips.trips;
import static org.assertj.core.api.Assertions.assertThat;

import org.apache.hudi.dataframe.parity.harness.Batch;
import org.apache.hudi.dataframe.parity.harness.Parity;
import org.apache.hudi.dataframe.parity.harness.SharedSpark;
import org.apache.hudi.dataframe.parity.harness.Upstream;
import org.apache.hudi.dataframe.parity.harness.Variants;
import org.apache.hudi.dataframe.parity.harness.Wide;
import org.apache.hudi.exception.HoodieException;
import org.apache.spark.sql.SaveMode;
import org.junit.jupiter.api.Test;

/** Operations that stay Hudi's own with the native path on, also under {@code fallback=fail}. */
class HandedOverTest {
    private static final String DELETE_PARTITION = WRITE + "operation=DELETE_PARTITION;";

    @Test
    @Upstream(
            writer = "testDropDuplicatesRowForBulkInsert",
            leftToHudi = "hoodie.datasource.write.insert.drop.duplicates")
    void bulkInsertRefusesToDropDuplicates() {
        tripTable(BULK_INSERT, DROP_DUPLICATES)
                .refusing(HoodieException.class, "Dropping duplicates with bulk_insert in row writer path")
                .write(trips(0, 100));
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
