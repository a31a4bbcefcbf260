package org.apache.hudi.dataframe.entry.sql;

import java.time.Duration;
import java.util.List;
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
        scala.Option<QueryPlanningTracker> planning = QueryPlanningTracker.get();
        return new ResultCommand(
                plan, AffectedRows.COLUMNS, command -> WriteCall.run(elapsed(planning), () -> run(command)));
    }

    /** Since Spark began to parse the statement. */
    private static Duration elapsed(scala.Option<QueryPlanningTracker> planning) {
        long now = System.currentTimeMillis();
        long start = planning.isEmpty()
                ? now
                : Scala.javaMap(planning.get().phases()).values().stream()
                        .mapToLong(QueryPlanningTracker.PhaseSummary::startTimeMs)
                        .reduce(now, Math::min);
        return Duration.ofMillis(now - start);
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
