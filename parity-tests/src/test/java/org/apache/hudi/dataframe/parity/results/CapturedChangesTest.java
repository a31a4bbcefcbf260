package org.apache.hudi.dataframe.parity.results;

import static org.apache.hudi.dataframe.parity.harness.Batch.rows;
import static org.apache.hudi.dataframe.parity.harness.Options.BUCKET;
import static org.apache.hudi.dataframe.parity.harness.Options.DELETE;
import static org.apache.hudi.dataframe.parity.harness.Options.INSERT;
import static org.apache.hudi.dataframe.parity.harness.Options.MOR;
import static org.apache.hudi.dataframe.parity.harness.Options.ORDERED;
import static org.apache.hudi.dataframe.parity.harness.Options.READ;
import static org.apache.hudi.dataframe.parity.results.UserTable.LEAN;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.apache.hudi.common.table.timeline.HoodieInstant;
import org.apache.hudi.dataframe.parity.harness.Variants;
import org.apache.hudi.dataframe.parity.harness.Wide;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Test;

/** Hudi's change capture query gives the changes that were made, also those that Hudi's handles cannot make or record. */
class CapturedChangesTest {
    private static final String MODE = "hoodie.table.cdc.enabled=true;hoodie.table.cdc.supplemental.logging.mode=";
    private static final String KEYS = MODE + "OP_KEY_ONLY;";
    private static final String BEFORE = MODE + "DATA_BEFORE;";
    private static final String BOTH = MODE + "DATA_BEFORE_AFTER;";

    @Variants({BOTH, KEYS, BEFORE, BOTH + MOR, KEYS + MOR, BOTH + BUCKET + "hoodie.bucket.index.num.buckets=1"})
    void anInsertThatFillsUpASmallFile(String variant) {
        UserTable table = new UserTable(LEAN, INSERT, variant)
                .write(rows("(1,'a',5,'stored')"))
                .write(rows("(2,'a',5,'two'), (3,'a',5,'three')"));

        assertThat(table.summary().figure("filesCreated")).isZero();
        assertThat(lastChanges(table, "v")).containsExactlyInAnyOrder("i,null,two", "i,null,three");
    }

    @Variants({BOTH, BOTH + MOR, KEYS, BEFORE})
    void anUpdateThatLowersTheOrderingValue(String variant) {
        UserTable table = new UserTable(LEAN, ORDERED, variant)
                .write(rows("(1,'a',5,'stored'), (2,'a',5,'stored')"))
                .write(rows("(2,'a',6,'newer')"))
                .register()
                .sql("update $table set ts = 4 where id = 1")
                .expectByPages()
                .expect("id,ts", "1,4", "2,6");

        assertThat(lastChanges(table, "ts")).containsExactly("u,5,4");
    }

    @Wide
    @Variants({BOTH, BOTH + MOR, BEFORE})
    void aDeleteOfOneCopyOfAKey(String variant) {
        UserTable table = new UserTable(LEAN, ORDERED, variant)
                .write(rows("(1,'a',5,'first'), (1,'a',5,'second'), (1,'a',5,'third')"), INSERT)
                .register()
                .sql("delete from $table where v = 'second'")
                .expect("v", "first", "third");

        assertThat(lastChanges(table, "v")).containsExactly("d,second,null");
    }

    @Wide
    @Test
    void anUpsertOfEveryCopyOfAKey() {
        UserTable table = new UserTable(LEAN, ORDERED, BOTH)
                .write(rows("(1,'a',5,'first'), (1,'a',5,'second'), (1,'a',9,'newer')"), INSERT)
                .write(rows("(1,'a',6,'new')"));

        assertThat(lastChanges(table, "v")).containsExactlyInAnyOrder("u,first,new", "u,second,new");
    }

    @Wide
    @Test
    void aDeletedKeyThatReturnsWithALowerOrderingValue() {
        UserTable table = new UserTable(LEAN, ORDERED, BOTH, MOR)
                .write(rows("(1,'a',50,'deleted'), (2,'a',50,'stored')"))
                .write(rows("(2,'a',60,'logged')"))
                .write(rows("(1,'a',0,'')"), DELETE)
                .write(rows("(1,'a',10,'again')"))
                .expect("id,v", "1,again", "2,logged");

        assertThat(lastChanges(table, "v")).containsExactly("i,null,again");
    }

    @Wide
    @Variants({BOTH, BEFORE, KEYS, BOTH + MOR})
    void aPromotionChangesOnlyTheRowsOfItsBatch(String variant) {
        UserTable table = new UserTable(LEAN, variant)
                .write(rows("id int, p string, n int", "(1,'a',1), (2,'a',2), (3,'b',3)"))
                .write(rows("id int, p string, n string", "(1,'a','text')"))
                .expect("id,n", "1,text", "2,2", "3,3");

        assertThat(lastChanges(table, "n")).containsExactly("u,1,text");
    }

    /** Each change of the last commit: its operation, and the column's value before and after. */
    private static List<String> lastChanges(UserTable table, String column) {
        HoodieInstant previous =
                table.metaClient().getCommitsTimeline().nthFromLastInstant(1).get();
        Dataset<Row> changes = table.read(
                "hoodie.datasource.query.type=incremental;hoodie.datasource.query.incremental.format=cdc",
                READ + "begin.instanttime=" + previous.getCompletionTime());
        return UserTable.text(
                changes.selectExpr(
                        "op",
                        "get_json_object(before, '$." + column + "') was",
                        "get_json_object(after, '$." + column + "') now"),
                "op,was,now");
    }
}
