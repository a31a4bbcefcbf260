package org.apache.hudi.dataframe.entry.sql;

import java.util.List;
import org.apache.hudi.SparkAdapterSupport$;
import org.apache.hudi.dataframe.shim.LogicalPlans;
import org.apache.hudi.dataframe.shim.Scala;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.analysis.ResolveRowLevelCommandAssignments;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.plans.logical.Assignment;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.UpdateTable;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.hudi.command.UpdateHoodieTableCommand;

/**
 * With the flag on, makes Hudi's command for an {@code UPDATE} of a nested field or a partition column, which Hudi's
 * own analysis would refuse next. {@link RedirectStatements} replaces that command before it can run.
 */
public final class AdmitUpdates extends Rule<LogicalPlan> {
    private final SparkSession spark;

    public AdmitUpdates(SparkSession spark) {
        this.spark = spark;
    }

    @Override
    public LogicalPlan apply(LogicalPlan plan) {
        if (!(plan instanceof UpdateTable given)
                || !plan.resolved()
                || SparkAdapterSupport$.MODULE$
                        .sparkAdapter()
                        .resolveHoodieTable(given.table())
                        .isEmpty()) {
            return plan;
        }
        SqlTable table = SqlTable.of(spark, given.table());
        List<Assignment> plain = Scala.list(given.assignments()).stream()
                .filter(assignment ->
                        assignment.key() instanceof Attribute && !MovingUpdate.assignsPartition(table, assignment))
                .toList();
        if (plain.size() == given.assignments().size()
                || !table.dataFrameOptions().enabled()) {
            return plan;
        }
        // Spark checks the values against their columns in the next round, which this statement will not have.
        UpdateTable update = (UpdateTable) ResolveRowLevelCommandAssignments.apply(given);
        return update.resolved()
                ? new UpdateHoodieTableCommand(
                        update, UpdateHoodieTableCommand.inputPlan(spark, LogicalPlans.withAssignments(update, plain)))
                : update;
    }
}
