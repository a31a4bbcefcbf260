package org.apache.hudi.dataframe.entry.sql;

import java.util.List;
import java.util.stream.Stream;
import org.apache.hudi.dataframe.reasons.Reason;
import org.apache.hudi.dataframe.reasons.Refusal;
import org.apache.hudi.exception.HoodieException;
import org.apache.hudi.exception.HoodieNotSupportedException;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.SubqueryExpression;
import org.apache.spark.sql.catalyst.plans.logical.MergeIntoTable;

/** Refuses the forms of {@code MERGE INTO} that would go wrong. */
final class MergeLimits {
    private MergeLimits() {}

    static void requireDistinctColumns(MergeIntoTable plan) {
        if (!plan.duplicateResolved()) {
            throw refusal("a source whose columns Spark does not tell from the target's. Give them aliases");
        }
    }

    /** For an upsert that has found a source row's key in another partition. */
    static void requireJoin(String key, List<Reason> obstacles) {
        if (!obstacles.isEmpty()) {
            throw new HoodieNotSupportedException(
                    Refusal.PARTITION_MOVE.message(
                            "Cannot merge key " + key
                                    + ", which is stored in another partition than the source names, with "
                                    + Reason.joined(obstacles)
                                    + ". Name the partition columns in ON, or delete the row and insert it again. Nothing was written."));
        }
    }

    /** The legacy writer matches by the source's key and partition, whatever the statement says. */
    static void requireLegacyCanRun(Merge merge, List<Reason> reasons) {
        String because = ", since it needs the legacy writer for " + Reason.joined(reasons);
        Target target = merge.target();
        if (!merge.clauses(MergeClause.When.NOT_MATCHED_BY_SOURCE).isEmpty()) {
            throw refusal("WHEN NOT MATCHED BY SOURCE" + because + ". Use an UPDATE or DELETE with NOT EXISTS");
        }
        if (merge.clauses().stream()
                .flatMap(clause -> Stream.concat(clause.condition().stream(), clause.values().values().stream()))
                .anyMatch(part -> SubqueryExpression.hasSubquery(part))) {
            throw refusal("a subquery in a WHEN clause" + because + ". Move it into the source");
        }
        if (!target.hasKey()) {
            return;
        }
        for (String field : target.keyFields()) {
            if (target.column(field).flatMap(merge.on()::sourceValue).isEmpty()) {
                throw refusal(
                        "an ON condition that lacks the key column " + field + because + ". Equate every key column");
            }
        }
        if (!merge.on().otherTerms().isEmpty()) {
            throw refusal("the term " + merge.on().otherTerms().get(0).sql() + " in ON" + because
                    + ". Move the term into the WHEN clauses");
        }
        List<Attribute> matchedBy = Stream.concat(
                        target.keyColumns().stream(),
                        target.globalIndex() ? Stream.empty() : target.partitionColumns().stream())
                .filter(column -> merge.on().sourceValue(column).isPresent())
                .toList();
        for (MergeClause clause : merge.clauses()) {
            for (Attribute column : matchedBy) {
                if (clause.kind() != MergeClause.Kind.DELETE
                        && !clause.keeps(column)
                        && !merge.on().isAssignedBy(clause, column)) {
                    throw refusal(column.name() + " = " + clause.value(column).sql() + because
                            + ". Assign the value that ON names");
                }
            }
        }
    }

    private static HoodieException refusal(String whatAndCure) {
        return new HoodieNotSupportedException(Refusal.UNSUPPORTED_MERGE.message(
                "Cannot run MERGE INTO with " + whatAndCure + ". Nothing was written."));
    }
}
