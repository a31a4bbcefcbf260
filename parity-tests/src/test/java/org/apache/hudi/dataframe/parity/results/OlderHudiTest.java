package org.apache.hudi.dataframe.parity.results;

import static org.apache.hudi.dataframe.parity.harness.Batch.rows;
import static org.apache.hudi.dataframe.parity.harness.Options.DELETE;
import static org.apache.hudi.dataframe.parity.harness.Options.INSERT;
import static org.apache.hudi.dataframe.parity.harness.Options.MOR;
import static org.apache.hudi.dataframe.parity.harness.Options.NO_PADDING;
import static org.apache.hudi.dataframe.parity.harness.Options.ORDERED;
import static org.apache.hudi.dataframe.parity.harness.Options.RECORD_INDEX;
import static org.apache.hudi.dataframe.parity.harness.Options.VERSION_6;
import static org.apache.hudi.dataframe.parity.harness.Options.WRITE;
import static org.apache.hudi.dataframe.parity.harness.Options.partition;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.apache.avro.Schema;
import org.apache.hudi.dataframe.parity.harness.Release;
import org.apache.hudi.dataframe.reasons.Refusal;
import org.apache.hudi.dataframe.rehearsal.Writer;
import org.apache.hudi.dataframe.shim.Schemas;
import org.apache.spark.sql.SaveMode;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Right results that Hudi 1.2 gives by itself, and that the jar has to see to on Hudi 1.1. */
@Tag("every-pair")
class OlderHudiTest {
    @Test
    void aKeyThatALogHasDeletedIsNewAgain() {
        new UserTable(ORDERED, MOR, RECORD_INDEX, VERSION_6, NO_PADDING)
                .write(rows("(1,'a',5,'old'), (2,'a',5,'old')"))
                .write(rows("(2,'a',6,'logged')"))
                .write(rows("(1,'a',5,'old')"), DELETE)
                .write(rows("(1,'a',7,'new'), (2,'a',7,'known')"), INSERT, "hoodie.datasource.insert.dup.policy=drop")
                .expect("id,v", "1,new", "2,logged");
    }

    @Test
    void theSessionsFlagOutranksTheTablesInAStatement() {
        String flag = WRITE + "dataframe.path.enable";
        UserTable table = SqlFixture.tableOf("cow", "v string", "(1, 'old', 'a')", "'" + flag + "'='false'");
        table.spark().conf().unset(flag);
        table.spark().conf().set("spark." + flag, "true");
        for (String statement :
                List.of("insert into $table values (2, 'old', 'a')", "update $table set v = 'new' where id = 1")) {
            assertThat(Writer.lastSummary(table.sql(statement).spark(), table.path()))
                    .as(statement)
                    .isPresent();
        }
        table.expect("id,v", "1,new", "2,old");
    }

    @Test
    void aStatementLeavesTheColumnsOfANestedPartitionFieldAlone() {
        UserTable table = byNestedField("v").sql("update $table set n = 2").expect("n,v,info", "2,own,(north)");
        assertThat(Schemas.latest(table.metaClient()).orElseThrow().getFields())
                .extracting(Schema.Field::name)
                .containsExactly("id", "n", "v", "info");

        UserTable withNamesake = byNestedField("region");
        if (Release.HUDI_1_1) {
            SqlFixture.refused(
                    withNamesake,
                    "update $table set n = 2",
                    Refusal.BAD_PARTITION_FIELD,
                    "column region",
                    "info.region");
        } else {
            withNamesake.sql("update $table set n = 2").expect("n,region,info", "2,own,(north)");
        }
    }

    /** Hudi's SQL cannot create such a table, but a catalog can come to hold one. */
    private static UserTable byNestedField(String column) {
        String columns = "id int, n int, " + column + " string, info struct<region:string>";
        UserTable table = new UserTable(partition("info.region"))
                .sql("create table $table (" + columns
                        + ") using hudi location '$path' tblproperties (primaryKey = 'id')");
        table.writer(rows(columns, "(1, 1, 'own', named_struct('region', 'north'))")
                        .toDataFrame(table.spark()))
                .mode(SaveMode.Overwrite)
                .save();
        return table.sql("refresh table $table");
    }
}
