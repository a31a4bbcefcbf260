package org.apache.hudi.dataframe.entry.sql;

import org.apache.hudi.dataframe.shim.Scala;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.MergeIntoTable;

/**
 * Repairs a {@code MERGE INTO} whose source reads the target's table. Hudi resolves the clauses before Spark gives the
 * two sides different column ids, so references to the target end up with the source's. Their qualifier still tells.
 */
final class SelfMerge {
    private SelfMerge() {}

    static MergeIntoTable repaired(MergeIntoTable plan) {
        return (MergeIntoTable) plan.mapExpressions(expression -> repaired(expression, plan));
    }

    private static Expression repaired(Expression expression, MergeIntoTable plan) {
        if (!(expression instanceof Attribute reference)) {
            return expression.mapChildren(child -> repaired(child, plan));
        }
        boolean misplaced = Scala.list(plan.sourceTable().output()).stream()
                .anyMatch(column ->
                        column.semanticEquals(reference) && !column.qualifier().equals(reference.qualifier()));
        return Scala.list(plan.targetTable().output()).stream()
                .filter(column -> misplaced && column.qualifier().equals(reference.qualifier()))
                .filter(column -> (Boolean) plan.conf().resolver().apply(column.name(), reference.name()))
                .findFirst()
                .orElse(reference);
    }
}
