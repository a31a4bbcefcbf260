package org.apache.hudi.dataframe.parity.results;

import static org.apache.hudi.dataframe.parity.results.SqlFixture.refused;
import static org.apache.hudi.dataframe.parity.results.SqlFixture.tableOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.apache.hudi.dataframe.parity.harness.Options;
import org.apache.hudi.dataframe.parity.harness.Variants;
import org.apache.hudi.dataframe.parity.harness.Wide;
import org.apache.hudi.dataframe.reasons.Refusal;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A statement that assigns a partition column takes the row there. */
class MovedRowsTest {
    private static final String ROWS = "(1,5,'one','a'), (2,5,'two','a'), (2,5,'other','b'), (3,5,'three','b')";

    @Tag("every-pair")
    @Variants({"cow", "mor"})
    void anUpdateMovesRows(String type) {
        UserTable table = tableOf(type, "ts int, v string", ROWS, "orderingFields='ts'");
        refused(table, "UPDATE $table SET p = 'b' WHERE id = 2", Refusal.DUPLICATE_KEY, "key 2", "'p=b'");
        Row counts = table.spark()
                .sql("UPDATE " + table.name() + " SET p = if(p = 'a', 'b', 'a'), ts = 1 WHERE id < 3")
                .head();
        assertThat(counts.mkString(",")).isEqualTo("3,3,0,0");
        table.expect("id,ts,v,p", "1,1,one,b", "2,1,two,b", "2,1,other,a", "3,5,three,b")
                .sql("UPDATE $table SET p = if(id = 1, 'a', p), ts = 0 WHERE p = 'b'")
                .expect(
                        "id,ts,v,_hoodie_partition_path",
                        "1,0,one,p=a",
                        "2,0,two,p=b",
                        "2,1,other,p=a",
                        "3,0,three,p=b");
    }

    @Wide
    @Variants({"cow RECORD_INDEX", "mor RECORD_INDEX", "mor GLOBAL_SIMPLE", "cow SIMPLE", "mor SIMPLE", "mor BUCKET"})
    void theIndexesFollow(String variant) {
        String index = variant.substring(4);
        UserTable table = tableOf(
                variant.substring(0, 3),
                "ts int, v string",
                "(1,5,'one','a'), (2,5,'two','a'), (3,5,'three','b')",
                "orderingFields='ts'",
                "hoodie.index.type='" + index + "'",
                "hoodie.metadata.record.index.enable='true'");
        String merge = "MERGE INTO $table t USING (VALUES %s AS s(id, ts, v, p)) s ON t.id = s.id"
                + " WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *";
        table.sql("UPDATE $table SET p = 'b' WHERE id = 1")
                .sql(merge.formatted("(3,6,'moved','c')"))
                .expectWhere("id = 1", "v,_hoodie_partition_path", "one,p=b")
                .expectWhere("id = 3", "v,_hoodie_partition_path", "moved,p=c")
                .sql("UPDATE $table SET p = 'a', ts = 1 WHERE id = 1")
                .sql(merge.formatted("(1,2,'back','a'), (3,7,'found','c')"))
                .expect("id,v,p", "1,back,a", "2,two,a", "3,found,c");
    }

    @Wide
    @Variants({"cow", "mor"})
    void aTableWithoutAKey(String type) {
        new UserTable()
                .sql(
                        "CREATE TABLE $table (id int, p string) USING hudi PARTITIONED BY (p) LOCATION '$path' TBLPROPERTIES (type='"
                                + type + "')")
                .sql("INSERT INTO $table VALUES (1,'a'), (1,'a'), (2,'b')")
                .sql("UPDATE $table SET p = 'b' WHERE id = 1")
                .expect("id,p", "1,b", "1,b", "2,b")
                .sql("MERGE INTO $table t USING (VALUES (2,'c'), (3,'c') AS s(id, p)) s ON t.id = s.id"
                        + " WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *")
                .expectWhere("p = 'c'", "id", "2", "3")
                .expect("id", "1", "1", "2", "3");
    }

    @Wide
    @Variants({"SIMPLE", "BUCKET"})
    void aRowMovesToWhereANewerMarkerHasDeletedItsKey(String index) {
        UserTable table = tableOf(
                "mor",
                "ts int, _hoodie_is_deleted boolean",
                "(1,5,false,'a'), (1,5,false,'b')",
                "orderingFields='ts'",
                "hoodie.index.type='" + index + "'");
        table.sql("SET hoodie.spark.sql.insert.into.operation=upsert")
                .sql("INSERT INTO $table VALUES (1,9,true,'b')")
                .sql("UPDATE $table SET p = 'b'")
                .expect("id,ts,p", "1,5,b");
    }

    @Wide
    @Test
    void whatCannotMoveIsRefused() {
        UserTable bare = tableOf("cow", "ts int, v string", ROWS, "hoodie.populate.meta.fields='false'");
        refused(bare, "UPDATE $table SET p = 'c'", Refusal.PARTITION_MOVE, "hoodie.populate.meta.fields=false");
        UserTable table = tableOf("cow", "ts int, v string", ROWS);
        refused(table, "UPDATE $table SET p = 'x/../y' WHERE id = 1", Refusal.UNREADABLE_PARTITION, "x/../y");
        assertThatThrownBy(() -> table.sql("UPDATE $table SET p = 'c', id = 9"))
                .hasMessageContaining("record key field");
        table.sql("SET " + Options.WRITE + "dataframe.path.enable=false");
        assertThatThrownBy(() -> table.sql("UPDATE $table SET p = 'c'")).hasMessageContaining("partition field");
    }
}
