package org.apache.hudi.dataframe.parity.results;

import static org.apache.hudi.dataframe.parity.harness.Options.COW;
import static org.apache.hudi.dataframe.parity.harness.Options.MOR;
import static org.apache.hudi.dataframe.parity.harness.Options.ORDERED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.util.List;
import org.apache.hudi.dataframe.parity.harness.Batch;
import org.apache.hudi.dataframe.parity.harness.Release;
import org.apache.hudi.dataframe.reasons.Fallback;
import org.apache.hudi.dataframe.reasons.Refusal;
import org.apache.spark.sql.types.Metadata;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What Spark 4 adds: {@code VARIANT} columns, and ANSI rules by default. */
@Tag("every-pair")
class Spark4Test {
    private static final String FIRST = "{\"a\":[1,\"two\"],\"b\":1.5}";
    private static final String SECOND = "[true,null]";

    @BeforeAll
    static void onSpark4() {
        assumeTrue(Release.SPARK_4);
    }

    @ParameterizedTest
    @ValueSource(strings = {COW, MOR})
    void variantsSurviveTheUpsertOfOtherRows(String type) {
        UserTable table = new UserTable(ORDERED, type);
        upsertVariants(table, "%s", "v");
    }

    @Test
    void aNestedVariantSurvivesThemOnCopyOnWrite() {
        upsertVariants(new UserTable(ORDERED), "named_struct('inner', %s)", "v.inner");
    }

    @ParameterizedTest
    @ValueSource(strings = {"cow", "mor"})
    void statementsReadAndWriteVariants(String type) {
        UserTable table = SqlFixture.tableOf(
                        type,
                        "n int, v variant",
                        "(1, 1, parse_json('" + FIRST
                                + "'), 'a'), (2, 1, parse_json('2'), 'a'), (3, 1, parse_json('3'), 'a')")
                .sql("update $table set n = 2 where variant_get(v, '$.b', 'double') = 1.5")
                .sql("delete from $table where id = 3")
                .sql("merge into $table t using (select col1 id, 5 n, parse_json('" + SECOND
                        + "') v, 'a' p from values (2), (4)) s on t.id = s.id"
                        + " when matched and t.n = 1 then update set v = s.v when not matched then insert *");
        assertThat(json(table, "v")).containsExactly("1," + FIRST, "2," + SECOND, "4," + SECOND);
        table.expect("id,n", "1,2", "2,1", "4,5");
    }

    @Test
    void whatWouldMisreadANestedVariantIsRefused() {
        String row = "(1, 1, named_struct('v', parse_json('" + FIRST + "')), 'a')";
        assertThatThrownBy(() -> SqlFixture.tableOf("mor", "n int, s struct<v: variant>", row))
                .hasMessageContainingAll(Refusal.NESTED_VARIANT.tag(), "column s");

        UserTable table = SqlFixture.tableOf("cow", "n int, s struct<v: variant>", row);
        SqlFixture.refused(table, "update $table set n = 2", Refusal.NESTED_VARIANT, "column s");
        table.sql("insert into $table values (2, 2, null, 'a')").sql("delete from $table where id = 2");
        assertThat(json(table, "s.v")).containsExactly("1," + FIRST);
    }

    @Test
    void aStructThatIsTaggedAsAVariantFallsBack() {
        StructType columns = StructType.fromDDL("id int, p string")
                .add(
                        "v",
                        StructType.fromDDL("metadata binary not null, value binary not null"),
                        true,
                        Metadata.fromJson("{\"hudi_type\": \"VARIANT\"}"));
        assertThatThrownBy(() -> new UserTable().write(Batch.rows(columns, "(1, 'a', null)")))
                .hasMessageContainingAll(Fallback.WRITE_SCHEMA.tag(), "hudi_type=VARIANT");
    }

    @Test
    void anOverflowFailsTheWriteAndLeavesTheTable() {
        UserTable table = SqlFixture.tableOf("cow", "n int", "(1, 2147483647, 'a'), (2, 0, 'a')");
        assertThat(table.spark().conf().get("spark.sql.ansi.enabled")).isEqualTo("true");
        for (String statement : List.of(
                "update $table set n = n + 1",
                "merge into $table t using (select 1 id, 1 n, 'a' p) s on t.id = s.id when matched then update set n = t.n + s.n")) {
            assertThatThrownBy(() -> table.sql(statement)).hasStackTraceContaining("ARITHMETIC_OVERFLOW");
        }
        table.expect("id,n", "1,2147483647", "2,0")
                .sql("set spark.sql.ansi.enabled=false")
                .sql("update $table set n = n + 1")
                .expect("id,n", "1,-2147483648", "2,1");
    }

    private static void upsertVariants(UserTable table, String wrapping, String path) {
        String rows = "select col1 id, 'a' p, col2 ts, " + wrapping.formatted("parse_json(col3)") + " v from values ";
        SqlFixture.upsert(table, rows + "(1, 1, '" + FIRST + "'), (2, 1, '7'), (3, 1, null)");
        SqlFixture.upsert(table, rows + "(2, 2, '" + SECOND + "'), (1, 0, '0')");
        assertThat(json(table, path)).containsExactly("1," + FIRST, "2," + SECOND, "3,null");
        SqlFixture.upsert(table, rows + "(3, 2, '3')", UserTable.LEGACY);
        assertThat(json(table, path)).containsExactly("1," + FIRST, "2," + SECOND, "3,3");
    }

    private static List<String> json(UserTable table, String column) {
        return UserTable.text(table.read().selectExpr("id", "to_json(" + column + ") json"), "id,json").stream()
                .sorted()
                .toList();
    }
}
