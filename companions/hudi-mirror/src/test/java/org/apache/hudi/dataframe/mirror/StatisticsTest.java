package org.apache.hudi.dataframe.mirror;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Set;
import org.apache.hudi.dataframe.mirror.harness.Disk;
import org.apache.hudi.dataframe.mirror.harness.TestTable;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.functions;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("wide")
class StatisticsTest {
    /** Each partition is one file. */
    private static final String EDGES = """
            SELECT *, 1L AS ts FROM VALUES
              (1L, 'a', 'apple', 1.0D, DATE'2020-01-01', TIMESTAMP'2020-01-01 00:00:00.000999', TIMESTAMP_NTZ'2020-01-01 00:00:00.000999', -0.01BD, named_struct('a', 1)),
              (2L, 'a', concat(repeat('b', 70), 'z'), double('NaN'), DATE'2020-06-01', TIMESTAMP'2020-01-01 00:00:00.123456', TIMESTAMP_NTZ'2020-01-01 00:00:00.123456', 1.5BD, NULL),
              (3L, 'b', repeat('\\U0010FFFF', 70), -0.0D, DATE'0001-01-01', TIMESTAMP'1969-12-31 15:59:59.999999', TIMESTAMP_NTZ'1969-12-31 23:59:59.999999', 12345678901234567890123456.78BD, named_struct('a', int(NULL))),
              (4L, 'b', '\\uFFFD', double('-Infinity'), DATE'9999-12-31', TIMESTAMP'9999-12-31 15:59:59.999999', TIMESTAMP_NTZ'9999-12-31 23:59:59.999999', 12345678901234567890123456.79BD, named_struct('a', 7)),
              (5L, 'c', NULL, NULL, NULL, NULL, NULL, NULL, NULL),
              (6L, 'd', repeat('y', 5000), 0.0D, DATE'1582-10-04', TIMESTAMP'1800-01-01 00:00:00', TIMESTAMP_NTZ'1800-01-01 00:00:00', 0BD, named_struct('a', -3)),
              (9223372036854775807L, 'e', '', 2.5D, DATE'2021-01-01', TIMESTAMP'2021-01-01 00:00:00', TIMESTAMP_NTZ'2021-01-01 00:00:00', 7BD, named_struct('a', 100))
              AS t(id, p, text, x, day, at, wall, amount, s)""";

    @ParameterizedTest
    @ValueSource(strings = {TestTable.NATIVE, TestTable.LEGACY})
    void readersSkipFilesAndLoseNoRow(String writer) {
        TestTable table = new TestTable(TestTable.QUICK, TestTable.ON, writer);
        table.write(table.writer().sql(EDGES));
        table.write(
                table.writer().sql(EDGES).where("p = 'e'").withColumn("added", functions.expr("if(id > 0, 4, NULL)")));

        table.assertMirrored(
                "text = concat(repeat('b', 70), 'z')",
                "text > repeat('b', 70)",
                "text >= repeat('\\U0010FFFF', 70)",
                "text LIKE 'yyy%'",
                "text = '\\uFFFD'",
                "text = ''",
                "text IS NULL",
                "isnan(x)",
                "x > 100",
                "x < -1",
                "day = DATE'0001-01-01'",
                "day < DATE'1600-01-01'",
                "day > DATE'9000-01-01'",
                "at = TIMESTAMP'2020-01-01 00:00:00.123456'",
                "at <= TIMESTAMP'2020-01-01 00:00:00.000999'",
                "at > TIMESTAMP'9999-12-31 15:59:59.9999'",
                "at = TIMESTAMP'1969-12-31 15:59:59.999999'",
                "at < TIMESTAMP'1850-01-01'",
                "wall > TIMESTAMP_NTZ'2020-01-01 00:00:00.1234'",
                "wall = TIMESTAMP_NTZ'2020-01-01 00:00:00.000999'",
                "amount = 12345678901234567890123456.79BD",
                "amount < 0",
                "id = 9223372036854775807",
                "s.a IS NULL",
                "s IS NULL",
                "s IS NOT NULL",
                "s.a = 7",
                "added IS NULL",
                "added = 4");
        for (String format : List.of("iceberg", "delta")) {
            for (String filter : List.of("p = 'e'", "id > 100", "s.a = 100", "amount = 7")) {
                assertThat(Set.copyOf(Disk.baseFilesOpenedBy(
                                () -> table.read(format).where(filter).collect())))
                        .as("%s where %s", format, filter)
                        .hasSizeBetween(1, 2);
            }
            // The files whose times are too early or late to be Delta's bounds are read too.
            for (String filter : List.of(
                    "at = TIMESTAMP'2021-01-01'", "day = DATE'2021-01-01'", "wall = TIMESTAMP_NTZ'2021-01-01'")) {
                assertThat(Disk.baseFilesOpenedBy(
                                () -> table.read(format).where(filter).collect()))
                        .as("%s where %s", format, filter)
                        .isNotEmpty()
                        .noneMatch(name -> table.files("a/.*").contains("a/" + name));
            }
            String[] totals = {
                "count(*)",
                "min(id)",
                "max(id)",
                "min(day)",
                "max(day)",
                "max(x)",
                "max(text)",
                "count(added)",
                "max(added)",
                "count(text)"
            };
            Row expected = table.hudi().selectExpr(totals).head();
            for (int i = 0; i < totals.length; i++) {
                assertThat(table.read(format)
                                .selectExpr(totals[i])
                                .collectAsList()
                                .get(0)
                                .get(0))
                        .as("%s: %s", format, totals[i])
                        .isEqualTo(expected.get(i));
            }
        }
    }

    @Test
    void aRowGroupWithoutBoundsLeavesItsFileWithout() {
        TestTable table = new TestTable(
                TestTable.QUICK,
                TestTable.ON,
                TestTable.LEGACY,
                TestTable.BULK,
                "hoodie.parquet.block.size=1024;hoodie.parquet.page.size=512");
        table.write(table.writer()
                .range(0, 1000, 1, 1)
                .selectExpr(
                        "id",
                        "1L AS ts",
                        "'a' AS p",
                        "if(id = 900, repeat('z', 5000), 'm') AS text",
                        "if(id < 500, NULL, id) AS n"));
        table.assertMirrored("text > 'x'", "n = 999", "n = 500", "n IS NULL", "id = 0");
    }
}
