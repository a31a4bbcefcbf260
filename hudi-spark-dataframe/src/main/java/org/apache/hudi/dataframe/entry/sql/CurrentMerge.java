package org.apache.hudi.dataframe.entry.sql;

import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.hudi.dataframe.shim.LogicalPlans;
import org.apache.hudi.dataframe.shim.Scala;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.Assignment;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.MergeAction;
import org.apache.spark.sql.catalyst.plans.logical.MergeIntoTable;
import org.apache.spark.sql.hudi.command.MergeIntoHoodieTableCommand;
import scala.Function1;

/** Hudi's {@code MERGE INTO} command over the table as it is now, with values of their columns' types. */
record CurrentMerge(CurrentTable table, MergeIntoHoodieTableCommand command, boolean sourceReadsTable) {
    static CurrentMerge of(SqlTable named, MergeIntoTable analyzed) {
        CurrentTable table = new CurrentTable(named, analyzed.targetTable());
        LogicalPlan source = table.rebind(analyzed.sourceTable());
        boolean sourceReadsTable = table.isRead();
        List<Attribute> columns = Scala.list(analyzed.targetTable().output());
        LogicalPlan target = table.inPlaceOf(columns);
        UnaryOperator<Expression> rebind = expression -> table.rebind(expression, columns, target);
        Function1<Expression, Expression> partOfClause = part -> {
            if (!(part instanceof Assignment assignment)) {
                return rebind.apply(part);
            }
            Attribute column = table.assigned((Attribute) assignment.key(), target);
            return new Assignment(column, new AssignedValue(named.conf(), column).of(rebind.apply(assignment.value())));
        };
        LogicalPlan plan = LogicalPlans.withTables(analyzed, target, source)
                .mapExpressions(
                        part -> part instanceof MergeAction ? part.mapChildren(partOfClause) : rebind.apply(part));
        return new CurrentMerge(table, new MergeIntoHoodieTableCommand((MergeIntoTable) plan), sourceReadsTable);
    }
}
