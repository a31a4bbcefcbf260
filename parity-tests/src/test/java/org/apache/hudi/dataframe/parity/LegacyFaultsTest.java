package org.apache.hudi.dataframe.parity;

import static org.apache.hudi.dataframe.parity.harness.Batch.rows;
import static org.apache.hudi.dataframe.parity.harness.Options.BUCKET;
import static org.apache.hudi.dataframe.parity.harness.Options.COW;
import static org.apache.hudi.dataframe.parity.harness.Options.GLOBAL_BLOOM;
import static org.apache.hudi.dataframe.parity.harness.Options.GLOBAL_SIMPLE;
import static org.apache.hudi.dataframe.parity.harness.Options.INSERT;
import static org.apache.hudi.dataframe.parity.harness.Options.MOR;
import static org.apache.hudi.dataframe.parity.harness.Options.NO_PADDING;
import static org.apache.hudi.dataframe.parity.harness.Options.ORDERED;
import static org.apache.hudi.dataframe.parity.harness.Options.PARTIAL_UPDATES;
import static org.apache.hudi.dataframe.parity.harness.Options.PARTITIONED_RECORD_INDEX;
import static org.apache.hudi.dataframe.parity.harness.Options.RECORD_INDEX;
import static org.apache.hudi.dataframe.parity.harness.Options.ROWS_MOVE;
import static org.apache.hudi.dataframe.parity.harness.Options.ROWS_STAY;
import static org.apache.hudi.dataframe.parity.harness.Options.TIMELINE_SERVER;
import static org.apache.hudi.dataframe.parity.harness.Options.VERSION_8;
import static org.apache.hudi.dataframe.parity.harness.Options.VERSION_9;
import static org.apache.hudi.dataframe.parity.harness.Options.key;
import static org.apache.hudi.dataframe.parity.harness.Options.partition;
import static org.apache.hudi.dataframe.parity.harness.Options.secondaryIndex;
import static org.apache.hudi.dataframe.parity.harness.Parity.bareTable;
import static org.apache.hudi.dataframe.parity.harness.Parity.table;
import static org.assertj.core.api.Assertions.assertThat;

import org.apache.hudi.dataframe.parity.harness.Batch;
import org.apache.hudi.dataframe.parity.harness.Difference.Kind;
import org.apache.hudi.dataframe.parity.harness.Parity;
import org.apache.hudi.dataframe.parity.harness.Release;
import org.apache.hudi.dataframe.parity.harness.Upstream;
import org.apache.hudi.dataframe.parity.harness.Variants;
import org.apache.hudi.dataframe.parity.harness.Wide;
import org.apache.hudi.dataframe.reasons.Refusal;
import org.apache.hudi.exception.HoodieKeyException;
import org.junit.jupiter.api.Test;

/** Valid writes that stock Hudi 1.2.0 gets wrong. docs/parity.md lists each of these tests. */
class LegacyFaultsTest {
    @Test
    void weighsADeleteWhoseOrderingValueIsTheIntegerZero() {
        String columns = "id int, p string, ts int, _hoodie_is_deleted boolean";
        table(ORDERED)
                .write(rows(columns, "(1,'a',5,false), (2,'a',5,false)"))
                .whereLegacyLeaves("id", "2")
                .write(rows(columns, "(1,'a',0,true), (2,'a',1,true)"))
                .expect("id", "1", "2");
    }

    @Test
    void updatesAStoredRowWithANullOrderingValue() {
        table(ORDERED)
                .write(rows("(1,'a',null,'old'), (2,'a',null,'old'), (3,'a',1,'old')"), INSERT)
                .whereLegacyThrows(ClassCastException.class)
                .write(rows("(1,'a',7,'new'), (3,'a',7,'new')"))
                .expect("id,ts,v", "1,7,new", "2,null,old", "3,7,new");
    }

    @Variants(
            always = 2,
            value = {"decimal(10,2)|9.5|10.25", "date|'2023-12-31'|'2024-01-01'"})
    void ordersByADecimalOrADate(String variant) {
        String[] values = variant.split("\\|", -1);
        String columns = "id int, p string, ts " + values[0] + ", v string";
        table(ORDERED)
                .write(rows(columns, "(1,'a',%s,'stored'), (2,'a',%s,'stored')".formatted(values[1], values[2])))
                .whereLegacyThrows(ClassCastException.class)
                .write(rows(
                        columns,
                        "(1,'a',%2$s,'high'), (1,'a',%1$s,'low'), (2,'a',%1$s,'low')".formatted(values[1], values[2])))
                .expect("id,v", "1,high", "2,stored");
    }

