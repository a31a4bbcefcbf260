package org.apache.hudi.dataframe.parity.upstream;

import static org.apache.hudi.dataframe.parity.harness.Batch.rows;
import static org.apache.hudi.dataframe.parity.harness.Options.COW;
import static org.apache.hudi.dataframe.parity.harness.Options.DELETE;
import static org.apache.hudi.dataframe.parity.harness.Options.DROP_DUPLICATES;
import static org.apache.hudi.dataframe.parity.harness.Options.EVENT_TIME;
import static org.apache.hudi.dataframe.parity.harness.Options.FILE_LISTING;
import static org.apache.hudi.dataframe.parity.harness.Options.HIVE_STYLE;
import static org.apache.hudi.dataframe.parity.harness.Options.INSERT;
import static org.apache.hudi.dataframe.parity.harness.Options.INSERT_OVERWRITE;
import static org.apache.hudi.dataframe.parity.harness.Options.INSERT_OVERWRITE_TABLE;
import static org.apache.hudi.dataframe.parity.harness.Options.METADATA;
import static org.apache.hudi.dataframe.parity.harness.Options.MOR;
import static org.apache.hudi.dataframe.parity.harness.Options.ORDERED;
import static org.apache.hudi.dataframe.parity.harness.Options.SPARK_RECORDS;
import static org.apache.hudi.dataframe.parity.harness.Options.UNORDERED;
import static org.apache.hudi.dataframe.parity.harness.Options.keyGenerator;
import static org.apache.hudi.dataframe.parity.harness.Options.ordering;
import static org.apache.hudi.dataframe.parity.harness.Options.partition;
import static org.apache.hudi.dataframe.parity.harness.Parity.table;
import static org.apache.hudi.dataframe.parity.upstream.Trips.P1;
import static org.apache.hudi.dataframe.parity.upstream.Trips.P2;
import static org.apache.hudi.dataframe.parity.upstream.Trips.tripTable;
import static org.apache.hudi.dataframe.parity.upstream.Trips.trips;
import static org.apache.hudi.dataframe.parity.upstream.Trips.updates;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.apache.hudi.common.model.HoodieWriteStat;
import org.apache.hudi.dataframe.parity.harness.Difference.Kind;
import org.apache.hudi.dataframe.parity.harness.Upstream;
import org.apache.hudi.dataframe.parity.harness.Variants;
import org.apache.hudi.dataframe.parity.harness.Wide;
import org.apache.hudi.exception.HoodieException;
import org.apache.spark.sql.SaveMode;
import org.junit.jupiter.api.Test;

/** Upserts, deletes, duplicates and overwrites. */
class UpsertAndDeleteTest {
    private static final String NO_COMBINING = "hoodie.combine.before.upsert=false;";

    @Test
    @Upstream(cow = {"testCopyOnWriteUpserts", "testCopyOnWriteDeletes"})
    void updatesAndDeletesWithTheRightStatistics() {
        tripTable(METADATA)
                .overwrite(trips(0, 100))
                .write(
                        updates(0, 20, "second"),
                        "hoodie.write.merge.handle.class=org.apache.hudi.io.FileGroupReaderBasedMergeHandle")
                .expectCounts("rider", "first=80 second=20")
                .check(state -> {
                    List<HoodieWriteStat> files = state.lastCommit().metadata().getWriteStats();
                    assertThat(files.stream()
                                    .mapToLong(HoodieWriteStat::getNumWrites)
                                    .sum())
                            .isEqualTo(100);
                    assertThat(files.stream()
                                    .mapToLong(HoodieWriteStat::getNumUpdateWrites)
                                    .sum())
                            .isEqualTo(20);
                    assertThat(files).allSatisfy(file -> {
                        assertThat(file.getNumInserts() + file.getNumDeletes()).isZero();
                        assertThat(file.getPrevCommit())
                                .isEqualTo(state.commits().get(0).instant().requestedTime());
                        assertThat(file.getPath()).contains(file.getFileId());
                        assertThat(file.getFileSizeInBytes()).isPositive();
                        assertThat(file.getTotalWriteBytes()).isPositive();
                    });
                })
                .write(trips(95, 105).select("_row_key", "partition"), DELETE)
                .expectCounts("_step", "1=75 2=20");
    }

    @Test
    @Upstream(cow = "testHiveStyleDelete")
    void deletesFromHiveStylePartitionsWithoutBeingToldOfThem() {
        String columns = "id int, p string, ts string";
        table(ORDERED)
                .write(
                        rows(columns, "(1,'2021-01-05','1'), (2,'2021-01-06','2'), (3,'2021-01-05','3')"),
                        INSERT,
                        HIVE_STYLE)
                .write(rows(columns, "(1,'2021-01-05','1')"), DELETE)
                .expect("id,_path", "2,p=2021-01-06", "3,p=2021-01-05");
    }

    @Variants({"", SPARK_RECORDS})
    @Upstream(cow = "testHoodieIsDeletedNonBooleanField")
    void refusesADeleteMarkerThatIsNotBoolean(String records) {
        table(records)
                .refusing(HoodieException.class, "has to be BOOLEAN type")
                .overwrite(rows("(1,'a',1,'one')").add("_hoodie_is_deleted string", "abc"));
    }

