package org.apache.hudi.dataframe.entry.sql;

import java.util.List;
import java.util.stream.Collectors;
import org.apache.hudi.dataframe.HoodieDataFrameWriter;
import org.apache.hudi.dataframe.planning.Decision;
import org.apache.hudi.dataframe.reasons.Reason;
import org.apache.hudi.dataframe.shim.Redaction;
import org.apache.hudi.dataframe.shim.Scala;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.command.ExplainCommand;

/** Spark's {@code EXPLAIN} of a statement, followed by the way that it would be written. */
final class Explanation {
    private Explanation() {}

    static List<Row> of(SparkSession spark, ExplainCommand explain, Statement statement) {
        String plan = Scala.list(explain.run(spark)).stream()
                .map(row -> row.getString(0))
                .collect(Collectors.joining("\n"));
        return List.of(RowFactory.create(plan.stripTrailing() + "\n\n== Hudi DataFrame Path ==\n"
                + Redaction.text(spark, way(statement)) + "\n"));
    }

    private static String way(Statement statement) {
        try {
            Decision decision = statement.preview();
            if (decision instanceof Decision.Native accepted) {
                return "Native:\n" + HoodieDataFrameWriter.explain(accepted).stripTrailing();
            }
            return decision instanceof Decision.HandedOver handedOver
                    ? "Left to Hudi: " + handedOver.reason()
                    : "Not native: " + Reason.joined(((Decision.FallsBack) decision).reasons());
        } catch (Exception | AssertionError refusal) {
            // Hudi refuses some statements by an assertion.
            return "Refused: " + refusal.getMessage();
        }
    }
}