    @Test
    void dropsKnownKeysUnderAGlobalIndex() {
        table(ORDERED, INSERT, GLOBAL_SIMPLE)
                .write(rows("(1,'a',1,'stored')"))
                .whereLegacyThrows(
                        Release.HUDI_1_1 ? NullPointerException.class : IllegalArgumentException.class,
                        Release.HUDI_1_1 ? "content" : "Schema string cannot be null")
                .write(rows("(1,'b',9,'known'), (2,'a',1,'new')"), "hoodie.datasource.insert.dup.policy=drop")
                .expect("id,v", "1,stored", "2,new");
    }

    @Test
    void findsKeysBeyondTheBasicPlaneInTheRecordIndex() {
        String columns = "id string, p string, v string";
        table(RECORD_INDEX)
                .write(
                        rows(
                                columns,
                                "('z','a','old'), ('é','a','old'), ('Ａ','a','old'), ('Ｂ','a','old'), ('🌲','a','old'), ('𠀀','a','old')"))
                .whereLegacyLeaves(
                        "id,_path,v", "z,a,new", "é,a,old", "Ａ,a,old", "Ａ,b,new", "Ｂ,a,old", "🌲,a,old", "𠀀,a,old")
                .unless(Release.HUDI_1_2_1)
                .write(rows(columns, "('z','b','new'), ('Ａ','b','new')"))
                .expect("id,_path,v", "z,a,new", "é,a,old", "Ａ,a,new", "Ｂ,a,old", "🌲,a,old", "𠀀,a,old");
    }

    @Test
    void bucketsKeysThatEndInAColon() {
        String columns = "dock string, slot string, p string, v string";
        Batch stored = rows(
                columns, "('n','1','a','old'), ('::','1','a','old'), ('e,w','1','a','old'), ('s,e:w','1','a','old')");
        table(key("dock,slot"), BUCKET, "hoodie.bucket.index.hash.field=dock;hoodie.bucket.index.num.buckets=7")
                .byLegacy()
                .write(stored)
                .withoutLegacy()
                .write(stored.plus(rows(columns, "('n','08:30','a','old')")).set("v", "new"))
                .expect(
                        "_key,v,_file",
                        "dock:n,slot:1,new,base file of bucket 1",
                        "dock:::,slot:1,new,base file of bucket 4",
                        "dock:e,w,slot:1,new,base file of bucket 1",
                        "dock:s,e:w,slot:1,new,base file of bucket 6",
                        "dock:n,slot:08:30,new,base file of bucket 1");
    }

    @Variants(
            always = 2,
            value = {GLOBAL_SIMPLE + COW, GLOBAL_SIMPLE + MOR, RECORD_INDEX + MOR})
    void leavesTheCommitTimeOfARowThatALateRowFailsToMove(String variant) {
        table(ORDERED, ROWS_MOVE, variant)
                .write(rows("(1,'a',5,'stored'), (2,'a',5,'stored'), (3,'a',5,'stored')"))
                .whereLegacyLeaves(
                        "id,_path,v,_step",
                        "1,a,stored,2",
                        "2,a,new,2",
                        "3,a,stored," + (variant.equals(GLOBAL_SIMPLE + MOR) ? 2 : 1))
                .write(rows("(1,'b',4,'late'), (2,'a',6,'new')"
                        + (variant.contains(GLOBAL_SIMPLE) ? ", (3,'a',4,'late')" : "")))
                .expect("id,_path,v,_step", "1,a,stored,1", "2,a,new,2", "3,a,stored,1")
                .expectCounts(Kind.INCREMENTAL, "id", "2=1");
    }

    @Wide
    @Test
    void leavesTheCommitTimeOfARowThatALateDeleteFailsToRemove() {
        String columns = "id int, p string, ts long, _hoodie_is_deleted boolean";
        table(ORDERED, MOR, PARTITIONED_RECORD_INDEX)
                .write(rows(columns, "(1,'a',5,false), (2,'a',5,false)"))
                .whereLegacyLeaves("id,ts,_step", "1,5,2", "2,6,2")
                .write(rows(columns, "(1,'a',4,true), (2,'a',6,false)"))
                .expect("id,ts,_step", "1,5,1", "2,6,2");
    }

    @Variants({GLOBAL_SIMPLE, GLOBAL_BLOOM})
    void updatesARowThatStaysInItsPartitionOnMergeOnRead(String index) {
        table(ORDERED, MOR, ROWS_STAY, NO_PADDING, index)
                .write(rows("(1,'a',5,'stored')"))
                .whereLegacyLeaves("id,_path,v", "1,a,stored", "1,a,new")
                .write(rows("(1,'b',6,'new')"))
                .expect("id,_path,v", "1,a,new");
    }

