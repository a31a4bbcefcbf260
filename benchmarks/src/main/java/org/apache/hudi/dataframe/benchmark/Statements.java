package org.apache.hudi.dataframe.benchmark;

import java.util.stream.Collectors;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** The SQL that every engine runs, word for word. */
final class Statements {
    private Statements() {}

    /** The workload's {@code UPDATE}, or else a {@code MERGE INTO} of the batch's latest row for each key. */
    static Runnable prepare(Workload workload, String table, Dataset<Row> batch) {
        SparkSession spark = batch.sparkSession();
        if (workload.operation() == Operation.SQL_UPDATE) {
            return () -> spark.sql("UPDATE " + table + " " + Events.UPDATE_CLAUSES);
        }
        Layout layout = workload.source().layout();
        String rank = "row_number() OVER (PARTITION BY %s ORDER BY %s DESC) AS place"
                .formatted(String.join(", ", layout.identity()), layout.ordering());
        batch.selectExpr("*", rank).where("place = 1").drop("place").createOrReplaceTempView("latest");
        String first = workload.operation() == Operation.JOINED_MERGE ? Events.DELETE_CLAUSE : "";
        return () -> spark.sql(merge(table, layout, first));
    }

    private static String merge(String table, Layout layout, String firstClause) {
        String sameRow = layout.identity().stream()
                .map(column -> "t." + column + " = s." + column)
                .collect(Collectors.joining(" AND "));
        String newer = "s." + layout.ordering() + " >= t." + layout.ordering();
        String deleted = "s." + Layout.DELETE_MARKER;
        return "MERGE INTO " + table + " t USING latest s ON " + sameRow + firstClause
                + (layout.deletes() ? " WHEN MATCHED AND " + newer + " AND " + deleted + " THEN DELETE" : "")
                + " WHEN MATCHED AND " + newer + " THEN UPDATE SET *"
                + " WHEN NOT MATCHED" + (layout.deletes() ? " AND NOT " + deleted : "") + " THEN INSERT *";
    }
}
