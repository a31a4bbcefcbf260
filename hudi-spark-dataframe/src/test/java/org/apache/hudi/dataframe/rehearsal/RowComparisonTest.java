package org.apache.hudi.dataframe.rehearsal;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.apache.hudi.dataframe.TestSpark;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RowComparisonTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            double('NaN')                  | double('NaN')                  | true
            map('a', X'01', 'b', X'02')    | map('b', X'02', 'a', X'01')    | true
            double('0.0')                  | double('-0.0')                 | false
            array(float('0.0'))            | array(float('-0.0'))           | false
            X'0102'                        | X'0103'                        | false
            nullif('null', 'x')            | nullif('x', 'x')               | false
            array('a", "b')                | array('a', 'b')                | false
            named_struct('m', map(1, 1.0)) | named_struct('m', map(1, 1.1)) | false
            timestamp_micros(1)            | timestamp_micros(2)            | false
            """)
    void comparesValuesExactly(String expected, String actual, boolean equal) {
        RowComparison comparison = locally(sql("select " + expected + " v"), sql("select " + actual + " v"));

        assertThat(comparison.schemaDifferences()).isEmpty();
        assertThat(comparison.agrees()).isEqualTo(equal);
    }

    @Test
    void bothFormsCountDuplicatesAndGiveOneReport() {
        Dataset<Row> expected = sql("values (1, map('k', X'ff')), (1, map('k', X'ff')), (2, null), (3, null)");
        Dataset<Row> actual = sql("values (3, null), (1, map('k', X'ff')), (4, null)");

        assertThat(RowComparison.of(expected, actual).describe("old", "new"))
                .isEqualTo(locally(expected, actual).describe("old", "new"))
                .isEqualTo("""
                        old has 4 rows and new has 3; 3 rows are in only one of them
                          2 in old but 1 in new: {col1=1, col2={"k" -> 0xff}}
                          only in old: {col1=2, col2=null}
                          only in new: {col1=4, col2=null}""");
    }

    @Test
    void tellsMalformedStringsApart() {
        assertThat(RowComparison.of(sql("select string(X'ff') s"), sql("select string(X'fe') s"))
                        .differingRows())
                .isEqualTo(2);
    }

    @Test
    void boundsTheReport() {
        RowComparison comparison = RowComparison.of(
                sql("select id, repeat('a', 9000) s from range(100)"),
                sql("select id, repeat('b', 9000) s from range(100)"));

        assertThat(comparison.differingRows()).isEqualTo(200);
        assertThat(comparison.toString())
                .hasLineCount(22)
                .hasSizeLessThan(50_000)
                .endsWith("and 180 more");
    }

    @Test
    void namesSchemaDifferences() {
        RowComparison comparison =
                locally(sql("select 1 a, array(1) b, 2 gone"), sql("select array(nullif(1, 2)) b, 1 a, 2 added"));

        assertThat(comparison.agrees()).isFalse();
        assertThat(comparison.differingRows()).isZero();
        assertThat(comparison.schemaDifferences())
                .isEqualTo(List.of(
                        "column b is array<int> not null, expected array<int not null> not null",
                        "column gone is missing",
                        "column added is not expected",
                        "columns are in the order [b, a], expected [a, b]"));
    }

    private static RowComparison locally(Dataset<Row> expected, Dataset<Row> actual) {
        return RowComparison.of(expected, actual);
    }

    private static Dataset<Row> sql(String query) {
        return TestSpark.session().sql(query);
    }
}
