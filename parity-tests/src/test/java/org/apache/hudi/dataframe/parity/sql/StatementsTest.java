package org.apache.hudi.dataframe.parity.sql;

import static org.apache.hudi.dataframe.parity.sql.Sql.COLUMNS;
import static org.apache.hudi.dataframe.parity.sql.Sql.createTable;
import static org.apache.hudi.dataframe.parity.sql.Sql.filled;
import static org.apache.hudi.dataframe.parity.sql.Sql.merge;
import static org.apache.hudi.dataframe.parity.sql.Sql.ordered;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.hudi.common.model.WriteOperationType;
import org.apache.hudi.dataframe.parity.harness.Options;
import org.apache.hudi.dataframe.parity.harness.Parity;
import org.apache.hudi.dataframe.parity.harness.Release;
import org.apache.hudi.dataframe.parity.harness.Table;
import org.apache.hudi.dataframe.parity.harness.Variants;
import org.apache.hudi.dataframe.parity.harness.Wide;
import org.apache.hudi.dataframe.reasons.Fallback;
import org.apache.hudi.dataframe.reasons.Handover;
import org.apache.hudi.dataframe.reasons.Refusal;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SaveMode;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** {@code INSERT}, {@code UPDATE}, {@code DELETE}, the statements that create a table, and {@code EXPLAIN}. */
class StatementsTest {
    private static final String AS_SELECT =
            "CREATE TABLE $table USING hudi PARTITIONED BY (p) LOCATION '$path' TBLPROPERTIES"
                    + " (type='%s', primaryKey='id') AS SELECT * FROM VALUES (1,'one','a'), (1,'again','a'), (2,'two','b') AS s(id, v, p)";
    private static final String AS_INSERT = "hoodie.spark.sql.insert.into.operation=insert;";

    @Tag("every-pair")
    @Variants(
            value = {"cow", "mor"},
            always = 2)
    void insertUpdateAndDelete(String type) {
        ordered(type)
                .sql("UPDATE $table SET v = concat(v, '!'), ts = ts + 1 WHERE id <> 2")
                .expect(COLUMNS, "1,a,6,one!", "2,a,5,two", "3,b,6,three!")
                .sql("DELETE FROM $table WHERE v = 'one!'")
                .expect(COLUMNS, "2,a,5,two", "3,b,6,three!");
    }

    @Variants({"cow", "mor"})
    void overwrites(String type) {
        ordered(type)
                .sql("INSERT OVERWRITE $table PARTITION (p='a') VALUES (4,1,'static')")
                .expect("id,p", "3,b", "4,a")
                .with("hoodie.datasource.overwrite.mode=dynamic")
                .sql("INSERT OVERWRITE $table VALUES (5,1,'dynamic','b')")
                .expect("id,p", "4,a", "5,b")
                .with("hoodie.datasource.overwrite.mode=static")
                .sql("INSERT OVERWRITE $table VALUES (6,1,'whole','c')")
                .expect("id,p", "6,c");
    }

    @Wide
    @Variants({"cow", "mor"})
    void lateUpdatesEmptyChangesAndUnoptimizedWrites(String type) {
        ordered(type, Options.METADATA)
                .sql("UPDATE $table SET v = 'nobody' WHERE id = 9")
                .sql("DELETE FROM $table WHERE id = 9")
                .whereLegacyLeaves("id,v", "1,one", "2,two", "3,three")
                .sql("UPDATE $table SET v = 'late', ts = 4 WHERE id = 1")
                .with("hoodie.spark.sql.optimized.writes.enable=false")
                .sql("UPDATE $table SET v = 'lower', ts = 3 WHERE id = 2")
                .sql("DELETE FROM $table WHERE id = 3")
                .expect("id,v", "1,late", "2,lower");
    }

    @Wide
    @Variants({"cow", "mor"})
    void tableWithoutAKey(String type) {
        filled(type, "", "hoodie.insert.shuffle.parallelism=1")
                .sql("UPDATE $table SET v = 'new' WHERE id = 1")
                .sql("DELETE FROM $table WHERE id = 3")
                .expect("id,v", "1,new", "2,two");
    }

