package org.apache.hudi.dataframe.parity.results;

import static org.assertj.core.api.Assertions.assertThat;

import org.apache.spark.sql.execution.CommandExecutionMode;
import org.apache.spark.sql.execution.QueryExecution;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Statements in a session that has cached data. */
class CachedDataTest {
    private final UserTable table = new UserTable();

    @AfterEach
    void clearCache() {
        table.spark().catalog().clearCache();
    }

    @Test
    void everyStatementRunsBesideACachedDataFrame() throws Exception {
        table.spark().range(3).cache();
        table.sql("CREATE TABLE $table USING hudi LOCATION '$path' TBLPROPERTIES (primaryKey='id')"
                        + " AS SELECT 1 id, 'one' v")
                .sql("INSERT INTO $table VALUES (2, 'two')")
                .sql("UPDATE $table SET v = 'new' WHERE id = 2")
                .sql("MERGE INTO $table t USING (SELECT 3 id, 'three' v) s ON t.id = s.id"
                        + " WHEN NOT MATCHED THEN INSERT *")
                .sql("DELETE FROM $table WHERE id = 1")
                .expect("id,v", "2,new", "3,three");

        String delete = "DELETE FROM " + table.name();
        assertThat(table.spark().sql("EXPLAIN " + delete).first().getString(0)).contains("Native:");
        QueryExecution planned = table.spark()
                .sessionState()
                .executePlan(table.spark().sessionState().sqlParser().parsePlan(delete), CommandExecutionMode.SKIP());
        assertThat(planned.optimizedPlan().toJSON()).contains("ResultCommand");
        assertThat(planned.executedPlan().toJSON()).contains("ResultCommand");
        assertThat(planned.executedPlan().sameResult(planned.executedPlan())).isTrue();
    }
}
