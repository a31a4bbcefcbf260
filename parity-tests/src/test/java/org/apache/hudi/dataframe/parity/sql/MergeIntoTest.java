package org.apache.hudi.dataframe.parity.sql;

import static org.apache.hudi.dataframe.parity.sql.Sql.COLUMNS;
import static org.apache.hudi.dataframe.parity.sql.Sql.filled;
import static org.apache.hudi.dataframe.parity.sql.Sql.merge;
import static org.apache.hudi.dataframe.parity.sql.Sql.ordered;
import static org.apache.hudi.dataframe.parity.sql.Sql.source;
import static org.assertj.core.api.Assertions.assertThat;

import org.apache.hudi.dataframe.parity.harness.Options;
import org.apache.hudi.dataframe.parity.harness.Parity;
import org.apache.hudi.dataframe.parity.harness.Release;
import org.apache.hudi.dataframe.parity.harness.Variants;
import org.apache.hudi.dataframe.parity.harness.Wide;
import org.apache.hudi.dataframe.parity.results.Summary;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.util.LongAccumulator;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class MergeIntoTest {
    private static final String UPSERT = "WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *";
    private static final String NEWER =
            "WHEN MATCHED AND s.ts >= t.ts THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *";
    private static final String CHANGES =
            "WHEN MATCHED AND s.v = 'gone' THEN DELETE WHEN MATCHED AND s.v <> 'gone' THEN UPDATE SET *"
                    + " WHEN NOT MATCHED AND s.v <> 'gone' THEN INSERT *";
    private static final String WHOLE_ROWS = "hoodie.spark.sql.merge.into.partial.updates=false;";

    @Variants(
            value = {"cow", "mor"},
            always = 2)
    void starsThenDeletesUpdatesAndInsertsTogether(String type) {
        ordered(type)
                .sql(merge("(1,7,'latest','a'), (1,6,'older','a'), (2,4,'late','a'), (4,1,'four','b')", UPSERT))
                .expect(COLUMNS, "1,a,7,latest", "2,a,5,two", "3,b,5,three", "4,b,1,four")
                .sql(merge(
                        "(1,8,'gone','a'), (2,9,'new','a'), (2,8,'gone','a'), (5,1,'five','c'), (6,1,'gone','c')",
                        CHANGES))
                .expect(COLUMNS, "2,a,9,new", "3,b,5,three", "4,b,1,four", "5,c,1,five");
    }

    @Tag("every-pair")
    @Test
    void clausesReadTheTargetAndAssignSomeColumns() {
        ordered("cow")
                .sql(merge(
                        "(1,6,'x','a'), (2,6,'y','a'), (4,1,'x','a'), (5,1,'y','a'), (6,1,'z','a')",
                        "WHEN MATCHED AND t.v = 'one' THEN UPDATE SET v = concat(t.v, s.v), ts = s.ts"
                                + " WHEN MATCHED AND s.v = 'y' THEN UPDATE SET ts = s.ts + t.ts"
                                + " WHEN NOT MATCHED AND s.v = 'x' THEN INSERT (id, ts, p) VALUES (s.id, s.ts, s.p)"
                                + " WHEN NOT MATCHED AND s.v < 'z' THEN INSERT *"))
                .expect(COLUMNS, "1,a,6,onex", "2,a,11,two", "3,b,5,three", "4,a,1,null", "5,a,1,y");
    }

    @Variants({"cow", "mor"})
    void firstClauseThatHoldsWins(String type) {
        ordered(type)
                .whereLegacyLeaves("id,v", "1,gone", "2,new", "3,three")
                .sql(merge(
                        "(1,6,'gone','a'), (2,6,'new','a')",
                        "WHEN MATCHED AND s.v = 'gone' THEN DELETE WHEN MATCHED THEN UPDATE SET *"))
                .expect("id,v", "2,new", "3,three");
    }

    @Wide
    @Test
    void comparisonOfOrderingValuesFailsOnANull() {
        ordered("cow")
                .sql("INSERT INTO $table VALUES (4,null,'unordered','b')")
                .sql(merge("(1,5,'tie','a'), (2,4,'late','a'), (4,9,'new','b'), (5,1,'five','b')", NEWER))
                .expect("id,v", "1,tie", "2,two", "3,three", "4,unordered", "5,five");
    }

    @Variants({"cow", "mor"})
    void tableWithoutAKey(String type) {
        filled(type, "", WHOLE_ROWS)
                .withoutLegacy()
                .sql("MERGE INTO $table t USING " + source("(1,6,'gone','a'), (2,6,'new','a'), (4,1,'four','b')")
                        + " ON t.id = s.id AND t.ts < s.ts " + CHANGES)
                .expect(COLUMNS, "2,a,6,new", "3,b,5,three", "4,b,1,four");
    }

    @Wide
    @Variants({"cow", "mor"})
    void tableWithoutAKeyAgainstLegacy(String type) {
        filled(type, "", WHOLE_ROWS)
                .sql(merge("(1,6,'gone','a'), (2,6,'new','a')", CHANGES))
                .expect(COLUMNS, "2,a,6,new", "3,b,5,three");
    }

    /** Hudi takes the target's columns for the source's here, and writes nulls or an unreadable log. */
    @Test
    void sourceMayReadTheTarget() {
        ordered("cow")
                .withoutLegacy()
                .sql(
                        "MERGE INTO $table t USING (SELECT id + 1 AS id, ts, v, p FROM $table) s ON t.id = s.id"
                                + " WHEN MATCHED AND t.v <> s.v THEN UPDATE SET v = concat(t.v, s.v), ts = s.ts WHEN NOT MATCHED THEN INSERT *")
                .expect(COLUMNS, "1,a,5,one", "2,a,5,twoone", "3,b,5,threetwo", "4,b,5,three");
    }

    @Test
    void sourceIsEvaluatedOnce() {
        ordered("cow")
                .withoutLegacy()
                .step(table -> {
                    LongAccumulator calls = table.spark().sparkContext().longAccumulator();
                    UDF1<Long, Integer> counted = id -> {
                        calls.add(1);
                        return id.intValue();
                    };
                    table.spark()
                            .range(1, 5)
                            .select(functions
                                    .udf(counted, DataTypes.IntegerType)
                                    .asNondeterministic()
                                    .apply(functions.col("id"))
                                    .as("id"))
                            .selectExpr("id", "6L ts", "'new' v", "'a' p")
                            .createOrReplaceTempView("counted");
                    table.sql(
                            "MERGE INTO $table t USING counted s ON t.id = s.id WHEN MATCHED AND t.v = 'one' THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *");
                    assertThat(calls.value()).isEqualTo(4);
                })
                .expect("id,p,v", "1,a,new", "2,a,two", "3,b,three", "4,a,new");
    }

    @Wide
    @Variants({"cow", "mor"})
    void lateDeleteAndTheRowsThatFollowIt(String type) {
        Parity parity = ordered(type);
        if (type.equals("mor")) {
            parity.whereLegacyLeaves("id,v", "1,one", "3,three");
        }
        parity.sql(merge("(1,4,'gone','a'), (2,9,'gone','a')", CHANGES))
                .sql(merge("(2,7,'back','a')", UPSERT))
                .expect("id,v", "2,back", "3,three");
    }

    @Wide
    @Variants({
        "cow " + Options.GLOBAL_SIMPLE + Options.ROWS_MOVE,
        "mor " + Options.RECORD_INDEX + Options.ROWS_MOVE,
        "cow " + Options.RECORD_INDEX + Options.ROWS_STAY,
        "mor " + Options.BUCKET,
        "cow " + Options.BLOOM + Options.METADATA,
        "cow " + Options.VERSION_6
    })
    void indexesAndVersions(String variant) {
        Parity parity = ordered(variant.substring(0, 3), variant.substring(4));
        boolean global = variant.contains(Options.ROWS_MOVE) || variant.contains(Options.ROWS_STAY);
        String on = global ? "" : "AND t.p = s.p ";
        if (variant.contains(Options.ROWS_MOVE)) {
            parity.whereLegacyLeaves("id,ts", "1,1", "2,6", "3,5");
        }
        parity.sql(merge("(1,6,'moved','b'), (2,6,'new','a')", on + UPSERT))
                .sql(merge("(2,7,'gone','a'), (3,7,'moved','c'), (4,1,'four','a')", on + CHANGES))
                .expectMatches(2, "v = 'moved'")
                .expectMatches(0, "id = 2");
    }

    @Wide
    @Variants({"cow", "mor"})
    void tableWithoutAnOrderingField(String type) {
        filled(type, "primaryKey='id'")
                .sql(merge("(1,1,'new','a'), (4,1,'four','a')", UPSERT))
                .check(Summary::byPages)
                .sql(merge("(1,1,'gone','a'), (2,1,'new','a'), (5,1,'five','a')", CHANGES))
                .check(Summary::byPages)
                .sql(merge("(6,1,'six','c')", "WHEN NOT MATCHED THEN INSERT *"))
                .expect("id,v", "2,new", "3,three", "4,four", "5,five", "6,six")
                .whereLegacyLeaves("id,v", "2,new", "2,again", "3,three", "4,four", "5,five", "6,six")
                .sql(merge("(2,1,'again','a')", "WHEN NOT MATCHED THEN INSERT *"))
                .sql(merge("(3,1,'','b')", "WHEN MATCHED THEN DELETE"))
                .expect("id,v", "2,new", "4,four", "5,five", "6,six");
    }

    @Wide
    @Test
    void commitTimeOrderingWithAnOrderingField() {
        filled("cow", "primaryKey='id', orderingFields='ts', hoodie.record.merge.mode='COMMIT_TIME_ORDERING'")
                .sql(merge("(1,3,'higher','a'), (1,2,'last','a')", UPSERT))
                .expect("id,v", "1,higher", "2,two", "3,three");
    }

    /** Hudi cannot read back the partial log block that it writes for the first statement. */
    @Wide
    @Test
    void partialAssignmentOnMergeOnRead() {
        ordered("mor")
                .withoutLegacy()
                .sql(merge("(1,6,'ignored','a'), (2,4,'late','a')", "WHEN MATCHED THEN UPDATE SET ts = s.ts"))
                .expect(COLUMNS, "1,a,6,one", "2,a,5,two", "3,b,5,three")
                .sql(merge("(1,6,'tie','a'), (2,4,'late','a'), (4,1,'four','a')", NEWER))
                .expect("id,v", "1,tie", "2,two", "3,three", "4,four");
    }

    @Wide
    @Variants({"cow", "mor"})
    void sourceWithoutThePartitionColumnMatchesByKey(String type) {
        Parity tables = ordered(type);
        (Release.HUDI_1_2_1
                        ? tables.whereLegacyThrows(Exception.class, "Failed to resolve partition fields")
                        : tables.whereLegacyLeaves("id,v", "1,one", "2,two", "3,three"))
                .sql(
                        "MERGE INTO $table t USING (SELECT 3 id, 6L ts, 'new' v) s ON t.id = s.id WHEN MATCHED THEN UPDATE SET v = s.v, ts = s.ts")
                .expect(COLUMNS, "1,a,5,one", "2,a,5,two", "3,b,6,new");
    }

    @Wide
    @Test
    void nullAndUnusualPartitionValuesMatchTheirRows() {
        ordered("cow")
                .sql("INSERT INTO $table VALUES (4,5,'four',null), (5,5,'five','x y')")
                .sql(merge("(4,6,'new',null), (5,6,'new','x y')", CHANGES))
                .expectCounts("v", "new=2 one=1 three=1 two=1");
    }

    @Wide
    @Test
    void eachCopyOfAKeyGetsItsOwnValues() {
        ordered("cow", Options.NO_PADDING)
                .sql("INSERT INTO $table VALUES (1,5,'copy','a')")
                .sql(merge("(1,6,'!','a')", "WHEN MATCHED THEN UPDATE SET v = concat(t.v, s.v), ts = s.ts"))
                .expect("v", "one!", "copy!", "two", "three");
    }

    @Wide
    @Test
    void otherTermsAndSeveralWriters() {
        ordered("cow")
                .sql(merge("(1,6,'one','a')", "AND t.v = s.v " + UPSERT))
                .with(Options.OPTIMISTIC)
                .sql(merge("(2,6,'gone','a')", CHANGES))
                .expect("id,ts", "1,6", "3,5");
    }
}
