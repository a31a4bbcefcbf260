package org.apache.hudi.dataframe.sql;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.hudi.common.table.HoodieTableConfig;
import org.apache.hudi.dataframe.compat.Scala;
import org.apache.hudi.dataframe.compat.StockMerge;
import org.apache.hudi.dataframe.config.WriteSettings;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.MergeIntoTable;
import org.apache.spark.sql.hudi.HoodieSqlCommonUtils;

/**
 * A {@code MERGE INTO} that Hudi has accepted, in the terms of its table.
 *
 * @param settings those of a write of the target's columns
 * @param identity the source's value for each key and partition column that it has
 * @param ordering the source's value for each ordering column
 */
record Merge(
        MergeIntoTable plan, WriteSettings settings, List<StockMerge.Pair> identity, List<StockMerge.Pair> ordering) {
    static Merge of(MergeIntoTable plan, StockMerge stock, WriteSettings settings) {
        Merge named = new Merge(
                plan,
                settings,
                stock.matchedColumns(),
                stock.orderingColumns().stream()
                        .map(pair -> new StockMerge.Pair(pair.column(), MergeClause.cast(pair.value(), pair.column())))
                        .toList());
        // Hudi looks a key up in the partition of the source's row, whether or not the condition says so.
        List<StockMerge.Pair> identity = new ArrayList<>(named.identity);
        for (Attribute column : named.partitionColumns()) {
            if (named.sourceValue(column).isEmpty()) {
                named.find(plan.sourceTable(), column.name())
                        .ifPresent(value -> identity.add(new StockMerge.Pair(column, MergeClause.cast(value, column))));
            }
        }
        return new Merge(plan, settings, identity, named.ordering);
    }

    static List<Attribute> columns(MergeIntoTable plan) {
        return Scala.list(plan.targetTable().output()).stream()
                .filter(column -> !HoodieSqlCommonUtils.isMetaField(column.name()))
                .toList();
    }

    SparkSession spark() {
        return settings.request().spark();
    }

    /** The target's columns, without the meta columns. */
    List<Attribute> columns() {
        return columns(plan);
    }

    Optional<Attribute> column(String name) {
        return find(plan.targetTable(), name);
    }

    HoodieTableConfig tableConfig() {
        return settings.target().tableConfig();
    }

    boolean hasKey() {
        return tableConfig().getRecordKeyFields().isPresent();
    }

    List<String> keyFields() {
        return List.of(tableConfig().getRecordKeyFields().orElse(new String[0]));
    }

    List<String> partitionFields() {
        return List.of(tableConfig().getPartitionFields().orElse(new String[0]));
    }

    List<Attribute> keyColumns() {
        return keyFields().stream().flatMap(name -> column(name).stream()).toList();
    }

    List<Attribute> partitionColumns() {
        return partitionFields().stream().flatMap(name -> column(name).stream()).toList();
    }

    Optional<Expression> sourceValue(Attribute column) {
        return identity.stream()
                .filter(pair -> pair.column().semanticEquals(column))
                .map(StockMerge.Pair::value)
                .findFirst();
    }

    /** Whether the clause gives this key or partition column the value that the source has for it. */
    boolean assignsSourceValue(MergeClause clause, Attribute column) {
        return sourceValue(column).filter(clause.value(column)::semanticEquals).isPresent();
    }

    /** Whether a source row meets stored rows of its own partition only. Otherwise its key alone decides. */
    boolean matchesPartition() {
        return !settings.globalIndex()
                && partitionColumns().stream()
                        .allMatch(column -> sourceValue(column).isPresent());
    }

    private Optional<Attribute> find(LogicalPlan side, String name) {
        return Scala.list(side.output()).stream()
                .filter(column ->
                        (Boolean) spark().sessionState().conf().resolver().apply(column.name(), name))
                .findFirst();
    }
}
