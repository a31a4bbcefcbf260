package org.apache.hudi.dataframe.parity.results;

import static org.apache.hudi.dataframe.parity.results.SqlFixture.refused;
import static org.apache.hudi.dataframe.parity.results.SqlFixture.tableOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.apache.hudi.dataframe.parity.harness.Variants;
import org.apache.hudi.dataframe.parity.harness.Wide;
import org.apache.hudi.dataframe.reasons.Refusal;
import org.junit.jupiter.api.Test;

/** What {@code UPDATE} and {@code MERGE INTO} store for an assigned value. */
class AssignmentsTest {
    @Variants({"cow", "mor"})
    void structFieldsGoByName(String type) {
        String range = "struct<lo:int,hi:bigint>";
        UserTable table = tableOf(
                        type,
                        "s %s, l array<%s>, m map<string,%s>".formatted(range, range, range),
                        "(1,null,null,null,'a')")
                .sql("SET spark.sql.ansi.enabled=true")
                .sql("UPDATE $table SET s = named_struct('HI',8,'lo',4), l = array(named_struct('hi',7,'lo',3)),"
                        + " m = map('k', named_struct('hi',6,'lo',2), 'none', null)");
        expect(table, "1 4 8 3 2 true");

        String merge = "MERGE INTO $table t USING (SELECT id, r s, array(r) l, map('k', r) m, 'a' p FROM"
                + " (SELECT int(id) id, if(id < 3, named_struct('hi', 90, 'lo', int(id)), null) r FROM range(%s))) s"
                + " ON t.id = s.id WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED %s THEN INSERT *";
        expect(table.sql(merge.formatted("1, 2", "")), "1 1 90 1 1 true");
        expect(table.sql(merge.formatted("2, 3", "AND s.id > 0")), "1 1 90 1 1 true", "2 2 90 2 2 true");
        expect(table.sql("UPDATE $table SET s = struct(5, 6) WHERE id = 2"), "1 1 90 1 1 true", "2 5 6 2 2 true");
        refused(
                table,
                "UPDATE $table SET s = named_struct('hi',1,'low',2)",
                Refusal.STRUCT_FIELDS,
                "[hi, low]",
                "[lo, hi]",
                "column s");
        refused(table, "UPDATE $table SET _hoodie_record_key = '9'", Refusal.IDENTITY_ASSIGNED, "_hoodie_record_key");
    }

    @Variants({"cow", "mor"})
    void nestedFieldsAreAssignedAlone(String type) {
        UserTable table = tableOf(
                type,
                "ship struct<city:string,geo:struct<x:int,y:bigint>>, l array<struct<n:int>>",
                "(1,named_struct('city','Lima','geo',named_struct('x',1,'y',2L)),null,'a'), (2,null,null,'a')");
        refused(table, "UPDATE $table SET ship = null, ship.city = 'x'", Refusal.BAD_ASSIGNMENT, "ship more than once");
        refused(table, "UPDATE $table SET l.n = array(1)", Refusal.BAD_ASSIGNMENT, "whole list");
        table.sql("UPDATE $table SET ship.city = 'Quito', ship.geo.y = ship.geo.x")
                .sql(
                        "MERGE INTO $table t USING (SELECT 2 id, named_struct('n', 7) x) s ON t.id = s.id WHEN MATCHED THEN UPDATE SET t.ship.geo.x = s.x.n")
                .expect("id,ship", "1,(Quito,(1,1))", "2,(Quito,(7,null))");
    }

    @Wide
    @Variants({"true", "false"})
    void timesAreReadInTheSessionsZone(String ansi) {
        tableOf("mor", "at timestamp", "(1,null,'a'), (2,null,'a'), (3,timestamp'2024-01-01 00:00:00Z','a')")
                .sql("SET spark.sql.ansi.enabled=" + ansi)
                .sql("SET TIME ZONE 'Asia/Kolkata'")
                .sql("DELETE FROM $table WHERE at = '2024-01-01 05:30:00'")
                .sql("UPDATE $table SET at = '2024-01-01 05:30:00' WHERE id = 1")
                .sql("MERGE INTO $table t USING (SELECT 2 id, '2024-01-01 05:30:00' at) s ON t.id = s.id"
                        + " WHEN MATCHED THEN UPDATE SET at = s.at")
                .expectWhere("at = timestamp'2024-01-01 00:00:00Z'", "id", "1", "2")
                .expect("id", "1", "2");
    }

    @Wide
    @Test
    void aNestedKeyKeepsItsValue() {
        UserTable table = new UserTable()
                .sql("CREATE TABLE $table (s struct<id:int,v:string>, n int) USING hudi LOCATION '$path'"
                        + " TBLPROPERTIES (primaryKey='s.id')")
                .sql("INSERT INTO $table SELECT named_struct('id',1,'v','old'), 0")
                .sql("UPDATE $table SET s = named_struct('v','new','id',s.id)");
        assertThatThrownBy(() -> table.sql("UPDATE $table SET s = named_struct('id',2,'v','moved')"))
                .hasStackTraceContaining(Refusal.IDENTITY_ASSIGNED.tag())
                .hasStackTraceContaining("change s.id");
        table.expect("s", "(1,new)");
    }

    private static void expect(UserTable table, String... rows) {
        assertThat(UserTable.text(
                        table.read()
                                .selectExpr("concat_ws(' ', string(id), string(s.lo), string(s.hi), string(l[0].lo),"
                                        + " string(m['k'].lo), string(m['none'] IS NULL)) text"),
                        "text"))
                .containsExactlyInAnyOrder(rows);
    }
}
