package org.apache.hudi.dataframe.parity.results;

import static org.apache.hudi.dataframe.parity.harness.Batch.rows;
import static org.apache.hudi.dataframe.parity.harness.Options.BUCKET;
import static org.apache.hudi.dataframe.parity.harness.Options.COW;
import static org.apache.hudi.dataframe.parity.harness.Options.DELETE;
import static org.apache.hudi.dataframe.parity.harness.Options.GLOBAL_SIMPLE;
import static org.apache.hudi.dataframe.parity.harness.Options.INSERT;
import static org.apache.hudi.dataframe.parity.harness.Options.MOR;
import static org.apache.hudi.dataframe.parity.harness.Options.ORDERED;
import static org.apache.hudi.dataframe.parity.harness.Options.PARTIAL_UPDATES;
import static org.apache.hudi.dataframe.parity.harness.Options.RECORD_INDEX;
import static org.apache.hudi.dataframe.parity.harness.Options.ROWS_STAY;
import static org.apache.hudi.dataframe.parity.harness.Options.VERSION_6;
import static org.apache.hudi.dataframe.parity.harness.Options.VERSION_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.apache.hudi.dataframe.parity.harness.Batch;
import org.apache.hudi.dataframe.parity.harness.Options;
import org.apache.hudi.dataframe.parity.harness.Variants;
import org.apache.hudi.dataframe.parity.harness.Wide;
import org.apache.hudi.dataframe.reasons.Refusal;
import org.junit.jupiter.api.Test;

/** Which stored rows a change reaches, where key and ordering value alone do not say. */
class StoredRowsTest {
    private static final String CHANGE_CAPTURE = "hoodie.table.cdc.enabled=true;";
    /** The query works out the rest of such a change from base files alone, so the table is bound to Hudi's handles. */
    private static final String CAPTURE_IN_LOGS = MOR + CHANGE_CAPTURE + "hoodie.table.cdc.supplemental.logging.mode=";

    private static final String COMPACT_NOW = "hoodie.compact.inline.max.delta.commits=1;";
    private static final String ONE_BUCKET = BUCKET + "hoodie.bucket.index.num.buckets=1;";

    @Variants(
            always = 2,
            value = {COW, MOR, MOR + VERSION_6 + ORDERED, COW + ORDERED + BUCKET})
    void aStatementChangesOnlyTheCopyOfAKeyThatItMatched(String variant) {
        new UserTable(variant)
                .write(rows("(1,'a',5,'first'), (1,'a',5,'second'), (1,'a',5,'third'), (2,'a',5,'other')"), INSERT)
                .register()
                .sql("update $table set v = 'changed' where id = 2")
                .sql("delete from $table where v = 'second'")
                .expect("id,v", "1,first", "1,third", "2,changed")
                .sql("update $table set v = 'last' where v = 'third'")
                .expect("id,v", "1,first", "1,last", "2,changed");
    }

    @Variants({
        MOR,
        COW,
        MOR + VERSION_6,
        COW + BUCKET,
        MOR + GLOBAL_SIMPLE + ROWS_STAY,
        COW + "hoodie.combine.before.upsert=false;",
        COW + PARTIAL_UPDATES,
        COW + PARTIAL_UPDATES + VERSION_8
    })
    void anUpsertOrDeleteReachesEveryCopyOfItsKey(String variant) {
        new UserTable(ORDERED, variant)
                .write(
                        rows(
                                "(1,'a',9,'newer'), (1,'a',1,'older'), (1,'a',2,'old'), (2,'a',1,'x'), (2,'a',1,'y'), (3,'a',1,'z')"),
                        INSERT)
                .write(rows("(1,'a',5,'new')"))
                .write(rows("(2,'a',0,'')"), DELETE)
                .expect("id,v", "1,newer", "1,new", "1,new", "3,z");
    }

    @Variants(
            always = 2,
            value = {COW, MOR, MOR + VERSION_6, MOR + VERSION_8 + BUCKET, MOR + RECORD_INDEX})
    void aStatementMayLowerTheOrderingValue(String variant) {
        UserTable table = new UserTable(ORDERED, variant)
                .write(rows("(1,'a',50,'stored'), (2,'a',50,'stored'), (3,'a',50,'stored')"))
                .write(rows("(2,'a',60,'logged')"));
        String untouched = "id = 2";
        var stamps = UserTable.text(table.read().where(untouched), "_step,_hoodie_commit_seqno");
        table.register()
                .sql("update $table set v = 'mended', ts = 20 where id = 1")
                .expect("id,ts,v", "1,20,mended", "2,60,logged", "3,50,stored")
                .expectWhere(untouched, "_step,_hoodie_commit_seqno", stamps.get(0))
                .sql("merge into $table t using (select 3 id, 'a' p, 49L ts) s on t.id = s.id when matched then delete")
                .write(rows("(1,'a',30,'later')"), COMPACT_NOW)
                .expect("id,ts,v", "1,30,later", "2,60,logged")
                .expectWhere("ts < 40", "id", "1");
    }

