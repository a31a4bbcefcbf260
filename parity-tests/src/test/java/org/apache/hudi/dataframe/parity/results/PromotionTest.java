package org.apache.hudi.dataframe.parity.results;

import static org.apache.hudi.dataframe.parity.harness.Batch.rows;
import static org.apache.hudi.dataframe.parity.harness.Options.BUCKET;
import static org.apache.hudi.dataframe.parity.harness.Options.BULK_INSERT;
import static org.apache.hudi.dataframe.parity.harness.Options.COW;
import static org.apache.hudi.dataframe.parity.harness.Options.INSERT;
import static org.apache.hudi.dataframe.parity.harness.Options.INSERT_OVERWRITE;
import static org.apache.hudi.dataframe.parity.harness.Options.MOR;
import static org.apache.hudi.dataframe.parity.harness.Options.ORDERED;
import static org.apache.hudi.dataframe.parity.harness.Options.RECORD_INDEX;
import static org.apache.hudi.dataframe.parity.harness.Options.SPARK_RECORDS;
import static org.apache.hudi.dataframe.parity.harness.Options.VERSION_6;
import static org.apache.hudi.dataframe.parity.harness.Options.VERSION_8;
import static org.apache.hudi.dataframe.parity.harness.Options.WRITE;
import static org.apache.hudi.dataframe.parity.results.UserTable.LEAN;
import static org.apache.hudi.dataframe.parity.results.UserTable.LEGACY;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.apache.hudi.dataframe.parity.harness.Batch;
import org.apache.hudi.dataframe.parity.harness.Options;
import org.apache.hudi.dataframe.parity.harness.Variants;
import org.apache.hudi.dataframe.parity.harness.Wide;
import org.apache.hudi.dataframe.reasons.Refusal;
import org.junit.jupiter.api.Test;

/** No stored value changes when a write gives its column another type. */
class PromotionTest {
    private static final String BEFORE = "id int, p string, ts int, d decimal(10,2), n int, s struct<f:float>";
    private static final String AFTER = "id int, p string, ts long, d decimal(11,3), n string, s struct<f:double>";

    @Variants(
            always = 2,
            value = {
                COW,
                MOR,
                MOR + VERSION_6,
                MOR + VERSION_8 + BUCKET,
                COW + RECORD_INDEX,
                MOR + "hoodie.schema.on.read.enable=true;"
            })
    void everyFileKeepsItsValuesWhoeverWritesNext(String variant) {
        new UserTable(ORDERED, variant)
                .write(rows(
                        BEFORE, "(1,'a',1,1.23,9,named_struct('f',1.1)), (2,'b',1,0,0,null), (3,'b',1,7.89,10,null)"))
                .write(rows(BEFORE, "(2,'b',2,4.56,9,null)"))
                .write(rows(AFTER, "(4,'a',3,0.001,'x',named_struct('f',0.5))"))
                .write(
                        rows(AFTER, "(5,'b',3,0.002,'y',named_struct('f',0.5))"),
                        LEGACY,
                        "hoodie.compact.inline.max.delta.commits=1")
                .expect(
                        "id,d,n,s",
                        "1,1.230,9,(1.1)",
                        "2,4.560,9,null",
                        "3,7.890,10,null",
                        "4,0.001,x,(0.5)",
                        "5,0.002,y,(0.5)")
                .expectWhere("n = '9' and d > 1", "id", "1", "2");
    }

    /** Each plain column is named after its two types. */
    @Variants({COW, MOR, COW + "hoodie.parquet.dictionary.enabled=false;" + SPARK_RECORDS})
    void everyPromotionOfAColumnOrOfAValueInsideOne(String variant) {
        String before =
                "id int, p string, il int, if int, id_ int, `is` int, lf long, ld long, ls long, fd float, fs float, ds double, "
                        + " l array<int>, m map<string,float>, s array<struct<n:long,t:string>>";
        String after =
                "id int, p string, il long, if float, id_ double, `is` string, lf float, ld double, ls string, fd double, fs string, ds string, "
                        + " l array<string>, m map<string,double>, s array<struct<n:double,t:string>>";
        String nulls = ",null".repeat(13) + ")";
        new UserTable(LEAN, variant)
                .write(rows(
                        before,
                        "(1,'a',-1,2,3,-4,5,6,7,1.1,2.2,3.3,array(1,2),map('k',1.1,'n',null),array((1,'t'),(null,'u'))), (2,'a'"
                                + nulls))
                .write(rows(after, "(3,'b'" + nulls))
                .expectByPages()
                .expect(
                        "id,il,if,id_,is,lf,ld,ls,fd,fs,ds,l,m,s",
                        "1,-1,2.0,3.0,-4,5.0,6.0,7,1.1,2.2,3.3,[1,2],{k:1.1,n:null},[(1.0,t),(null,u)]",
                        "2" + ",null".repeat(13),
                        "3" + ",null".repeat(13));
    }

    @Wide
    @Variants({COW, MOR})
    void thePromotionsThatNeedSchemaOnRead(String type) {
        String options = "hoodie.schema.on.read.enable=true;" + WRITE + "reconcile.schema=true";
        new UserTable(LEAN, type, options)
                .write(rows("id int, p string, i int, f double", "(1,'a',1,2.5)"))
                .write(rows("id int, p string, i decimal(12,2), f decimal(12,2)", "(2,'b',0.25,0.25)"))
                .expectByPages()
                .expect("i,f", "1.00,2.50", "0.25,0.25");
    }