    @Wide
    @Test
    void keepsTheKeyGeneratorOfATableThatIsOverwrittenInBulk() {
        Parity.bareTable()
                .sql("CREATE TABLE $table (id int, p string, ts long, v string) USING hudi LOCATION '$path'"
                        + " TBLPROPERTIES (primaryKey='id', orderingFields='ts')")
                .whereLegacyLeaves("_key,v", "1,old", "id:1,new")
                .step(table -> {
                    table.sql("INSERT INTO $table VALUES (0,'a',1,'gone')");
                    table.sql("SET hoodie.spark.sql.insert.into.operation=bulk_insert");
                    table.sql("INSERT OVERWRITE $table VALUES (1,'a',1,'old')");
                    table.sql("RESET hoodie.spark.sql.insert.into.operation");
                    table.write(rows("(1,'a',2,'new')"));
                })
                .expect("_key,v", "1,new");
    }

    @Test
    void keepsTheTableWhenAnOverwriteIsRefused() {
        table().write(rows("(1,'a',1,'kept')"))
                .refusing(Refusal.BAD_KEY, HoodieKeyException.class)
                .whereLegacyLeaves("id,v")
                .overwrite(rows("(null,'a',1,'no key')"))
                .expect("id,v", "1,kept");
    }

    @Wide
    @Test
    @Upstream(mor = "testSecondaryIndexCreation")
    void indexesTheRowsOfTheWriteThatCreatesASecondaryIndex() {
        table(MOR, RECORD_INDEX, NO_PADDING)
                .write(rows("(1,'a',1,'red')"))
                .whereLegacyIndexLacks("blue of 2")
                .write(rows("(2,'a',2,'blue')").inPartitions(10), secondaryIndex("v"))
                .write(rows("(3,'a',3,'green')").inPartitions(10), secondaryIndex("ts"))
                .check(state -> assertThat(state.properties().get("hoodie.table.metadata.partitions"))
                        .contains("secondary_index_idx_v", "secondary_index_idx_ts"));
    }

    @Wide
    @Test
    void keepsOneKeyApartInTwoPartitionsOfABatch() {
        table(ORDERED, PARTITIONED_RECORD_INDEX)
                .write(rows("(1,'a',5,'stored')"))
                .whereLegacyLeaves("id,_path,v", "1,a,new")
                .write(rows("(1,'a',6,'new'), (1,'b',1,'other')"))
                .expect("id,_path,v", "1,a,new", "1,b,other");
    }

    @Test
    void keepsAPartitionWhoseValueEndsInASlash() {
        table().byLegacy()
                .write(rows("(1,'a/',1,'v')"))
                .with(TIMELINE_SERVER)
                .whereLegacyLeaves("id", "1", "3")
                .write(rows("(2,'a/',1,'v'), (3,'b',1,'v')"))
                .expect("id", "1", "2", "3");
    }

    @Test
    void updatesAnArrayOfOneFieldStructs() {
        String columns = "id int, p string, a array<struct<c:int>>";
        table().byLegacy()
                .write(rows(
                        columns,
                        "(1,'a',array(named_struct('c',1))), (2,'a',array(named_struct('c',2),named_struct('c',3)))"))
                .whereLegacyThrows(ClassCastException.class)
                .unless(Release.SPARK_4)
                .write(rows(columns, "(1,'a',array(named_struct('c',7)))"))
                .expect("id,a", "1,[(7)]", "2,[(2),(3)]");
    }

    @Variants({VERSION_8, VERSION_8 + MOR, VERSION_9})
    void ignoresALateDeleteUnderThePartialUpdatePayload(String variant) {
        String columns = "id int, p string, ts long, _hoodie_is_deleted boolean";
        table(ORDERED, PARTIAL_UPDATES, variant)
                .write(rows(columns, "(1,'a',5,false), (2,'a',5,false)"))
                .whereLegacyLeaves("id", "2", "3")
                .unless(variant.equals(VERSION_9))
                .write(rows(columns, "(1,'a',4,true), (3,'a',1,false)"))
                .expect("id", "1", "2", "3");
    }

    @Test
    void generatesUniqueKeysInABulkInsertThatJoinsTasks() {
        bareTable(partition("p"), "hoodie.bulkinsert.sort.mode=PARTITION_SORT;hoodie.bulkinsert.shuffle.parallelism=1")
                .whereLegacyLeaves("_key", "1_0_0", "1_0_0")
                .write(rows("(1,'a',1,'one'), (2,'a',1,'two')").inPartitions(2))
                .expect("_key", "1_0_0", "1_1_0");
    }
}
