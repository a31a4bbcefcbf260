package org.apache.hudi.dataframe.entry.sql;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.apache.hudi.common.model.DefaultHoodieRecordPayload;
import org.apache.hudi.common.model.OverwriteWithLatestAvroPayload;
import org.apache.hudi.common.table.HoodieTableConfig;
import org.apache.hudi.config.HoodieWriteConfig;
import org.apache.hudi.dataframe.reasons.Fallback;
import org.apache.hudi.dataframe.reasons.Reason;
import org.apache.hudi.dataframe.reasons.Refusal;
import org.apache.hudi.exception.HoodieException;
import org.apache.hudi.exception.HoodieNotSupportedException;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.SubqueryExpression;
import org.apache.spark.sql.catalyst.plans.logical.MergeIntoTable;
import org.apache.spark.sql.hudi.HoodieSqlCommonUtils;

/** What makes a {@code MERGE INTO} fall back, besides the limits of every write, and what neither writer gets right. */
final class MergeLimits {
    private static final Set<String> WHOLE_ROW_PAYLOADS =
            Set.of(DefaultHoodieRecordPayload.class.getName(), OverwriteWithLatestAvroPayload.class.getName());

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

    static List<Reason> of(Merge merge) {
        List<Reason> reasons = new ArrayList<>();
        HoodieTableConfig table = merge.table().config();
        table.getPartialUpdateMode()
                .ifPresent(mode -> reasons.add(
                        Fallback.MERGE_INTO_PAYLOAD.of(HoodieTableConfig.PARTIAL_UPDATE_MODE.key() + "=" + mode)));
        if (!WHOLE_ROW_PAYLOADS.contains(table.getPayloadClass())) {
            reasons.add(Fallback.MERGE_INTO_PAYLOAD.of(
                    HoodieWriteConfig.WRITE_PAYLOAD_CLASS_NAME.key() + "=" + table.getPayloadClass()));
        }
        merge.write().input().keySettings().unsupported().ifPresent(reasons::add);
        return reasons;
    }

    /** These hold only for a statement that has to join its target. */
    static List<Reason> ofJoin(Merge merge) {
        return merge.table().config().populateMetaFields()
                ? List.of()
                : List.of(Fallback.MERGE_INTO_META_COLUMNS.of(HoodieTableConfig.POPULATE_META_FIELDS.key() + "=false"));
    }

    private static HoodieException refusal(String whatAndCure) {
        return new HoodieNotSupportedException(Refusal.UNSUPPORTED_MERGE.message(
                "Cannot run MERGE INTO with " + whatAndCure + ". Nothing was written."));
    }
}