    @Variants({MOR, COW})
    void aStatementAssignsNullUnderPartialUpdates(String variant) {
        new UserTable(ORDERED, PARTIAL_UPDATES, variant)
                .write(rows("(1,'a',5,'stored')"))
                .register()
                .sql("update $table set v = null")
                .expect("id,v", "1,null");
    }

    @Variants({MOR, MOR + VERSION_8, MOR + ONE_BUCKET})
    void aRecordIndexThatLocatesNoRowsStillKnowsEveryKey(String variant) {
        new UserTable(ORDERED, variant, "hoodie.metadata.record.index.enable=true")
                .write(rows("(1,'a',5,'deleted'), (2,'a',5,'stored'), (3,'a',5,'other')"))
                .write(rows("(1,'a',0,'')"), DELETE)
                .write(rows("(1,'a',6,'again'), (2,'a',9,'logged'), (4,'a',1,'new')"))
                .write(rows(Batch.DEFAULT_COLUMNS + ", _hoodie_is_deleted boolean", "(2,'a',7,'late',true)"))
                .expectWhere("id = 1", "v", "again")
                .expectWhere("id = 2", "v", "logged")
                .expectWhere("id = 4", "v", "new");
    }

    @Wide
    @Test
    void keysFollowTheVersionOfATableThatIsNotUpgraded() {
        new UserTable(
                        Options.WRITE
                                + "keygenerator.class=org.apache.hudi.keygen.ComplexKeyGenerator;hoodie.write.complex.keygen.new.encoding=true;hoodie.write.complex.keygen.validation.enable=false")
                .write(rows("(1,'a',1,'old')"), VERSION_8, UserTable.LEGACY)
                .write(rows("(1,'a',2,'new')"), "hoodie.write.auto.upgrade=false")
                .expect("_hoodie_record_key,v", "1,new");
    }

    @Test
    void aKeyThatAnOverwriteTookToAnotherPartitionIsNewInItsOldOne() {
        new UserTable(Options.PARTITIONED_RECORD_INDEX)
                .write(rows("(1,'a',1,'replaced')"))
                .write(rows("(1,'b',1,'other')"), Options.INSERT_OVERWRITE_TABLE)
                .write(rows("(1,'a',1,'new')"))
                .write(rows("(1,'a',2,'newer')"))
                .expect("p,v", "a,newer", "b,other");
    }

    @Test
    void anInlineCompactionWritesAncientDates() {
        String columns = "id int, p string, day date";
        UserTable table = new UserTable(MOR, VERSION_8, ONE_BUCKET)
                .write(rows(columns, "(1,'a',date'0001-01-01'), (2,'a',date'0001-01-01')"))
                .write(rows(columns, "(2,'a',date'0002-01-01')"), COMPACT_NOW);

        assertThat(UserTable.text(table.read(Options.READ_OPTIMIZED, "datetimeRebaseMode=CORRECTED"), "id,day"))
                .containsExactlyInAnyOrder("1,0001-01-01", "2,0002-01-01");
    }

    @Variants({"OP_KEY_ONLY", "DATA_BEFORE"})
    void whatChangeCaptureCannotRecordIsRefused(String mode) {
        UserTable table = new UserTable(ORDERED, CAPTURE_IN_LOGS + mode)
                .write(rows("(1,'a',5,'first'), (1,'a',5,'second'), (2,'a',5,'other')"), INSERT)
                .register();
        assertThatThrownBy(() -> table.sql("delete from $table where v = 'second'"))
                .hasStackTraceContaining("key 1 ")
                .hasStackTraceContaining(Refusal.KEY_STORED_TWICE.tag());
        assertThatThrownBy(() -> table.sql("update $table set ts = 4 where id = 2"))
                .hasStackTraceContaining("key 2,")
                .hasStackTraceContaining(Refusal.LOWERED_ORDERING_VALUE.tag());
        table.expect("id,ts,v", "1,5,first", "1,5,second", "2,5,other");
    }

    @Variants(
            always = 2,
            value = {MOR, MOR + ONE_BUCKET, MOR + VERSION_6, MOR + RECORD_INDEX, MOR + GLOBAL_SIMPLE + ROWS_STAY})
    void aDeletedRowNeverComesBack(String variant) {
        new UserTable(ORDERED, variant)
                .write(rows("(1,'a',50,'deleted'), (2,'a',50,'kept')"))
                .write(rows("(1,'a',0,'')"), DELETE)
                .write(rows("(1,'a',10,'again')"))
                .expect("id,v", "1,again", "2,kept");
    }

    @Variants({MOR + ORDERED, MOR + ONE_BUCKET, MOR + ORDERED + VERSION_6})
    void aPartialUpdateTakesNothingFromADeletedRow(String variant) {
        new UserTable(PARTIAL_UPDATES, variant)
                .write(rows("(1,'a',5,'deleted'), (2,'a',5,'kept')"))
                .write(rows("(1,'a',0,'')"), DELETE)
                .write(rows("(1,'a',6,null), (2,'a',6,null)"))
                .expect("id,ts,v", "1,6,null", "2,6,kept");
    }

