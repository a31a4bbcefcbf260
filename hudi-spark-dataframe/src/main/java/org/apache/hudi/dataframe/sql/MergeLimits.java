package org.apache.hudi.dataframe.sql;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.hudi.DataSourceReadOptions;
import org.apache.hudi.common.model.DefaultHoodieRecordPayload;
import org.apache.hudi.common.model.OverwriteWithLatestAvroPayload;
import org.apache.hudi.common.table.HoodieTableConfig;
import org.apache.hudi.common.util.ConfigUtils;
import org.apache.hudi.config.HoodieWriteConfig;
import org.apache.hudi.dataframe.keys.KeyExpressions;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.SubqueryExpression;
import org.apache.spark.sql.catalyst.plans.logical.MergeIntoTable;

/** What makes a {@code MERGE INTO} fall back, besides the limits of every write. */
final class MergeLimits {
    private static final Set<String> WHOLE_ROW_PAYLOADS =
            Set.of(DefaultHoodieRecordPayload.class.getName(), OverwriteWithLatestAvroPayload.class.getName());

    private MergeLimits() {}

    static List<String> of(Merge merge) {
        List<String> reasons = new ArrayList<>(ofSyntax(merge.plan()));
        if (reasons.isEmpty() && merge.hasKey()) {
            reasons.addAll(ofIdentity(merge));
        }
        HoodieTableConfig table = merge.tableConfig();
        table.getPartialUpdateMode()
                .ifPresent(mode -> reasons.add(HoodieTableConfig.PARTIAL_UPDATE_MODE.key() + "=" + mode
                        + " (MERGE INTO combines such rows through a payload class)"));
        if (!WHOLE_ROW_PAYLOADS.contains(table.getPayloadClass())) {
            reasons.add(HoodieWriteConfig.WRITE_PAYLOAD_CLASS_NAME.key() + "=" + table.getPayloadClass()
                    + " (MERGE INTO passes each update through it)");
        }
        KeyExpressions.unsupported(merge.settings().config().getProps()).ifPresent(reasons::add);
        return reasons;
    }

    /** These hold only for a statement that has to read its target. */
    static List<String> ofJoin(Merge merge) {
        List<String> reasons = new ArrayList<>();
        if (!merge.tableConfig().populateMetaFields()) {
            reasons.add(HoodieTableConfig.POPULATE_META_FIELDS.key() + "=false (MERGE INTO joins on the meta columns)");
        }
        HoodieWriteConfig config = merge.settings().config();
        if (config.getWriteConcurrencyMode().supportsMultiWriter()) {
            reasons.add(HoodieWriteConfig.WRITE_CONCURRENCY_MODE.key() + "="
                    + config.getString(HoodieWriteConfig.WRITE_CONCURRENCY_MODE)
                    + " (a commit between the join and the write would go unnoticed)");
        }
        Map<String, String> options = merge.settings().request().options();
        Map.of(
                        DataSourceReadOptions.QUERY_TYPE().key(),
                        DataSourceReadOptions.QUERY_TYPE_SNAPSHOT_OPT_VAL(),
                        DataSourceReadOptions.REALTIME_MERGE().key(),
                        DataSourceReadOptions.REALTIME_PAYLOAD_COMBINE_OPT_VAL(),
                        DataSourceReadOptions.TIME_TRAVEL_AS_OF_INSTANT().key(),
                        "",
                        ConfigUtils.IS_QUERY_AS_RO_TABLE,
                        "false")
                .forEach((option, latest) -> {
                    if (!options.getOrDefault(option, latest).equalsIgnoreCase(latest)) {
                        reasons.add(option + "=" + options.get(option) + " (the join would not see the latest rows)");
                    }
                });
        return reasons;
    }

    private static List<String> ofSyntax(MergeIntoTable plan) {
        List<String> reasons = new ArrayList<>();
        if (!plan.duplicateResolved()) {
            reasons.add("a source whose columns Spark does not tell from the target's");
        }
        if (plan.notMatchedBySourceActions().nonEmpty()) {
            reasons.add("WHEN NOT MATCHED BY SOURCE (Hudi has no such clause)");
        }
        if (MergeClause.actions(plan).anyMatch(action -> SubqueryExpression.hasSubquery(action))) {
            reasons.add("a subquery in a WHEN clause (Hudi has no such clause)");
        }
        MergeClause.actions(plan)
                .flatMap(action -> MergeClause.assignments(action).stream())
                .filter(assignment -> !(assignment.key() instanceof Attribute column
                        && plan.targetTable().outputSet().contains(column)))
                .forEach(assignment -> reasons.add(
                        "an assignment to " + assignment.key().sql() + " (it is not a whole column of the target)"));
        return reasons;
    }

    private static List<String> ofIdentity(Merge merge) {
        List<Attribute> key = merge.keyColumns();
        List<Attribute> partition = merge.partitionColumns();
        if (key.size() < merge.keyFields().size()
                || partition.size() < merge.partitionFields().size()) {
            return List.of("a nested key or partition field (MERGE INTO matches whole columns)");
        }
        Expression condition = merge.plan().mergeCondition();
        long onIdentity = merge.identity().stream()
                .filter(pair -> condition.references().contains(pair.column()))
                .count();
        if (key.stream().anyMatch(column -> merge.sourceValue(column).isEmpty()) || conjuncts(condition) > onIdentity) {
            return List.of("ON " + condition.sql()
                    + " (it must equate every key column, and besides them only partition columns)");
        }
        if (!merge.settings().globalIndex()
                && !merge.matchesPartition()
                && partition.stream()
                        .anyMatch(column -> merge.sourceValue(column).isPresent())) {
            return List.of("a source with some of the partition columns (rows match by all of them, or by key alone)");
        }
        Set<String> reasons = new LinkedHashSet<>();
        for (MergeClause clause : MergeClause.of(merge.plan())) {
            boolean anyPartition = merge.settings().globalIndex()
                    || (clause.kind() == MergeClause.Kind.INSERT && !merge.matchesPartition());
            Stream.concat(key.stream(), anyPartition ? Stream.empty() : partition.stream())
                    .filter(column -> clause.kind() != MergeClause.Kind.DELETE
                            && !clause.keeps(column)
                            && !merge.assignsSourceValue(clause, column))
                    .forEach(column -> reasons.add(clause.kind() + " of " + column.name() + " = "
                            + clause.value(column).sql()
                            + " (a key or partition column must get the value that the row was matched by)"));
        }
        return List.copyOf(reasons);
    }

    private static int conjuncts(Expression condition) {
        return condition instanceof And both ? conjuncts(both.left()) + conjuncts(both.right()) : 1;
    }
}
