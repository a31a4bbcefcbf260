package org.apache.hudi.dataframe.parity;

import static org.apache.hudi.dataframe.parity.harness.Batch.rows;
import static org.apache.hudi.dataframe.parity.harness.Options.COMMIT_TIME;
import static org.apache.hudi.dataframe.parity.harness.Options.COW;
import static org.apache.hudi.dataframe.parity.harness.Options.DEFAULT_PAYLOAD;
import static org.apache.hudi.dataframe.parity.harness.Options.EVENT_TIME;
import static org.apache.hudi.dataframe.parity.harness.Options.GLOBAL_SIMPLE;
import static org.apache.hudi.dataframe.parity.harness.Options.MOR;
import static org.apache.hudi.dataframe.parity.harness.Options.ORDERED;
import static org.apache.hudi.dataframe.parity.harness.Options.PARTIAL_UPDATES;
import static org.apache.hudi.dataframe.parity.harness.Options.PAYLOAD;
import static org.apache.hudi.dataframe.parity.harness.Options.VERSION_6;
import static org.apache.hudi.dataframe.parity.harness.Options.VERSION_8;
import static org.apache.hudi.dataframe.parity.harness.Options.ordering;
import static org.apache.hudi.dataframe.parity.harness.Parity.table;

import org.apache.hudi.dataframe.parity.harness.Parity;
import org.apache.hudi.dataframe.parity.harness.Variants;
import org.apache.hudi.dataframe.parity.harness.Wide;
import org.apache.hudi.dataframe.parity.results.Summary;
import org.apache.hudi.dataframe.reasons.Fallback;

/** Which version of a row wins, and what marks a delete. */
class MergeModesTest {
    private static final String STORED = "(1,'a',5,'stored'), (2,'a',5,'stored'), (3,'a',5,'stored')";
    private static final String LATE_AND_DUPLICATE = "(1,'a',4,'late'), (2,'a',9,'higher'), (2,'a',6,'later')";
    private static final String OVERWRITING = PAYLOAD + "OverwriteWithLatestAvroPayload;";

    @Variants({COMMIT_TIME, OVERWRITING + MOR, OVERWRITING + VERSION_8, COMMIT_TIME + MOR + VERSION_8})
    void commitTimeLetsALateRowWin(String variant) {
        table(ORDERED, variant)
                .write(rows(STORED))
                .write(rows(LATE_AND_DUPLICATE))
                .expect("id,v", "1,late", "2,later", "3,stored");
    }

    @Variants({
        DEFAULT_PAYLOAD + VERSION_6,
        EVENT_TIME + MOR,
        PAYLOAD + "EventTimeAvroPayload",
        DEFAULT_PAYLOAD + MOR + VERSION_8
    })
    void eventTimeLetsTheHighestValueWin(String variant) {
        table(ORDERED, variant)
                .write(rows(STORED))
                .write(rows(LATE_AND_DUPLICATE))
                .expect("id,v", "1,stored", "2,higher", "3,stored");
    }

    @Variants({MOR, COW, COW + GLOBAL_SIMPLE})
    void deletesByACustomMarker(String variant) {
        Parity table = table(
                ORDERED, variant, DEFAULT_PAYLOAD, "hoodie.payload.delete.field=v;hoodie.payload.delete.marker=D");
        // The late delete meets legacy's fault of giving the stored row a new commit time.
        (variant.contains(GLOBAL_SIMPLE) ? table.comparingValuesOnly() : table)
                .write(rows(STORED + ", (4,'a',5,'D')"))
                .write(rows("(1,'a',6,'D'), (2,'a',4,'D'), (3,'a',6,null), (5,'a',1,'D')"))
                .expect("id,v", "2,stored", "3,null");
    }

    @Wide
    @Variants({"string|'10'|'9'", "timestamp|'1969-12-31'|'2024-01-01'", "double|-1.5|0.5"})
    void ordersByEveryType(String variant) {
        String[] values = variant.split("\\|", -1);
        String columns = "id int, p string, ts " + values[0] + ", v string";
        table(ORDERED)
                .write(rows(columns, "(1,'a',%s,'stored'), (2,'a',%s,'stored')".formatted(values[1], values[2])))
                .write(rows(
                        columns,
                        "(1,'a',%2$s,'high'), (1,'a',%1$s,'low'), (2,'a',%1$s,'low')".formatted(values[1], values[2])))
                .expect("id,v", "1,high", "2,stored");
    }

    @Wide
    @Variants({COW, MOR})
    void ordersByANestedField(String type) {
        String columns = "id int, p string, s struct<ts:long,v:string>";
        table(ordering("s.ts"), type)
                .write(rows(columns, "(1,'a',(5,'stored')), (2,'a',(5,'stored'))"))
                .write(rows(columns, "(1,'a',(6,'new')), (2,'a',(4,'late'))"))
                .expect("id,s", "1,(6,new)", "2,(5,stored)");
    }

    @Variants({MOR, COW})
    void keepsStoredValuesWhereAnUpdateHasDefaults(String type) {
        String columns = "id int, p string, ts long, x string, y string";
        table(ORDERED, type, PAYLOAD + "OverwriteNonDefaultsWithLatestAvroPayload")
                .write(rows(columns, "(1,'a',5,'x1','y1'), (2,'a',5,'x1','y1')"))
                .write(rows(columns, "(1,'a',4,null,'y2'), (2,'a',6,'x2',null)"))
                .check(Summary::byPages)
                .expect("id,x,y", "1,x1,y2", "2,x2,y1");
    }

    @Wide
    @Variants({COW, MOR})
    void aPartialUpdateTakesStoredValuesAlongToANewPartition(String type) {
        String columns = "id int, p string, ts long, x string, y string";
        table(ORDERED, PARTIAL_UPDATES, GLOBAL_SIMPLE, type)
                .fallingBackOn(Fallback.FOLDING_MOVE, "hoodie.index.type=GLOBAL_SIMPLE")
                .write(rows(columns, "(1,'a',1,'x1','y1'), (2,'a',1,'x1','y1')"))
                .write(rows(columns, "(1,'b',2,null,'y2')"))
                .expect("id,_path,x,y", "1,b,x1,y2", "2,a,x1,y1");
    }
}