    /** The stored type, the new one, and a value that would change. */
    @Wide
    @Variants({
        "array<int>|array<float>|array(1,16777217)",
        "struct<n:long>|struct<n:double>|struct(9007199254740993)",
        "map<string,long>|map<string,float>|map('k',16777217)"
    })
    void aValueThatWouldChangeIsRefusedWhereverItLies(String variant) {
        String[] values = variant.split("\\|", -1);
        UserTable table =
                new UserTable(LEAN).write(rows("id int, p string, c " + values[0], "(1,'a'," + values[2] + ")"));

        assertThatThrownBy(() -> table.write(rows("id int, p string, c " + values[1], "(2,'b',null)")))
                .hasStackTraceContaining(Refusal.BAD_VALUE.tag());
        table.expect("id", "1");
    }

    @Variants({INSERT_OVERWRITE, INSERT, BULK_INSERT, BULK_INSERT + MOR + "hoodie.bulkinsert.sort.mode=GLOBAL_SORT"})
    void otherOperationsConvertTheFilesThatTheyLeave(String operation) {
        new UserTable()
                .write(rows("id int, p string, d decimal(10,2)", "(1,'a',1.23)"))
                .write(rows("id int, p string, d decimal(11,3)", "(2,'b',0.001)"), operation)
                .write(rows("id int, p string, d decimal(11,3)", "(3,'a',0.002)"), LEGACY)
                .expect("id,d", "1,1.230", "2,0.001", "3,0.002");
    }

    @Test
    void aFileFromBeforeLegacysPromotionKeepsItsValues() {
        new UserTable()
                .write(rows("id int, p string, d decimal(10,2)", "(1,'a',1.23)"))
                .write(rows("id int, p string, d decimal(11,3)", "(2,'b',0.001)"), LEGACY)
                .write(rows("id int, p string, d decimal(11,3)", "(3,'a',0.002)"))
                .expect("id,d", "1,1.230", "2,0.001", "3,0.002");
    }

    @Test
    void aPromotionThatWouldChangeAValueOrAKeyIsRefused() {
        UserTable table = new UserTable().write(rows("id int, p string, n long", "(1,'a',9007199254740993)"));
        assertThatThrownBy(() -> table.write(rows("id int, p string, n double", "(2,'b',0.5)")))
                .hasStackTraceContaining(Refusal.BAD_VALUE.tag())
                .hasStackTraceContaining("value '9007199254740993' to column 'n' of type double");
        assertThatThrownBy(() -> table.write(rows("id double, p string, n long", "(1,'a',1)")))
                .hasMessageContainingAll(Refusal.TYPE_CHANGE.tag(), "column 'id' from int to double");
        assertThatThrownBy(() -> table.write(rows("id int, p string, n double", "(2,'b',0.5)"), BULK_INSERT))
                .hasStackTraceContaining(Refusal.BAD_VALUE.tag());
        assertThatThrownBy(() -> table.write(
                        rows("id int, p string, n double", "(2,'b',0.5)"), BULK_INSERT, "hoodie.index.type=INMEMORY"))
                .hasMessageContainingAll(Refusal.TYPE_CHANGE.tag(), "column 'n' from bigint to double");
        table.expect("id,n", "1,9007199254740993");
    }

    @Wide
    @Test
    void aTableWhoseFilesCannotBeConvertedRefusesThePromotion() {
        UserTable table = new UserTable(
                        MOR, "hoodie.table.cdc.enabled=true;hoodie.table.cdc.supplemental.logging.mode=OP_KEY_ONLY")
                .write(rows("id int, p string, d decimal(10,2)", "(1,'a',1.23)"));
        assertThatThrownBy(() -> table.write(rows("id int, p string, d decimal(11,3)", "(2,'a',0.001)")))
                .hasStackTraceContaining(Refusal.TYPE_CHANGE.tag())
                .hasStackTraceContaining("column 'd' from decimal(10,2) to decimal(11,3)");
        table.expect("id,d", "1,1.23");
    }

    @Test
    void aRecordIndexThatHudiDerivesFromBaseFilesKeepsAMovedKey() {
        UserTable table = new UserTable(Options.MOR, Options.VERSION_6, Options.RECORD_INDEX, Options.ROWS_MOVE);
        String before = "id int, p string, d decimal(10,2)";
        Batch promoted = Batch.rows("id int, p string, d decimal(11,3)", "(3,'c',3)");
        table.write(Batch.rows(before, "(1,'a',1), (2,'a',2)")).write(Batch.rows(before, "(1,'b',1)"));

        assertThatThrownBy(() -> table.write(promoted)).hasStackTraceContaining(Refusal.COMPACTION_NEEDED.tag());
        table.write(Batch.rows(before, "(2,'a',2)"), "hoodie.compact.inline.max.delta.commits=1")
                .write(promoted)
                .expect("id,p,d", "1,b,1.000", "2,a,2.000", "3,c,3.000");
    }
}
