package org.apache.hudi.dataframe.rehearsal;

import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.StructType;
import scala.Tuple2;

/**
 * Compares two tables' schemas, and their rows as multisets.
 *
 * <p>Values are compared exactly: NaN equals NaN, -0.0 differs from 0.0, binary values compare by content, and the order
 * of a map's entries does not count. Where the schemas differ, rows are compared on the columns that both have.
 */
public final class RowComparison {
    private static final int LISTED_ROWS = 20;
    private static final int LISTED_ROW_CHARACTERS = 2000;

    private final List<String> schemaDifferences;
    private final Totals totals;

    RowComparison(StructType expected, StructType actual, Totals totals) {
        this.schemaDifferences = SchemaComparison.differences(expected, actual);
        this.totals = totals;
    }

    /** Compares tables of any size, in one Spark job. */
    public static RowComparison of(Dataset<Row> expected, Dataset<Row> actual) {
        List<String> columns = SchemaComparison.sharedColumns(expected.schema(), actual.schema());
        Totals totals = texts(expected, columns, Copies.EXPECTED_ONCE)
                .union(texts(actual, columns, Copies.ACTUAL_ONCE))
                .reduceByKey(Copies::plus)
                .aggregate(new Totals(), (sum, row) -> sum.add(row._1(), row._2()), Totals::merge);
        return new RowComparison(expected.schema(), actual.schema(), totals);
    }

    public boolean agrees() {
        return schemaDifferences.isEmpty() && differingRows() == 0;
    }

    public List<String> schemaDifferences() {
        return List.copyOf(schemaDifferences);
    }

    /** The rows without a partner on the other side. A changed row counts twice: once missing, once unexpected. */
    public long differingRows() {
        return totals.differingRows;
    }

    /** A report of bounded length, which calls the two sides by the given names. */
    public String describe(String expectedName, String actualName) {
        if (agrees()) {
            return "%s and %s agree: the same schema and the same %d rows"
                    .formatted(expectedName, actualName, totals.expectedRows);
        }
        StringJoiner report = new StringJoiner("\n  ");
        report.add("%s has %d rows and %s has %d; %d rows are in only one of them"
                .formatted(expectedName, totals.expectedRows, actualName, totals.actualRows, differingRows()));
        schemaDifferences.forEach(difference -> report.add("in " + actualName + ", " + difference));
        long listed = 0;
        for (Map.Entry<String, Copies> row : totals.firstDifferences.entrySet()) {
            report.add(row.getValue().describe(expectedName, actualName) + ": " + row.getKey());
            listed += row.getValue().unmatched();
        }
        if (listed < differingRows()) {
            report.add("and " + (differingRows() - listed) + " more");
        }
        return report.toString();
    }

    @Override
    public String toString() {
        return describe("expected", "actual");
    }

    private static JavaPairRDD<String, Copies> texts(Dataset<Row> table, List<String> columns, Copies each) {
        RowText text = new RowText(table.schema(), columns);
        return table.queryExecution().toRdd().toJavaRDD().mapToPair(row -> new Tuple2<>(text.of(row), each));
    }

    /** How often one row occurs on each side. */
    static final class Copies implements Serializable {
        private static final long serialVersionUID = 1L;
        static final Copies EXPECTED_ONCE = new Copies(1, 0);
        static final Copies ACTUAL_ONCE = new Copies(0, 1);

        private final long expected;
        private final long actual;

        Copies(long expected, long actual) {
            this.expected = expected;
            this.actual = actual;
        }

        Copies plus(Copies other) {
            return new Copies(expected + other.expected, actual + other.actual);
        }

        long unmatched() {
            return Math.abs(expected - actual);
        }

        String describe(String expectedName, String actualName) {
            if (expected + actual == 1) {
                return "only in " + (expected == 1 ? expectedName : actualName);
            }
            return "%d in %s but %d in %s".formatted(expected, expectedName, actual, actualName);
        }
    }

    /** Totals, and the differing rows that sort first, so that two versions of one key are listed side by side. */
    static final class Totals implements Serializable {
        private static final long serialVersionUID = 1L;

        private final TreeMap<String, Copies> firstDifferences = new TreeMap<>();
        private long expectedRows;
        private long actualRows;
        private long differingRows;

        Totals add(String row, Copies copies) {
            expectedRows += copies.expected;
            actualRows += copies.actual;
            differingRows += copies.unmatched();
            if (copies.unmatched() > 0) {
                list(shortened(row), copies);
            }
            return this;
        }

        Totals merge(Totals other) {
            expectedRows += other.expectedRows;
            actualRows += other.actualRows;
            differingRows += other.differingRows;
            other.firstDifferences.forEach(this::list);
            return this;
        }

        private void list(String row, Copies copies) {
            firstDifferences.put(row, copies);
            if (firstDifferences.size() > LISTED_ROWS) {
                firstDifferences.pollLastEntry();
            }
        }

        private static String shortened(String row) {
            if (row.length() <= LISTED_ROW_CHARACTERS) {
                return row;
            }
            return "%s... (%d characters, hash %08x)"
                    .formatted(row.substring(0, LISTED_ROW_CHARACTERS), row.length(), row.hashCode());
        }
    }
}
