package org.apache.hudi.dataframe;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.regex.Pattern;
import org.apache.hudi.dataframe.planning.DataFrameOptions;
import org.apache.hudi.dataframe.reasons.Refusal;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SaveMode;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each error names its cause in its own message, which is what a Python traceback shows first. */
class BadInputTest {
    private static TestTable table;

    @BeforeAll
    static void createTable(@TempDir Path folder) {
        table = new TestTable(folder).write("(1,'a',5,'kept')");
    }

    @ParameterizedTest
    @CsvSource({"Append, upsert", "Append, insert", "Append, delete", "Overwrite, upsert", "Overwrite, insert"})
    void aNullKey(SaveMode mode, String operation) {
        Dataset<Row> rows = table.rows("(1,'a',6,'new'), (null,'a',6,'new')");
        refused(
                () -> table.writer(rows, "hoodie.datasource.write.operation", operation)
                        .mode(mode)
                        .save(table.path()),
                Refusal.BAD_KEY,
                "field: \"id\"");
    }

    @ParameterizedTest
    @CsvSource({
        "hoodie.datasource.write.recordkey.field, no_such_key, BAD_KEY",
        "hoodie.table.ordering.fields, no_such_order, MISSING_COLUMN",
        "hoodie.datasource.write.dataframe.path.enable, maybe, BAD_OPTION",
        "hoodie.datasource.write.dataframe.fallback, sometimes, BAD_OPTION",
        "hoodie.datasource.write.dataframe.profiler, guess, BAD_OPTION",
        "hoodie.datasource.write.operation, upend, BAD_OPTION",
        "hoodie.index.type, NO_SUCH_INDEX,"
    })
    void aBadOptionEvenWhenOverwriting(String option, String value, @Nullable Refusal code) {
        refused(
                () -> table.writer(table.rows("(1,'a',6,'new')"), option, value)
                        .mode(SaveMode.Overwrite)
                        .save(table.path()),
                code,
                value);
    }

    @ParameterizedTest
    @CsvSource({
        "path.enabled, path.enable",
        "enable, path.enable",
        "fall_back, fallback",
        "profile, profiler",
        "certify, certified"
    })
    void anUnknownOptionEvenWithTheFlagOff(String unknown, String nearest) {
        String option = DataFrameOptions.PREFIX + unknown;
        assertThatThrownBy(() -> table.write("(1,'a',6,'new')", option, "true", DataFrameOptions.ENABLE, "false"))
                .hasMessageContainingAll(
                        option + ", from the options",
                        "The nearest is " + DataFrameOptions.PREFIX + nearest + " [BAD_OPTION]");
    }

    @Test
    void anUnknownOptionOfTheSession(@TempDir Path folder) {
        SparkSession session = TestSpark.session().newSession();
        session.conf().set("spark." + DataFrameOptions.PREFIX + "Fallback", "fail");
        refused(
                () -> new TestTable(session, folder).write("(1,'a',6,'new')"),
                Refusal.BAD_OPTION,
                DataFrameOptions.PREFIX + "Fallback, from the session");
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void aMissingColumn() {
        refused(() -> table.write(table.rows("(1,'a',6,'new')").drop("v")), null, "v");
    }

    @Test
    void anIncompatibleType() {
        refused(
                () -> table.write(table.rows("(1,'a',6,'new')").selectExpr("id", "p", "ts > 0 AS ts", "v")),
                null,
                "ts");
    }

    @Test
    void aNullOrderingValueAgainstAStoredOne() {
        refused(() -> table.write("(1,'a',null,'new')"), Refusal.NULL_ORDERING_VALUE, "'ts'");
    }

    /** The code is null where Hudi refuses, in its own words. */
    private static void refused(Runnable write, @Nullable Refusal code, String named) {
        var message = assertThatThrownBy(write::run).message();
        message.containsPattern("(?<!\\w)" + Pattern.quote(named) + "(?!\\w)");
        if (code != null) {
            message.contains(code.tag());
        }
        assertThat(table.contents()).containsExactly("1/a/kept");
    }
}
