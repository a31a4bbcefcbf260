package org.apache.hudi.dataframe.parity.upstream;

import static org.apache.hudi.dataframe.parity.harness.Batch.rows;
import static org.apache.hudi.dataframe.parity.harness.Options.COW;
import static org.apache.hudi.dataframe.parity.harness.Options.DEFAULT_PAYLOAD;
import static org.apache.hudi.dataframe.parity.harness.Options.DELETE;
import static org.apache.hudi.dataframe.parity.harness.Options.EVENT_TIME;
import static org.apache.hudi.dataframe.parity.harness.Options.INSERT;
import static org.apache.hudi.dataframe.parity.harness.Options.METADATA;
import static org.apache.hudi.dataframe.parity.harness.Options.MOR;
import static org.apache.hudi.dataframe.parity.harness.Options.NO_META_FIELDS;
import static org.apache.hudi.dataframe.parity.harness.Options.NO_PADDING;
import static org.apache.hudi.dataframe.parity.harness.Options.PARQUET_LOGS;
import static org.apache.hudi.dataframe.parity.harness.Options.READ;
import static org.apache.hudi.dataframe.parity.harness.Options.READ_OPTIMIZED;
import static org.apache.hudi.dataframe.parity.harness.Options.RECORD_INDEX;
import static org.apache.hudi.dataframe.parity.harness.Options.SKIP_MERGE;
import static org.apache.hudi.dataframe.parity.harness.Options.SPARK_RECORDS;
import static org.apache.hudi.dataframe.parity.harness.Options.UNORDERED;
import static org.apache.hudi.dataframe.parity.harness.Options.VERSION_6;
import static org.apache.hudi.dataframe.parity.harness.Options.VERSION_8;
import static org.apache.hudi.dataframe.parity.harness.Options.compactEvery;
import static org.apache.hudi.dataframe.parity.harness.Options.keyGenerator;
import static org.apache.hudi.dataframe.parity.harness.Options.ordering;
import static org.apache.hudi.dataframe.parity.harness.Options.partition;
import static org.apache.hudi.dataframe.parity.harness.Parity.table;
import static org.apache.hudi.dataframe.parity.upstream.Trips.tripTable;
import static org.apache.hudi.dataframe.parity.upstream.Trips.trips;
import static org.apache.hudi.dataframe.parity.upstream.Trips.updates;
import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Date;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.hudi.dataframe.parity.harness.Batch;
import org.apache.hudi.dataframe.parity.harness.Difference.Kind;
import org.apache.hudi.dataframe.parity.harness.Parity;
import org.apache.hudi.dataframe.parity.harness.Upstream;
import org.apache.hudi.dataframe.parity.harness.Variants;
import org.apache.hudi.dataframe.parity.harness.Wide;
import org.apache.hudi.dataframe.reasons.Fallback;
import org.apache.hudi.dataframe.shim.Scala;
import org.junit.jupiter.api.Test;

/** Log files and what queries make of them. The table type is given to the first write only. */
class MergeOnReadTest {
    private static final String SPARK_LOGS = SPARK_RECORDS + PARQUET_LOGS;
    private static final String IN_MEMORY_INDEX = "hoodie.index.type=INMEMORY;";
    private static final String NEW_PARTITION = "2020-01-10";

    @Wide
    @Variants({"", UNORDERED + VERSION_8 + SPARK_LOGS, UNORDERED + EVENT_TIME, VERSION_6 + DEFAULT_PAYLOAD})
    @Upstream(mor = "testCount")
    void countsRightInEveryKindOfQuery(String variant) {
        Parity table = tripTable(variant)
                .overwrite(trips(0, 100), MOR, INSERT)
                .write(updates(0, 100, "second"))
                .expectCounts("_step", "2=100")
                .expectCounts(Kind.READ_OPTIMIZED, "_step", "1=100")
                .expectMatches(200, "true", SKIP_MERGE)
                .write(updates(0, 50, "third").plus(trips(100, 200).set("partition", NEW_PARTITION)))
                .expectCounts("_step", "2=50 3=150")
                .expectCounts(Kind.INCREMENTAL, "_step", "3=150");
        table.expectMatches(100, "rider = 'second'", table.changes(1, 2))
                .write(updates(150, 202, "fourth").set("partition", NEW_PARTITION), compactEvery(1))
                .expectCounts("_step", "2=50 3=100 4=52")
                .expectCounts(Kind.INCREMENTAL, "_step", "4=52")
                .check(state -> assertThat(state.actions()).endsWith("step 4 commit COMPACT"));
    }

    @Wide
    @Test
    @Upstream(mor = {"testSpill", "testVectorizedReader"})
    void leavesLogsThatMergeInLittleMemory() {
        String[] flat = {"_row_key", "partition", "timestamp", "rider", "begin_lat", "_hoodie_is_deleted"};
        tripTable(SPARK_LOGS)
                .overwrite(trips(0, 100).select(flat), MOR)
                .write(updates(0, 50, "second").select(flat))
                .expectCounts("rider,_hoodie_is_deleted", "first,false=50 second,false=50")
                .expectMatches(50, "rider = 'second'", SPARK_RECORDS, "hoodie.memory.merge.max.size=1");
    }

    @Wide
    @Variants({VERSION_8, VERSION_6 + SPARK_LOGS})
    @Upstream(mor = "testPayloadDelete")
    void logsRowsMarkedAsDeleted(String variant) {
        tripTable(variant)
                .overwrite(trips(0, 100), MOR, INSERT)
                .write(trips(0, 50).set("_hoodie_is_deleted", true))
                .expectCounts("_step", "1=50")
                .expectCounts(Kind.INCREMENTAL, "_step", "")
                .expectMatches(100, "true", SKIP_MERGE)
                .write(trips(50, 100).set("_hoodie_is_deleted", true))
                .expectCount(0);
    }

