package org.apache.hudi.dataframe.parity;

import static org.apache.hudi.dataframe.parity.harness.Batch.rows;
import static org.apache.hudi.dataframe.parity.harness.Options.BUCKET;
import static org.apache.hudi.dataframe.parity.harness.Options.DELETE;
import static org.apache.hudi.dataframe.parity.harness.Options.GLOBAL_BLOOM;
import static org.apache.hudi.dataframe.parity.harness.Options.GLOBAL_SIMPLE;
import static org.apache.hudi.dataframe.parity.harness.Options.MOR;
import static org.apache.hudi.dataframe.parity.harness.Options.ORDERED;
import static org.apache.hudi.dataframe.parity.harness.Options.PARTIAL_UPDATES;
import static org.apache.hudi.dataframe.parity.harness.Options.RECORD_INDEX;
import static org.apache.hudi.dataframe.parity.harness.Options.ROWS_MOVE;
import static org.apache.hudi.dataframe.parity.harness.Options.SPARK_RECORDS;
import static org.apache.hudi.dataframe.parity.harness.Options.VERSION_6;
import static org.apache.hudi.dataframe.parity.harness.Options.VERSION_8;
import static org.apache.hudi.dataframe.parity.harness.Parity.table;

import java.util.stream.IntStream;
import org.apache.hudi.dataframe.parity.harness.Batch;
import org.apache.hudi.dataframe.parity.harness.Difference.Kind;
import org.apache.hudi.dataframe.parity.harness.Variants;
import org.apache.hudi.dataframe.parity.harness.Wide;
import org.apache.hudi.dataframe.parity.results.Summary;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.Tag;

/** The harness compares Hudi's change capture query over each step, with its rows from before and after. */
class ChangeCaptureTest {
    private static final String MODE = "hoodie.table.cdc.enabled=true;hoodie.table.cdc.supplemental.logging.mode=";
    private static final String KEYS = MODE + "OP_KEY_ONLY;";
    private static final String BEFORE = MODE + "DATA_BEFORE;";
    private static final String BOTH = MODE + "DATA_BEFORE_AFTER;";
    private static final String STORED = "(1,'a',5,'stored'), (2,'a',5,'stored'), (3,'b',5,'stored')";

    @Variants({BOTH, KEYS, BEFORE, BOTH + MOR, BOTH + VERSION_6, BEFORE + VERSION_8 + BUCKET, BOTH + SPARK_RECORDS})
    void recordsInsertsUpdatesAndDeletesOfEveryShape(String variant) {
        String columns =
                "id int, p string, ts long, d decimal(20,3), s struct<day:date,n:decimal(5,2)>, l array<struct<x:int,y:string>>,"
                        + " m map<string,double>, at timestamp, _hoodie_is_deleted boolean";
        String stored = "5,-1.5,('2024-01-02',1.25),array((1,'é')),map('k',0.5),'2024-01-02 03:04:05.678901',false)";
        String empty = "null,null,null,null,null,";
        table(ORDERED, variant)
                .write(rows(
                        columns,
                        "(1,'a'," + stored + ", (2,'a',5," + empty + "false), (3,'a'," + stored + ", (4,'a'," + stored))
                .write(rows(
                        columns,
                        "(1,'a',6," + empty + "false), (2,'a'," + stored + ", (3,'a',6," + empty + "true), (4,'a',4,"
                                + empty + "false)," + " (5,'a'," + stored + ", (6,'b'," + stored + ", (7,'a',1," + empty
                                + "true)"))
                .check(Summary::byPages)
                .expectCounts(Kind.CHANGE_CAPTURE, "op", "d=1 i=2 u=2");
    }

    @Tag("every-pair")
    @Variants({BOTH, KEYS, BEFORE + VERSION_8, BOTH + MOR})
    void recordsTheRowThatAPartialUpdateLeaves(String variant) {
        String columns = "id int, p string, ts long, x string, y string";
        table(ORDERED, PARTIAL_UPDATES, variant)
                .write(rows(columns, "(1,'a',5,'x1','y1'), (2,'a',5,'x1',null), (3,'a',5,'x1','y1')"))
                .write(rows(columns, "(1,'a',6,null,'y2'), (2,'a',4,'late','filled')"))
                .check(Summary::byPages)
                .expect("id,x,y", "1,x1,y2", "2,x1,filled", "3,x1,y1")
                .expectCounts(Kind.CHANGE_CAPTURE, "op", "u=2");
    }

    @Wide
    @Variants({BOTH, KEYS, BEFORE, BOTH + MOR, KEYS + MOR, BEFORE + MOR})
    void recordsDeletesAlsoOfAWholeFile(String variant) {
        table(ORDERED, variant)
                .write(rows(STORED))
                .write(rows("(1,'a',9,''), (3,'b',9,'')"), DELETE)
                .expectCounts(Kind.CHANGE_CAPTURE, "op", "d=2")
                .write(rows("(3,'b',9,'again')"))
                .expectCounts(Kind.CHANGE_CAPTURE, "op", "i=1");
    }

    @Variants({BOTH + GLOBAL_SIMPLE, KEYS + RECORD_INDEX, BEFORE + GLOBAL_BLOOM, BOTH + MOR + GLOBAL_SIMPLE})
    void recordsAMoveAsADeleteAndAnInsert(String variant) {
        table(ORDERED, ROWS_MOVE, variant)
                .write(rows(STORED))
                .write(rows("(1,'b',6,'moved')"))
                .check(Summary::byPages)
                .expectCounts(Kind.CHANGE_CAPTURE, "op", "d=1 i=1");
    }

    @Wide
    @Variants({BOTH, KEYS, BEFORE})
    void recordsStatements(String variant) {
        table(ORDERED, variant)
                .write(rows(STORED).select("id", "ts", "v", "p"))
                .sql("create table $table using hudi location '$path'", "update $table set v = 'set' where id = 1")
                .check(Summary::byPages)
                .expectCounts(Kind.CHANGE_CAPTURE, "op", "u=1")
                .sql("delete from $table where id = 2")
                .expectCounts(Kind.CHANGE_CAPTURE, "op", "d=1")
                .sql(
                        "merge into $table t using (select id, 6L ts, 'merged' v, 'a' p from values (1), (4) x(id)) s on t.id = s.id"
                                + " when matched then update set * when not matched then insert *")
                .expectCounts(Kind.CHANGE_CAPTURE, "op", "i=1 u=1");
    }

    @Wide
    @Variants({BOTH, BEFORE, KEYS})
    void recordsMoreChangesThanABlockHolds(String variant) {
        Batch batch = Batch.of(
                StructType.fromDDL(Batch.DEFAULT_COLUMNS),
                IntStream.range(0, 600).mapToObj(id -> new Object[] {id, "a", 1L, "old" + id}));
        table(
                        ORDERED,
                        variant,
                        "hoodie.logfile.data.block.max.size=4000;hoodie.logfile.max.size=8000;hoodie.parquet.page.size=500;hoodie.parquet.block.size=10000")
                .write(batch.where(row -> row.getInt(0) < 500))
                .write(batch.where(row -> row.getInt(0) % 2 == 0).set("v", "new"))
                .expectCounts(Kind.CHANGE_CAPTURE, "op", "i=50 u=250");
    }

    @Wide
    @Variants({BOTH, BEFORE, KEYS})
    void recordsAChangeThatAddsAColumn(String variant) {
        table(ORDERED, variant)
                .write(rows(STORED))
                .write(rows("(1,'a',6,'new')").add("extra int", 7))
                .expectCounts(Kind.CHANGE_CAPTURE, "op", "u=1");
    }
}
