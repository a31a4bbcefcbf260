package org.apache.hudi.dataframe.entry.sql;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.hudi.common.model.HoodieRecord;
import org.apache.hudi.dataframe.plan.WritePlan;
import org.apache.hudi.dataframe.rows.keys.KeyExpressions;
import org.apache.hudi.dataframe.shim.Catalyst;
import org.apache.hudi.dataframe.shim.Datasets;
import org.apache.hudi.dataframe.shim.LegacyMerge;
import org.apache.hudi.dataframe.shim.LogicalPlans;
import org.apache.hudi.dataframe.shim.Scala;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.EqualNullSafe;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.MergeIntoTable;
import org.apache.spark.sql.hudi.HoodieSqlCommonUtils;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;

/**
 * A {@code MERGE INTO} that Hudi has accepted, in the terms of its table.
 *
 * @param write the plan of a write of the target's columns
 * @param identity the source's value for each key and partition column that {@code ON} names
 * @param ordering the source's value for each ordering column
 */
record Merge(
        MergeIntoTable plan,
        SqlTable table,
        WritePlan write,
        List<LegacyMerge.Pair> identity,
        List<LegacyMerge.Pair> ordering) {
    static Merge of(MergeIntoTable plan, LegacyMerge legacy, SqlTable table, WritePlan write) {
        List<LegacyMerge.Pair> identity = legacy.matchedColumns();
        List<LegacyMerge.Pair> ordering =
                legacy.orderingColumns().stream().map(Merge::withColumnType).toList();
        return new Merge(plan, table, write, identity, ordering);
    }

    private static LegacyMerge.Pair withColumnType(LegacyMerge.Pair pair) {
        Attribute column = pair.column();
        return new LegacyMerge.Pair(column, HoodieSqlCommonUtils.castIfNeeded(pair.value(), column.dataType()));
    }

    static List<Attribute> columns(MergeIntoTable plan) {
        return Scala.list(plan.targetTable().output()).stream()
                .filter(column -> !HoodieSqlCommonUtils.isMetaField(column.name()))
                .toList();
    }

    boolean globalIndex() {
        return write.scope() == WritePlan.Scope.TABLE;
    }

    StructType rowType() {
        return LogicalPlans.noRows(columns()).schema();
    }

    Dataset<Row> source() {
        return Datasets.of(table.spark(), plan.sourceTable());
    }

    Dataset<Row> target() {
        return Datasets.of(table.spark(), plan.targetTable());
    }

    /** The target's columns, without the meta columns. */
    List<Attribute> columns() {
        return columns(plan);
    }

    Optional<Attribute> column(String name) {
        return table.find(plan.targetTable(), name);
    }

    boolean hasKey() {
        return table.config().getRecordKeyFields().isPresent();
    }

    List<String> keyFields() {
        return List.of(table.config().getRecordKeyFields().orElse(new String[0]));
    }

    List<String> partitionFields() {
        return List.of(table.config().getPartitionFields().orElse(new String[0]));
    }

    List<Attribute> keyColumns() {
        return keyFields().stream().flatMap(name -> column(name).stream()).toList();
    }

    /** A nested field counts as the column that holds it. */
    List<Attribute> partitionColumns() {
        return partitionFields().stream()
                .flatMap(name -> column(name.split("\\.", -1)[0]).stream())
                .distinct()
                .toList();
    }

    Optional<Expression> sourceValue(Attribute column) {
        return identity.stream()
                .filter(pair -> pair.column().semanticEquals(column))
                .map(LegacyMerge.Pair::value)
                .findFirst();
    }

    /** Whether the clause gives this key or partition column the value that the source has for it. */
    boolean assignsSourceValue(MergeClause clause, Attribute column) {
        return sourceValue(column).filter(clause.value(column)::semanticEquals).isPresent();
    }

    /** The columns named in {@code ON} to which the clause may give another value than the row was matched by. */
    List<Attribute> reassigned(MergeClause clause) {
        if (!hasKey() || clause.kind() == MergeClause.Kind.DELETE) {
            return List.of();
        }
        return Stream.concat(keyColumns().stream(), globalIndex() ? Stream.empty() : partitionColumns().stream())
                .filter(column -> sourceValue(column).isPresent())
                .filter(column -> !clause.keeps(column) && !assignsSourceValue(clause, column))
                .toList();
    }

    /** Whether {@code ON} names the one partition in which a source row meets stored rows. */
    boolean matchesPartition() {
        return !globalIndex()
                && partitionColumns().stream().map(this::sourceValue).allMatch(Optional::isPresent);
    }

    /** The terms of {@code ON} besides those that give the {@link #identity} of a table with a key. */
    List<Expression> otherTerms() {
        if (!hasKey()) {
            return List.of();
        }
        List<Expression> terms =
                new ArrayList<>(conjuncts(plan.mergeCondition()).toList());
        for (LegacyMerge.Pair pair : identity) {
            terms.stream()
                    .filter(term -> term.references().contains(pair.column())
                            && pair.value().references().subsetOf(term.references()))
                    .findFirst()
                    .ifPresent(terms::remove);
        }
        return terms;
    }

    /** The equalities of the partition columns that {@code ON} names. As in a path, a null equals a null. */
    List<Expression> partitionTerms() {
        return partitionColumns().stream()
                .flatMap(column ->
                        sourceValue(column).<Expression>map(value -> new EqualNullSafe(column, value)).stream())
                .toList();
    }

    /** The terms that can fail for the very row that the index finds for a source row. */
    List<Expression> unmatchingTerms() {
        return hasKey() && globalIndex()
                ? Stream.concat(otherTerms().stream(), partitionTerms().stream())
                        .toList()
                : otherTerms();
    }

    Column sourceKey() {
        return key(this::sourceValue);
    }

    /** The partition that a source row names, by {@code ON} or by columns of its own. Empty if it lacks a part. */
    Optional<Column> sourcePath() {
        Function<Attribute, Optional<Expression>> values = column -> sourceValue(column)
                .or(() -> table.find(plan.sourceTable(), column.name())
                        .filter(value -> DataType.equalsIgnoreNullability(value.dataType(), column.dataType())));
        boolean whole = partitionColumns().stream().map(values).allMatch(Optional::isPresent);
        return whole ? Optional.of(path(values)) : Optional.empty();
    }

    Column storedKey() {
        return table.config().populateMetaFields() ? meta(HoodieRecord.RECORD_KEY_METADATA_FIELD) : key(Optional::of);
    }

    Column storedPath() {
        return table.config().populateMetaFields()
                ? meta(HoodieRecord.PARTITION_PATH_METADATA_FIELD)
                : path(Optional::of);
    }

    Column meta(String name) {
        return Catalyst.column(column(name).orElseThrow());
    }

    /** The partition path of the row that the clause leaves. */
    Column pathAfter(MergeClause clause) {
        return path(column -> Optional.of(clause.value(column)));
    }

    /** The partition path of a row with these values in the target's columns. */
    private Column path(Function<Attribute, Optional<Expression>> values) {
        return Catalyst.column(
                write.input().keys().partitionPath(name -> column(name).flatMap(values)));
    }

    private Column key(Function<Attribute, Optional<Expression>> values) {
        KeyExpressions keys = write.input().keys();
        return Catalyst.column(
                keys.recordKey(name -> column(name).flatMap(values).orElseThrow()));
    }

    private static Stream<Expression> conjuncts(Expression condition) {
        return condition instanceof And both
                ? Stream.concat(conjuncts(both.left()), conjuncts(both.right()))
                : Stream.of(condition);
    }
}
