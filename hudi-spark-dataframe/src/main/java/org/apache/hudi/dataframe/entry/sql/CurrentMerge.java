package org.apache.hudi.dataframe.entry.sql;

import java.util.List;
import org.apache.hudi.dataframe.shim.LogicalPlans;
import org.apache.hudi.dataframe.shim.Scala;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.optimizer.ComputeCurrentTime;
import org.apache.spark.sql.catalyst.plans.logical.Assignment;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.MergeAction;
import org.apache.spark.sql.catalyst.plans.logical.MergeIntoTable;
import org.apache.spark.sql.catalyst.trees.TreePattern;
import org.apache.spark.sql.hudi.command.MergeIntoHoodieTableCommand;
import org.apache.spark.sql.internal.SQLConf;
import scala.Function1;

/** A {@code MERGE INTO} over the table as it is now. */
record CurrentMerge(CurrentTable table, MergeIntoTable plan) {
    static CurrentMerge of(SqlTable named, MergeIntoTable analyzed) {
        CurrentTable table = new CurrentTable(named, analyzed.targetTable());
        List<Attribute> columns = Scala.list(analyzed.targetTable().output());
        LogicalPlan target = table.inPlaceOf(columns);
        Function1<Expression, Expression> partOfClause = part -> part instanceof Assignment assignment
                ? table.rebind(assignment, columns, target)
                : table.rebind(part, columns, target);
        LogicalPlan plan = LogicalPlans.withTables(analyzed, target, table.rebind(analyzed.sourceTable()))
                .mapExpressions(part ->
                        part instanceof MergeAction ? part.mapChildren(partOfClause) : partOfClause.apply(part));
        // The statement runs as several queries, each of which would have a time of its own.
        boolean asksTheTime = Scala.list(plan.expressions()).stream()
                .anyMatch(part -> part.containsPattern(TreePattern.CURRENT_LIKE()));
        return new CurrentMerge(table, (MergeIntoTable) (asksTheTime ? ComputeCurrentTime.apply(plan) : plan));
    }

    /** For the legacy writer, which would assign the fields of structs by position. */
    MergeIntoHoodieTableCommand command(SQLConf conf) {
        Function1<Expression, Expression> typed = part -> part instanceof Assignment assignment
                        && assignment.key() instanceof Attribute column
                ? new Assignment(
                        column, new AssignedValue(conf, column.name(), column.dataType()).of(assignment.value()))
                : part;
        return new MergeIntoHoodieTableCommand((MergeIntoTable)
                plan.mapExpressions(part -> part instanceof MergeAction ? part.mapChildren(typed) : part));
    }
}