    @Variants({COW, MOR})
    @Upstream(cow = "testMultipleOrderingFields", mor = "testMultipleOrderingFields")
    void ordersBySeveralFields(String type) {
        tripTable(type, ordering("timestamp,rider"), EVENT_TIME)
                .overwrite(updates(0, 100, "rider-003"), INSERT)
                .write(updates(0, 10, "rider-002")
                        .plus(updates(10, 20, "rider-004"))
                        .plus(updates(20, 30, "rider-001").set("timestamp", 20L)))
                .expectCounts("rider", "rider-001=10 rider-003=80 rider-004=10");
    }

    @Wide
    @Variants({COW, MOR})
    @Upstream(writer = "testNonPartitionTableWithMetatableSupport")
    void givesTiesToTheIncomingRowWithoutPartitions(String type) {
        tripTable(type, partition(""), keyGenerator("Nonpartitioned"), FILE_LISTING)
                .overwrite(trips(0, 10), INSERT)
                .write(updates(0, 10, "second"))
                .expectCounts("rider,_path", "second,=10");
    }

    @Wide
    @Test
    @Upstream(writer = "testUpsertWithoutPrecombineFieldAndCombineBeforeUpsertDisabled")
    void updatesEveryStoredCopyWithTheOlderMergeHandle() {
        tripTable(UNORDERED, partition(""), keyGenerator("Nonpartitioned"), NO_COMBINING)
                .with("hoodie.write.merge.handle.class=org.apache.hudi.io.HoodieWriteMergeHandle")
                .overwrite(trips(0, 10).plus(trips(0, 10)), INSERT)
                .expectCounts("rider", "first=20")
                .write(updates(0, 10, "second").plus(updates(0, 10, "second")))
                .expectCounts("rider", "second=20");
    }

    @Variants({COW, MOR})
    @Upstream(writer = "testUpsertWithCombineBeforeUpsertDisabled")
    void keepsNewDuplicatesWhenCombiningIsOff(String type) {
        tripTable(type, partition(""), keyGenerator("Nonpartitioned"), NO_COMBINING)
                .overwrite(trips(0, 10).plus(trips(0, 10)))
                .expectCount(20);
    }

    @Variants({"", SPARK_RECORDS})
    @Upstream(cow = "testDropInsertDup")
    void turnsAnUpsertIntoAnInsertOfUnknownKeys(String records) {
        tripTable(records)
                .overwrite(trips(0, 10), INSERT)
                .write(updates(1, 12, "second"), DROP_DUPLICATES)
                .expectCounts("rider", "first=10 second=2")
                .expectCounts(Kind.INCREMENTAL, "rider", "second=2");
    }

    @Wide
    @Test
    @Upstream(
            cow = {
                "testOverWriteModeUseReplaceAction",
                "testOverWriteModeUseReplaceActionOnDisJointPartitions",
                "testInsertOverWritePartitionWithInsertDropDupes"
            })
    void overwritesOnlyThePartitionsOfTheBatch() {
        tripTable(FILE_LISTING)
                .write(trips(0, 5).set("partition", P1).plus(trips(5, 12).set("partition", P2)), INSERT)
                .write(
                        updates(0, 3, "second").plus(updates(20, 23, "second")).set("partition", P1),
                        INSERT_OVERWRITE,
                        DROP_DUPLICATES)
                .expectCounts("_path,rider", P2 + ",first=7 " + P1 + ",second=6")
                .expectActions("step 1 commit INSERT", "step 2 replacecommit INSERT_OVERWRITE");
    }

    @Test
    @Upstream(
            cow = {
                "testOverWriteTableModeUseReplaceAction",
                "testOverWriteTableModeUseReplaceActionOnDisJointPartitions",
                "testInsertOverWriteTableWithInsertDropDupes"
            })
    void overwritesTheWholeTableAndKeepsItsTimeline() {
        tripTable()
                .write(trips(0, 5).set("partition", P1).plus(trips(5, 10).set("partition", P2)), INSERT)
                .overwrite(updates(6, 14, "second").set("partition", P2), INSERT_OVERWRITE_TABLE, DROP_DUPLICATES)
                .expectCounts("_path,rider", P2 + ",second=8")
                .expectActions("step 1 commit INSERT", "step 2 replacecommit INSERT_OVERWRITE_TABLE");
    }

    @Wide
    @Variants({COW, MOR})
    @Upstream(writer = "testIncrementalViewWithReplacement")
    void showsAnOverwriteToIncrementalQueries(String type) {
        tripTable(type, partition(""), keyGenerator("Nonpartitioned"))
                .overwrite(trips(0, 1000), INSERT)
                .write(trips(0, 1000), INSERT_OVERWRITE_TABLE)
                .expectCounts(Kind.INCREMENTAL, "_step", "2=1000")
                .step(HandedOverTest.bootstrapFrom(trips(0, 1000), SaveMode.Overwrite))
                .byLegacy()
                .write(trips(0, 1000), INSERT_OVERWRITE_TABLE)
                .expectCounts(Kind.INCREMENTAL, "_step", "4=1000");
    }

    @Wide
    @Test
    @Upstream(cow = "testReadOfAnEmptyTable")
    void hidesTheRowsOfACommitThatDidNotComplete() {
        tripTable(INSERT).overwrite(trips(0, 100)).step(Trips::forgetLastCommit).expectCount(0);
    }
}
