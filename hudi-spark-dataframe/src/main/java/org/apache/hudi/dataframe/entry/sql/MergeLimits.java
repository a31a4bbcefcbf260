package org.apache.hudi.dataframe.entry.sql;

import java.util.List;
import org.apache.hudi.dataframe.reasons.Reason;
import org.apache.hudi.dataframe.reasons.Refusal;
import org.apache.hudi.exception.HoodieException;
import org.apache.hudi.exception.HoodieNotSupportedException;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.SubqueryExpression;
import org.apache.spark.sql.catalyst.plans.logical.MergeIntoTable;
import org.apache.spark.sql.hudi.HoodieSqlCommonUtils;

/** Refuses the forms of {@code MERGE INTO} that neither writer gets right. */
final class MergeLimits {
    private MergeLimits() {}

    static void requireSupportedSyntax(MergeIntoTable plan) {
        if (!plan.duplicateResolved()) {
            throw refusal("a source whose columns Spark does not tell from the target's. Give them aliases");
        }
        if (plan.notMatchedBySourceActions().nonEmpty()) {
            throw refusal("WHEN NOT MATCHED BY SOURCE. Use an UPDATE or DELETE with NOT EXISTS");
        }
        if (MergeClause.actions(plan).anyMatch(action -> SubqueryExpression.hasSubquery(action))) {
            throw refusal("a subquery in a WHEN clause. Move it into the source");
        }
        MergeClause.actions(plan)
                .flatMap(action -> MergeClause.assignments(action).stream())
                .filter(assignment -> !(assignment.key() instanceof Attribute column)
                        || HoodieSqlCommonUtils.isMetaField(column.name()))
                .findFirst()
                .ifPresent(assignment -> {
                    throw refusal("an assignment to " + assignment.key().sql() + ". Assign whole data columns");
                });
    }

    static void requireKeyInCondition(Merge merge) {
        for (String field : merge.keyFields()) {
            if (merge.column(field).flatMap(merge::sourceValue).isEmpty()) {
                throw refusal("an ON condition that lacks the key column " + field + ". Equate every key column");
            }
        }
    }

    /** Legacy matches by the source's key and partition, whatever the statement says. */
    static void requireLegacyCanRun(Merge merge, List<Reason> reasons) {
        String because = ", since it needs the legacy writer for " + Reason.joined(reasons);
        if (!merge.otherTerms().isEmpty()) {
            throw refusal("the term " + merge.otherTerms().get(0).sql() + " in ON" + because
                    + ". Move the term into the WHEN clauses");
        }
        for (MergeClause clause : MergeClause.of(merge.plan())) {
            merge.reassigned(clause).stream().findFirst().ifPresent(column -> {
                throw refusal(column.name() + " = " + clause.value(column).sql() + because
                        + ". Assign the value that ON names");
            });
        }
    }

    private static HoodieException refusal(String whatAndCure) {
        return new HoodieNotSupportedException(Refusal.UNSUPPORTED_MERGE.message(
                "Cannot run MERGE INTO with " + whatAndCure + ". Nothing was written."));
    }
}