    @Wide
    @Variants({"cow", "mor"})
    void requiredNestedAndNarrowColumnsKeepTheirSchema(String type) {
        // The incremental query of Hudi 1.2.1 fails on a timestamp's folder, whoever has written it.
        String partitions = Release.HUDI_1_2_1 ? "" : " PARTITIONED BY (at)";
        Parity.bareTable()
                .sql(
                        "CREATE TABLE $table (id int not null, n smallint, d decimal(10,2), c varchar(5), s struct<a:int not null,b:array<string>>,"
                                + " m map<string,struct<x:int>>, at timestamp) USING hudi" + partitions
                                + " LOCATION '$path' TBLPROPERTIES (type='"
                                + type + "', primaryKey='id')",
                        "INSERT INTO $table VALUES (1, 2, 3.5, 'c', struct(1, array('x')), map('k', struct(1)), timestamp'2024-01-02 03:04:05')")
                .sql("UPDATE $table SET s = named_struct('a', 2, 'b', array('y')), d = d + 1")
                .sql("MERGE INTO $table t USING (SELECT id, 2 n, 4.5 d, 'c' c, named_struct('a', 2, 'b', array('y')) s,"
                        + " map('k', named_struct('x', 1)) m, timestamp'2024-01-02 03:04:05' at FROM VALUES (1), (2) AS x(id)) s ON t.id = s.id"
                        + " WHEN MATCHED AND s.n = 2 THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *")
                .expect("id,d,s", "1,4.50,(2,[y])", "2,4.50,(2,[y])");
    }

    @Variants({"cow", "mor"})
    void createAsSelectThenTheDataFrameCallsThatNameATable(String type) {
        // Without schema on read, Hudi shows Spark a table that refuses writeTo.
        Parity.bareTable(AS_INSERT, "hoodie.schema.on.read.enable=true")
                .sql(AS_SELECT.formatted(type))
                .step(table -> inSession(table, 3, rows -> rows.write().insertInto(table.name())))
                .step(table ->
                        inSession(table, 4, rows -> rows.writeTo(table.name()).append()))
                .expect("id", "1", "1", "2", "3", "4");
    }

    @Variants({"mor", "cow"})
    void saveAsTableIsNativeWithoutAnOperation(String type) {
        Parity.Step save = table -> table.spark()
                .sql("SELECT * FROM VALUES (1,'one','a'), (1,'again','a') AS s(id, v, p)")
                .write()
                .format("hudi")
                .options(table.options())
                .option("primaryKey", "id")
                .option("type", type)
                .partitionBy("p")
                .mode(SaveMode.Append)
                .saveAsTable(table.name());
        Parity.bareTable().step(save).step(save).expectCounts("id,v", "1,again=2 1,one=2");
    }

    @Variants({"cow|", "mor|", "cow|hoodie.bulkinsert.sort.mode=GLOBAL_SORT", "mor|" + Options.BUCKET})
    void createAsSelectIsABulkInsert(String variant) {
        String[] values = variant.split("\\|", -1);
        Parity.bareTable(values[1])
                .sql("CREATE TABLE $table USING hudi PARTITIONED BY (day, n) LOCATION '$path' TBLPROPERTIES (type='"
                        + values[0] + "', primaryKey='at,d')"
                        + " AS SELECT timestamp_micros(1700000000123456 + id * 1000) at, 1.50 d, array(id, null) l, id = 1 _hoodie_is_deleted,"
                        + " date'2024-01-02' day, nullif(id, 0) n FROM range(2)")
                .check(state -> assertThat(state.lastCommit().operation()).isEqualTo(WriteOperationType.BULK_INSERT))
                .expect("l,n", "[0,null],null", "[1,null],1");
    }

    @Test
    void failedCreateLeavesNothing() {
        Table table = Parity.bareTable().candidate();
        SparkSession.setActiveSession(table.spark());
        assertThatThrownBy(() ->
                        table.sql(AS_SELECT.formatted("cow").replace("SELECT *", "SELECT nullif(id, 2) id, v, p")))
                .hasStackTraceContaining(Refusal.BAD_KEY.tag())
                .hasStackTraceContaining("Field: \"id\"");
        assertThat(table.directory()).doesNotExist();
        assertThat(table.spark().catalog().tableExists(table.name())).isFalse();
    }