    @Variants({VERSION_6, VERSION_8 + SPARK_LOGS})
    @Upstream(mor = "testPrunedFiltered")
    void ignoresLateRowsInTheLog(String variant) {
        Function<Batch, Batch> typed =
                batch -> batch.add("day date", Date.valueOf("2020-02-29")).add("nation binary", new byte[] {0, -1});
        tripTable(variant)
                .overwrite(typed.apply(trips(0, 100)), MOR, INSERT, DEFAULT_PAYLOAD)
                .write(typed.apply(
                        updates(0, 50, "second").plus(updates(50, 100, "late").set("timestamp", -1L))))
                .expectCounts("rider,_step", "first,1=50 second,2=50")
                .expectMatches(50, "fare.currency = 'USD' and tip_history[0].amount >= 0 and rider = 'second'");
    }

    @Wide
    @Variants({"", SPARK_LOGS})
    @Upstream(mor = "testPreCombineFieldForReadMOR")
    void keepsTheHighestVersionAcrossLogs(String records) {
        String columns = "id int, value int, version int, _hoodie_is_deleted boolean";
        Parity table = table(MOR, partition(""), ordering("version"), DEFAULT_PAYLOAD, records)
                .write(rows(columns, "(1,10,100,false)"))
                .write(rows(columns, "(1,12,99,false)"))
                .expect("value,version", "10,100");
        for (String row : List.of("12,101,false", "14,98,false", "16,97,true", "18,96,false")) {
            table.write(rows(columns, "(1," + row + ")")).expect("value,version", "12,101");
        }
    }

    @Wide
    @Variants({VERSION_8, VERSION_6})
    @Upstream(mor = "testIncrementalQueryMORWithCompactionAndClean", leftToHudi = "hoodie.index.type=INMEMORY")
    void readsAllChangesAfterCompactionAndCleaning(String version) {
        Parity table = tripTable(
                        MOR, INSERT, IN_MEMORY_INDEX, version, compactEvery(3), "hoodie.clean.commits.retained=2")
                .fallingBackOn(Fallback.INDEX_TYPE, "INMEMORY")
                .step(each -> IntStream.range(0, 5).forEach(i -> each.write(trips(10 * i, 10 * i + 10))));

        table.expectMatches(50, "true", table.changes(1, 1), READ + "incr.fallback.fulltablescan.enable=true");
    }

    @Variants({
        PARQUET_LOGS,
        SPARK_LOGS + METADATA + "hoodie.metadata.index.column.stats.column.list=fare,city_to_state,rider",
        ""
    })
    @Upstream(
            mor = {
                "testReadLogOnlyMergeOnReadTable",
                "testReadPathsForOnlyLogFiles",
                "testRecordTypeCompatibilityWithParquetLog"
            },
            leftToHudi = "hoodie.index.type=INMEMORY")
    void writesATableOfLogFilesAlone(String variant) {
        tripTable(MOR, INSERT, IN_MEMORY_INDEX, variant)
                .fallingBackOn(Fallback.INDEX_TYPE, "INMEMORY")
                .overwrite(trips(0, 20).add("lists map<string,array<int>>", Scala.map(Map.of("k", Scala.seqOf(1, 2)))))
                .expectCounts("lists", "{k:[1,2]}=20")
                .check(state -> assertThat(state.files().baseFiles()).isZero());
    }

    @Wide
    @Variants({VERSION_8, VERSION_6})
    @Upstream(mor = "testSnapshotQueryAfterInflightDeltaCommit")
    void hidesTheLogOfACommitThatDidNotComplete(String version) {
        tripTable(MOR, partition(""), keyGenerator("Nonpartitioned"), version)
                .overwrite(trips(0, 10))
                .write(updates(0, 10, "second"))
                .step(Trips::forgetLastCommit)
                .expectCounts("rider", "first=10");
    }

    @Wide
    @Test
    @Upstream(mor = "testReadOptimizedAndTimeTravelWithRecordIndex")
    void findsADeletedKeyInOlderViewsDespiteTheRecordIndex() {
        Parity table = tripTable(MOR, RECORD_INDEX, NO_PADDING)
                .overwrite(trips(0, 3))
                .write(trips(0, 1), DELETE)
                .expect("_key", "trip-1", "trip-2")
                .expectCounts(Kind.READ_OPTIMIZED, "_step", "1=3")
                .expectCounts(Kind.TIME_TRAVEL, "_step", "1=3");

        String firstCommit = table.state().commits().get(0).instant().requestedTime();
        table.expectMatches(1, "_row_key = 'trip-0'", READ_OPTIMIZED)
                .expectMatches(1, "_row_key = 'trip-0'", "as.of.instant=" + firstCommit);
    }

    @Variants({MOR, COW + NO_META_FIELDS, MOR + NO_META_FIELDS, COW})
    @Upstream(writer = "testDatasourceInsertForTableTypeBaseFileMetaFields")
    void insertsIntoBaseFilesOnBothTableTypes(String variant) {
        Parity table = tripTable(variant, INSERT, UNORDERED, DEFAULT_PAYLOAD).write(trips(0, 100));

        assertThat(RawFiles.read(table).select("_row_key").collectAsList())
                .containsExactlyInAnyOrderElementsOf(
                        trips(0, 100).select("_row_key").rows());
    }
}
