package org.apache.hudi.dataframe.entry.sql;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.hudi.dataframe.accounting.AffectedRows;
import org.apache.hudi.dataframe.entry.WriteCall;
import org.apache.hudi.dataframe.shim.ResultCommand;
import org.apache.hudi.dataframe.shim.Scala;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.QueryPlanningTracker;
import org.apache.spark.sql.catalyst.plans.logical.CommandResult;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.execution.CommandExecutionMode;

/**
 * Gives {@code INSERT}, {@code UPDATE}, {@code DELETE} and {@code MERGE INTO} their result row, where the flag is on. The command
 * then runs as a query of its own, so that listeners still find it at the root of an analyzed plan.
 */
public final class ReturnAffectedRows extends Rule<LogicalPlan> {
    private final SparkSession spark;

    public ReturnAffectedRows(SparkSession spark) {
        this.spark = spark;
    }

    @Override
    public LogicalPlan apply(LogicalPlan plan) {
        boolean returnsRow = plan.resolved()
                && new RedirectStatements(spark)
                        .statement(plan)
                        .filter(statement -> !(statement instanceof CreateStatement))
                        .isPresent();
        if (!returnsRow) {
            return plan;
        }
        long start = startMillis();
        return new ResultCommand(
                plan,
                AffectedRows.COLUMNS,
                command -> WriteCall.run(Duration.ofMillis(System.currentTimeMillis() - start), () -> run(command)));
    }

    /** When Spark began to parse the statement. */
    private static long startMillis() {
        scala.Option<QueryPlanningTracker> planning = QueryPlanningTracker.get();
        Map<String, QueryPlanningTracker.PhaseSummary> phases =
                planning.isEmpty() ? Map.of() : Scala.javaMap(planning.get().phases());
        // The write of a DataFrame shares its tracker, which may be hours old.
        return phases.containsKey(QueryPlanningTracker.ANALYSIS())
                        || !phases.containsKey(QueryPlanningTracker.PARSING())
                ? System.currentTimeMillis()
                : phases.get(QueryPlanningTracker.PARSING()).startTimeMs();
    }

    /** There is no row if another thread has turned the flag off since the analysis. */
    private List<Row> run(LogicalPlan command) {
        CommandResult result = (CommandResult) spark.sessionState()
                .executePlan(command, CommandExecutionMode.ALL())
                .commandExecuted();
        return Scala.list(result.rows()).stream()
                .map(row -> RowFactory.create(
                        Scala.list(row.toSeq(AffectedRows.COLUMNS)).toArray()))
                .toList();
    }
}