    @Test
    void flagComesFromTablePropertiesUnlessTheSessionSaysOtherwise() {
        Parity parity = Parity.bareTable(Sql.ENABLE, Sql.FALLBACK).withoutLegacy();
        parity.sql(
                        createTable("cow", "primaryKey='id', " + Sql.ENABLE + "='true'"),
                        "INSERT INTO $table VALUES (1,5,'one','a')")
                .with(Sql.ENABLE + "=false")
                .byLegacy()
                .sql("INSERT INTO $table VALUES (2,5,'two','a')")
                .step(table -> assertThat(
                                table.sql("EXPLAIN DELETE FROM $table").get(0).getString(0))
                        .contains("DeleteHoodieTableCommand")
                        .doesNotContain("DataFrame"))
                .expectCount(2);
    }

    @Test
    void explainTellsTheWayAndWritesNothing() {
        Parity parity = ordered("cow").withoutLegacy();
        List<String> before = parity.state().actions();
        String create =
                AS_SELECT.formatted("cow").replace("$table", "$table_new").replace("$path", "$path_new");
        parity.step(table -> {
            for (String statement : List.of(
                    "INSERT INTO $table VALUES (4,5,'four','a')",
                    "UPDATE $table SET v = raise_error('ran')",
                    "DELETE FROM $table",
                    merge("(1,6,'new','a')", "WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *"),
                    "MERGE INTO $table t USING (SELECT int(id) id, id ts, string(raise_error('ran')) v, 'a' p FROM range(3)) s"
                            + " ON t.id = s.id WHEN MATCHED AND t.v = s.v THEN DELETE",
                    create)) {
                assertThat(explain(table, statement))
                        .as(statement)
                        .contains("== Hudi DataFrame Path ==\nNative:", "HoodieInput");
            }
            assertThat(Path.of(table.path() + "_new")).doesNotExist();
            assertThat(explain(table, merge("(1,6,'new','a')", "WHEN MATCHED THEN UPDATE SET v = 'x', v = 'y'")))
                    .contains("Refused: ", "v more than once", Refusal.BAD_ASSIGNMENT.tag());
            String inMemory = create.replace("primaryKey='id'", "primaryKey='id', hoodie.index.type='INMEMORY'");
            assertThat(explain(table, inMemory))
                    .contains("Left to Hudi: ", "hoodie.index.type=INMEMORY", Handover.STAYS_BULK_INSERT.tag());
        });
        parity.with("hoodie.index.type=INMEMORY")
                .step(table -> assertThat(explain(table, "DELETE FROM $table"))
                        .contains("Not native: " + Fallback.INDEX_TYPE.of("hoodie.index.type=INMEMORY")));
        assertThat(parity.state().actions()).isEqualTo(before);
    }

    @Test
    void unsupportedStatementFallsBack() {
        ordered("cow")
                .with("hoodie.write.merge.handle.class=org.apache.hudi.io.HoodieSortedMergeHandle")
                .fallingBackOn(Fallback.MERGE_HANDLE_CLASS, "hoodie.write.merge.handle.class")
                .sql("UPDATE $table SET v = 'new' WHERE id = 1")
                .expect("v", "new", "two", "three");
    }

    private static String explain(Table table, String statement) {
        return table.sql("EXPLAIN " + statement).get(0).getString(0);
    }

    private interface Write {
        void of(Dataset<Row> rows) throws Exception;
    }

    /** Hudi takes the options of these calls from the session alone. */
    private static void inSession(Table table, int id, Write write) throws Exception {
        Map<String, String> settings = table.options("path;hoodie.table.name;");
        settings.forEach(table.spark().conf()::set);
        try {
            write.of(table.spark().sql("SELECT " + id + " id, 'more' v, 'a' p"));
        } finally {
            settings.keySet().forEach(table.spark().conf()::unset);
        }
    }
}