    @Variants({MOR + ORDERED, MOR + ORDERED + ONE_BUCKET, MOR + ORDERED + VERSION_8})
    void aPartialUpdateTakesNothingFromARowThatAMarkerDeleted(String variant) {
        String columns = Batch.DEFAULT_COLUMNS + ", _hoodie_is_deleted boolean";
        new UserTable(PARTIAL_UPDATES, variant)
                .write(rows(columns, "(1,'a',5,'deleted',false), (2,'a',5,'deleted',false), (3,'a',5,'kept',false)"))
                .write(rows(columns, "(1,'a',7,null,true), (2,'a',7,null,true)"))
                .write(rows(columns, "(1,'a',8,null,false), (2,'a',6,null,false), (3,'a',6,null,false)"))
                .expect("id,ts,v", "1,8,null", "3,6,kept");
    }

    @Wide
    @Test
    void aDuplicatePolicySeesAKeyThatAPayloadClassHasOnlyInALog() {
        new UserTable(MOR, ORDERED, ONE_BUCKET, PARTIAL_UPDATES, VERSION_8)
                .write(rows("(1,'a',5,'stored')"))
                .write(rows("(2,'a',5,'logged')"))
                .write(rows("(2,'a',6,'dropped'), (3,'a',6,'new')"), INSERT, "hoodie.datasource.insert.dup.policy=drop")
                .expect("id,v", "1,stored", "2,logged", "3,new");
    }

    @Test
    void aDeletedRowThatChangeCaptureWouldBringBackIsRefused() {
        UserTable table = new UserTable(ORDERED, CAPTURE_IN_LOGS + "DATA_BEFORE")
                .write(rows("(1,'a',50,'deleted'), (2,'a',50,'kept')"))
                .write(rows("(1,'a',0,'')"), DELETE);

        assertThatThrownBy(() -> table.write(rows("(1,'a',10,'again')")))
                .hasStackTraceContaining("key 1 ")
                .hasStackTraceContaining(Refusal.DELETED_ROW_RETURNS.tag());
        table.expect("id,v", "2,kept");
    }

    @Variants({MOR, MOR + VERSION_6, MOR + GLOBAL_SIMPLE + ROWS_STAY})
    void aKeyThatWasDeletedAndInsertedAgainIsStoredOnce(String variant) {
        new UserTable(variant)
                .write(rows("(1,'a',1,'deleted'), (2,'a',1,'deleted'), (3,'a',1,'kept')"))
                .write(rows("(1,'a',0,''), (2,'a',0,'')"), DELETE)
                .write(rows("(1,'a',2,'inserted')"), INSERT)
                .write(
                        rows("(2,'a',2,'inserted'), (3,'a',2,'dropped')"),
                        INSERT,
                        "hoodie.datasource.insert.dup.policy=drop")
                .write(rows("(1,'a',3,'updated')"))
                .expect("id,v", "1,updated", "2,inserted", "3,kept");
    }

    @Test
    void aDuplicatePolicySeesTheKeysInABucketsLog() {
        new UserTable(MOR, ONE_BUCKET, INSERT)
                .write(rows("(1,'a',1,'first')"))
                .write(rows("(2,'a',1,'first')"))
                .write(rows("(2,'a',2,'second'), (3,'a',2,'second')"), "hoodie.datasource.insert.dup.policy=drop")
                .expect("id,v", "1,first", "2,first", "3,second");
    }

    @Variants(
            always = 2,
            value = {COW, MOR, MOR + BUCKET, COW + RECORD_INDEX, COW + BUCKET + CHANGE_CAPTURE, COW + PARTIAL_UPDATES})
    void aDeleteWithTheOrderingValueZeroIsWeighedLikeAnyOther(String variant) {
        String columns = "id int, p string, ts int, _hoodie_is_deleted boolean";
        new UserTable(ORDERED, variant)
                .write(rows(columns, "(1,'a',1,false), (2,'a',0,false), (3,'a',-5,false)"))
                .write(rows(columns, "(3,'a',1,false), (4,'a',1,false), (4,'a',0,true)"))
                .write(rows(columns, "(1,'a',0,true), (2,'a',0,true), (3,'a',0,true)"))
                .expect("id", "1", "3", "4");
    }

    @Variants({COW, MOR})
    void ancientDatesAreReadWithoutASetting(String variant) {
        String columns = "id int, p string, ts long, day date";
        new UserTable(ORDERED, variant)
                .write(rows(columns, "(1,'a',5,'0001-01-01'), (2,'a',5,'1500-01-01')"))
                .write(rows(columns, "(2,'a',6,'1400-01-01')"))
                .expect("id,day", "1,0001-01-01", "2,1400-01-01")
                .register()
                .sql("update $table set ts = 1 where id = 1")
                .expect("id,ts,day", "1,1,0001-01-01", "2,6,1400-01-01");
    }

    @Test
    void aTableIsCreatedFromAListThatHoldsANull() {
        new UserTable()
                .sql("create table $table using hudi location '$path' as select 1 id, array('x', null) a")
                .sql("update $table set id = 2")
                .expect("id,a", "2,[x,null]");
    }
}
