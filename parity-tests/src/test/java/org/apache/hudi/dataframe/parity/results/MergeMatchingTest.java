package org.apache.hudi.dataframe.parity.results;

import static org.apache.hudi.dataframe.parity.results.SqlFixture.refused;
import static org.apache.hudi.dataframe.parity.results.SqlFixture.tableOf;
import static org.apache.hudi.dataframe.parity.results.SqlFixture.upsert;

import org.apache.hudi.dataframe.parity.harness.Batch;
import org.apache.hudi.dataframe.parity.harness.Options;
import org.apache.hudi.dataframe.parity.harness.Variants;
import org.apache.hudi.dataframe.parity.harness.Wide;
import org.apache.hudi.dataframe.reasons.Fallback;
import org.apache.hudi.dataframe.reasons.Refusal;
import org.junit.jupiter.api.Test;

/** A {@code MERGE INTO} matches the rows that its {@code ON} says, or is refused. */
class MergeMatchingTest {
    private static final String UPSERT = " WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *";
    private static final String ROWS = "(1,'one','a'), (2,'two','a'), (3,'three','b')";

    @Variants({"cow", "mor"})
    void aRowOfAnotherPartitionIsMatched(String type) {
        UserTable table = tableOf(type, "v string", ROWS);

        table.sql(merge(
                        "(1,'new','b'), (2,'gone','c'), (4,'four','c')",
                        " WHEN MATCHED AND s.v = 'gone' THEN DELETE WHEN MATCHED THEN UPDATE SET v = s.v"
                                + " WHEN NOT MATCHED THEN INSERT *"))
                .expect("id,v,p", "1,new,a", "3,three,b", "4,four,c")
                .sql(merge("(1,'second','b')", " AND t.p = s.p" + UPSERT))
                .expect("id,v,p", "1,new,a", "1,second,b", "3,three,b", "4,four,c")
                .sql(merge("(3,'moved','a'), (5,'five','a')", UPSERT))
                .expectWhere("p = 'a'", "id,v", "1,new", "3,moved", "5,five");
        refused(table, merge("(1,'both','c')", UPSERT), Refusal.DUPLICATE_KEY, "key 1");
    }

    @Variants({"cow", "mor"})
    void everyCopyOfAKeyChanges(String type) {
        tableOf(type, "v string", "(1,'one','a'), (1,'copy','a'), (1,'third','a'), (2,'two','a'), (2,'copy','a')")
                .sql(merge("(1,'copy','a')", " WHEN MATCHED AND t.v = s.v THEN DELETE"))
                .expect("id,v", "1,one", "1,third", "2,two", "2,copy")
                .sql(merge("(1,'star','a')", UPSERT))
                .expect("id,v", "1,star", "1,star", "2,two", "2,copy")
                .sql(merge("(2,'gone','a')", " WHEN MATCHED THEN DELETE"))
                .expect("id,v", "1,star", "1,star");
    }

    @Variants({"cow", "mor"})
    void withoutAnOrderingFieldTheLastSourceRowOfAKeyWins(String type) {
        String repeated = "(1,'z','a'), (4,'z','a'), (5,'z','c'), (1,'last','a'), (4,'last','a'), (5,'last','c')";
        tableOf(type, "v string", ROWS)
                .sql(merge(repeated, UPSERT))
                .expectByPages()
                .expect("id,v", "1,last", "2,two", "3,three", "4,last", "5,last")
                .sql(merge(
                        "(1,'gone','a'), (2,'set','a'), (6,'z','a'), (1,'back','a'), (2,'gone','a'), (6,'last','a')",
                        " WHEN MATCHED AND s.v = 'gone' THEN DELETE" + UPSERT))
                .expectByPages()
                .expect("id,v", "1,back", "3,three", "4,last", "5,last", "6,last");
    }

    @Wide
    @Variants({"cow", "mor"})
    void theLastSourceRowIsThatOfTheLastTask(String type) {
        tableOf(type, "v string", ROWS)
                .sql(
                        "MERGE INTO $table t USING (SELECT int(id % 2 * 3 + 1) id, string(id) v, 'a' p FROM range(0, 100, 1, 5)) s ON t.id = s.id"
                                + UPSERT)
                .expectByPages()
                .expect("id,v", "1,98", "2,two", "3,three", "4,99")
                .sql(merge("(1,'known','a'), (7,'new','a')", " WHEN NOT MATCHED THEN INSERT *"))
                .expectWhere("id in (1, 7)", "v", "98", "new");
    }

    @Test
    void everyTermAndClauseCounts() {
        UserTable table = tableOf("cow", "v string", ROWS);
        refused(table, merge("(1,'other','a')", " AND t.v = s.v" + UPSERT), Refusal.DUPLICATE_KEY, "key 1");
        refused(
                table,
                merge("(1,'x','a')", " WHEN MATCHED THEN UPDATE SET id = 7"),
                Refusal.IDENTITY_ASSIGNED,
                "change id");
        refused(
                table,
                merge("(7,'x','a'), (7,'y','a')", " WHEN NOT MATCHED THEN INSERT *"),
                Refusal.DUPLICATE_KEY,
                "key 7");
        table.sql(merge("(1,'one','a'), (2,'other','a')", " AND t.v = s.v WHEN MATCHED THEN DELETE"))
                .expect("id", "2", "3");
    }

