package org.apache.hudi.dataframe.parity.sql;

import static org.apache.hudi.dataframe.parity.harness.Batch.rows;
import static org.apache.hudi.dataframe.parity.sql.Sql.filled;
import static org.apache.hudi.dataframe.parity.sql.Sql.merge;
import static org.apache.hudi.dataframe.parity.sql.Sql.ordered;

import org.apache.hudi.dataframe.parity.harness.Parity;
import org.junit.jupiter.api.Test;

/** Ways in which a join could undo or miss a change. */
class MergeGuardsTest {
    @Test
    void aMergeSeesACommitThatTheSessionHasNot() {
        ordered("mor")
                .withoutLegacy()
                .step(table -> {
                    table.sql("SELECT * FROM $table");
                    table.write(rows("id int, ts long, v string, p string", "(1,6,'behind','a')"));
                })
                .sql(merge("(1,7,'ignored','a')", "WHEN MATCHED THEN UPDATE SET ts = s.ts"))
                .expect("id,ts,v", "1,7,behind", "2,5,two", "3,5,three");
    }

    @Test
    void aRowThatNoClauseTakesHidesNoOther() {
        filled("cow", "primaryKey='id'")
                .withoutLegacy()
                .sql(merge(
                        "(1,1,'first','a'), (1,1,'taken','a'), (1,1,'skip','a')",
                        "WHEN MATCHED AND s.v <> 'skip' THEN UPDATE SET *"))
                .expect("id,v", "1,taken", "2,two", "3,three");
    }

    @Test
    void aConditionMayNamePartOfThePartition() {
        Parity.bareTable()
                .withoutLegacy()
                .sql(
                        "CREATE TABLE $table (id int, y int, m int) USING hudi PARTITIONED BY (y, m) LOCATION '$path' TBLPROPERTIES (primaryKey='id')",
                        "INSERT INTO $table VALUES (1, 2020, 1), (1, 2021, 1)")
                .sql(
                        "MERGE INTO $table t USING (SELECT 1 id, 2020 y) s ON t.id = s.id AND t.y = s.y WHEN MATCHED THEN DELETE")
                .expect("id,y", "1,2021");
    }
}
