package org.apache.hudi.dataframe.parity.results;

import static org.apache.hudi.dataframe.parity.results.SqlFixture.refused;
import static org.apache.hudi.dataframe.parity.results.SqlFixture.tableOf;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.apache.hudi.dataframe.parity.harness.Options;
import org.apache.hudi.dataframe.parity.harness.Variants;
import org.apache.hudi.dataframe.parity.harness.Wide;
import org.apache.hudi.dataframe.reasons.Refusal;

/** Tables and sources of {@code MERGE INTO} that the model test does not make. */
@Wide
class MergeEdgesTest {
    private static final String MERGE = "MERGE INTO $table t USING ";

    @Variants({"cow", "mor"})
    void withoutAnOrderingFieldEveryVersionOfAKeyMeetsTheClauses(String type) {
        tableOf(type, "v string", "(1,'one','a')")
                .sql(
                        MERGE
                                + "(VALUES (1,'new','a'), (1,'skip','a'), (2,'new','a'), (2,'skip','a') AS r(id, v, p)) s ON t.id = s.id"
                                + " WHEN MATCHED AND s.v <> 'skip' THEN UPDATE SET * WHEN NOT MATCHED AND s.v <> 'skip' THEN INSERT *")
                .expect("id,v", "1,new", "2,new");
    }

    @Variants({"cow", "mor"})
    void columnsThatTakeNoNull(String type) {
        UserTable table = new UserTable(Options.ORDERED, type.equals("mor") ? Options.MOR : Options.COW);
        SqlFixture.upsert(
                table,
                "SELECT int(id) id, 5L ts, 'stored' v, named_struct('lo', 1, 'hi', 2) s, 'a' p FROM range(1, 5)");
        table.register()
                .sql(MERGE + "(SELECT 1 id) s ON t.id = s.id WHEN MATCHED THEN DELETE")
                .sql(
                        MERGE
                                + "(SELECT 2 id) s ON t.id = s.id WHEN MATCHED THEN UPDATE SET t.s.lo = 7, p = 'b' WHEN NOT MATCHED BY SOURCE AND t.id = 3 THEN DELETE")
                .sql("UPDATE $table SET p = 'c', ts = 1 WHERE id = 4")
                .expect("id,ts,p", "2,5,b", "4,1,c")
                .expectWhere("s.lo = 7 AND s.hi = 2", "id", "2");
    }

    @Variants({"cow", "mor"})
    void aSourceWithAWiderKeyHasNoVersions(String type) {
        UserTable table = tableOf(type, "ts int, v string", "(1,5,'one','a')", "orderingFields='ts'");
        String merge = MERGE
                + "(VALUES %s AS r(id, ts, v, p)) s ON t.id = s.id WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *";
        assertThatThrownBy(() -> table.sql(merge.formatted("(1L,7,'last','a'), (1L,6,'older','a')")))
                .hasMessageContaining(Refusal.AMBIGUOUS_MATCH.tag());
        table.sql(merge.formatted("(1L,7,'last','a'), (2L,1,'new','a')")).expect("id,v", "1,last", "2,new");
    }

    @Variants({"cow", "mor"})
    void anAssignedDeleteMarkerDeletes(String type) {
        tableOf(
                        type,
                        "ts int, _hoodie_is_deleted boolean",
                        "(1,5,false,'a'), (2,5,false,'a'), (3,5,false,'a'), (4,5,false,'a'), (5,5,false,'a')",
                        "orderingFields='ts'")
                .sql(MERGE
                        + "(VALUES (1,6,true,'b'), (2,4,true,'a'), (5,6,false,'a'), (9,6,true,'a') AS r(id, ts, _hoodie_is_deleted, p)) s ON t.id = s.id"
                        + " WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *"
                        + " WHEN NOT MATCHED BY SOURCE AND t.id = 3 THEN UPDATE SET _hoodie_is_deleted = true, ts = 1")
                .sql("UPDATE $table SET p = 'b', ts = 1, _hoodie_is_deleted = true WHERE id = 4")
                .expect("id,ts,p", "2,5,a", "5,6,a");
    }

    @Variants({"cow", "mor"})
    void keysAndPartitionsOfSeveralColumns(String type) {
        UserTable table = new UserTable()
                .sql(
                        "CREATE TABLE $table (id int, part string, ts int, seq int, day date, n int) USING hudi PARTITIONED BY (day, n)"
                                + " LOCATION '$path' TBLPROPERTIES (type='" + type
                                + "', primaryKey='id,part', orderingFields='seq')")
                .sql(
                        "INSERT INTO $table VALUES (1,'x',5,5,date'2024-01-01',-1), (1,null,5,5,date'2024-01-01',1), (1,'x',5,5,date'2024-01-02',1), (2,'y',5,5,date'2024-01-01',1)");
        refused(
                table,
                "UPDATE $table SET day = date'2024-01-01', n = -1 WHERE part = 'x'",
                Refusal.DUPLICATE_KEY,
                "id:1,part:x");
        table.sql(MERGE
                        + "(VALUES (1,'x',5,6,date'2024-01-01',2), (1,null,5,4,date'2024-01-01',2), (3,'z',1,1,date'2024-01-01',2) AS r(id, part, ts, seq, day, n)) s"
                        + " ON t.id = s.id AND t.part = s.part AND t.day = s.day WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *"
                        + " WHEN NOT MATCHED BY SOURCE AND t.id = 2 THEN UPDATE SET n = null")
                .expect(
                        "id,part,seq,day,n",
                        "1,x,6,2024-01-01,2",
                        "1,null,5,2024-01-01,1",
                        "1,x,5,2024-01-02,1",
                        "2,y,5,2024-01-01,null",
                        "3,z,1,2024-01-01,2");
    }
}