    @Wide
    @Test
    void anUpdateThatKeepsThePartitionActsOnTheStoredRow() {
        tableOf("cow", "v string", ROWS)
                .sql(merge(
                        "(1,'first','b'), (1,'last','c'), (4,'four','c')",
                        " WHEN MATCHED THEN UPDATE SET v = s.v WHEN NOT MATCHED THEN INSERT *"))
                .expect("id,v,p", "1,last,a", "2,two,a", "3,three,b", "4,four,c");
    }

    @Wide
    @Test
    void aGlobalIndexStillHeedsThePartitionInAJoin() {
        tableOf("cow", "v string", ROWS, "hoodie.index.type='GLOBAL_SIMPLE'")
                .sql(merge("(1,'x','b'), (2,'x','a')", " AND t.p = s.p WHEN MATCHED THEN DELETE"))
                .sql(merge("(1,'first','c'), (1,'moved','b')", UPSERT))
                .expect("id,v,p", "1,moved,b", "3,three,b");
    }

    @Wide
    @Test
    void aTableWithoutAKeyHasNoRuleForSeveralMatches() {
        UserTable table = new UserTable()
                .sql("CREATE TABLE $table (id int, v string, p string) USING hudi PARTITIONED BY (p) LOCATION '$path'")
                .sql("INSERT INTO $table VALUES " + ROWS);
        refused(
                table,
                merge("(1,'first','a'), (1,'last','a')", UPSERT),
                Refusal.AMBIGUOUS_MATCH,
                "several source rows");
        table.sql(merge("(1,'last','a')", UPSERT))
                .expect("id,v", "1,last", "2,two", "3,three")
                .sql("DELETE FROM $table")
                .expect("id");
    }

    @Wide
    @Test
    void aTableWithoutMetaColumns() {
        UserTable table = tableOf("cow", "v string", ROWS, "hoodie.populate.meta.fields='false'");
        refused(table, merge("(1,'moved','b')", UPSERT), Refusal.PARTITION_MOVE, "key 1");
        table.sql(merge("(1,'new','a')", UPSERT))
                .sql("UPDATE $table SET v = 'set' WHERE id = 2")
                .sql("DELETE FROM $table WHERE id = 3")
                .expect("id,v", "1,new", "2,set");
    }

    @Test
    void aJoinWithoutMetaColumnsFallsBack() {
        UserTable table = tableOf("cow", "v string", ROWS, "hoodie.populate.meta.fields='false'");
        refused(
                table,
                merge("(1,'gone','a')", " WHEN MATCHED THEN DELETE"),
                Fallback.MERGE_INTO_META_COLUMNS,
                "hoodie.populate.meta.fields=false");
    }

    @Test
    void aTableWithPartialUpdatesFallsBack() {
        UserTable table = new UserTable(Options.ORDERED, Options.PARTIAL_UPDATES)
                .write(Batch.rows("(1,'a',5,'stored')"))
                .register();
        refused(
                table,
                "MERGE INTO $table t USING (SELECT 1 id, 'a' p, 6L ts, 'new' v) s ON t.id = s.id" + UPSERT,
                Fallback.MERGE_INTO_PAYLOAD,
                "hoodie.table.partial.update.mode");
    }

    @Wide
    @Test
    void legacyGetsTheCurrentTableAndNoTermThatItWouldIgnore() {
        UserTable table = tableOf("cow", "v string", ROWS).sql("SELECT * FROM $table");
        upsert(table, "SELECT 1 id, 'rival' v, 'a' p, nullif('kept', '') extra");
        table.sql("SET " + Options.WRITE + "dataframe.fallback=legacy")
                .sql("SET spark.sql.avro.datetimeRebaseModeInWrite=LEGACY");
        refused(
                table,
                merge("(1,'x','a')", " AND t.v = s.v WHEN MATCHED THEN DELETE"),
                Refusal.UNSUPPORTED_MERGE,
                "in ON",
                Fallback.DATE_REBASE.tag());
        refused(
                table,
                merge("(1,'x','a')", " WHEN NOT MATCHED BY SOURCE THEN DELETE"),
                Refusal.UNSUPPORTED_MERGE,
                "BY SOURCE");
        refused(
                table,
                merge("(1,'x','a')", " WHEN MATCHED THEN UPDATE SET v = (SELECT 'y')"),
                Refusal.UNSUPPORTED_MERGE,
                "subquery");
        refused(
                table,
                merge("(1,'x','a')", UPSERT).replace("t.id = s.id", "t.p = s.p"),
                Refusal.UNSUPPORTED_MERGE,
                "key column id");
        table.sql(merge("(1,'!','a')", " WHEN MATCHED THEN UPDATE SET v = concat(t.v, s.v)"))
                .sql("UPDATE $table SET v = concat(v, '?') WHERE id = 1")
                .expect("id,v,extra", "1,rival!?,kept", "2,two,null", "3,three,null");
    }

    private static String merge(String rows, String rest) {
        return "MERGE INTO $table t USING (SELECT * FROM VALUES " + rows + " AS s(id, v, p)) s ON t.id = s.id" + rest;
    }
}
