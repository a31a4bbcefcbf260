package org.apache.hudi.dataframe.entry.sql;

import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.hudi.dataframe.plan.Matches;
import org.apache.hudi.dataframe.rows.schema.Columns;
import org.apache.hudi.dataframe.shim.Catalyst;
import org.apache.hudi.dataframe.shim.Datasets;
import org.apache.hudi.dataframe.shim.Scala;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.MergeIntoTable;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;

/**
 * A {@code MERGE INTO} in the terms of its table.
 *
 * @param ordering the source's value for each ordering field; none unless it has them all
 */
record Merge(
        MergeIntoTable plan, Target target, List<MergeClause> clauses, MergeCondition on, List<Expression> ordering) {
    static Merge of(MergeIntoTable plan, Target target) {
        List<MergeClause> clauses = MergeClause.of(plan, new Assignments(target.table()));
        List<Optional<Expression>> ordering = target.table().catalog().orderingFields().stream()
                .map(field -> orderingValue(field, plan, target, clauses))
                .toList();
        return new Merge(
                plan,
                target,
                clauses,
                MergeCondition.of(plan, target),
                ordering.stream().allMatch(Optional::isPresent)
                        ? ordering.stream().map(Optional::orElseThrow).toList()
                        : List.of());
    }

    /** The source's column of that name, or else what a clause works out for it from the source. */
    private static Optional<Expression> orderingValue(
            String field, MergeIntoTable plan, Target target, List<MergeClause> clauses) {
        SqlTable table = target.table();
        List<Attribute> source = Scala.list(plan.sourceTable().output());
        Stream<Expression> named = target.column(field).stream()
                .flatMap(column -> table
                        .find(plan.sourceTable(), field)
                        .filter(value -> Cast.canUpCast(value.dataType(), column.dataType()))
                        .map(new AssignedValue(table.conf(), field, column.dataType())::of)
                        .stream());
        Stream<Expression> assigned = clauses.stream()
                .flatMap(clause -> Columns.path(name -> target.column(name).map(clause::value), field).stream())
                .filter(value -> value.references().nonEmpty() && Terms.followsFrom(source, value));
        return Stream.concat(named, assigned).findFirst();
    }

    Dataset<Row> source() {
        return Datasets.of(target.table().spark(), plan.sourceTable());
    }

    List<MergeClause> clauses(MergeClause.When... when) {
        return clauses.stream()
                .filter(clause -> List.of(when).contains(clause.when()))
                .toList();
    }

    /** Whether {@code ON} names the whole key, and that is the key which a source row inserts. */
    boolean matchesByKey() {
        List<Attribute> key = target.keyColumns();
        return target.hasKey() && key.size() == target.keyFields().size() && on.names(key) && insertsAsNamed(key);
    }

    /** Whether a source row meets stored rows by its key, and in the one partition that {@code ON} names. */
    boolean matchesByPartition() {
        return matchesByKey() && !target.globalIndex() && on.names(target.partitionColumns());
    }

    /** Whether several source rows for one stored row are its versions, of which the latest counts. */
    boolean takesLatest() {
        return target.hasKey()
                ? matchesByKey()
                        && (!ordering.isEmpty()
                                || target.table().catalog().orderingFields().isEmpty())
                : !ordering.isEmpty();
    }

    /** Whether the latest of several source rows for a new key is inserted. Otherwise they are refused. */
    boolean insertsLatest() {
        return target.hasKey() && takesLatest() && target.write().changesRows();
    }

    /** Whether the table cannot hold the key of a source row that has not matched. */
    boolean insertsUnknownKeys() {
        List<Attribute> named = target.partitionColumns().stream()
                .filter(column -> on.sourceValue(column).isPresent())
                .toList();
        return matchesByKey()
                && on.otherTerms().isEmpty()
                && (target.globalIndex() ? named.isEmpty() : insertsAsNamed(named));
    }

    private boolean insertsAsNamed(List<Attribute> columns) {
        return clauses(MergeClause.When.NOT_MATCHED).stream()
                .allMatch(insert -> columns.stream().allMatch(column -> on.isAssignedBy(insert, column)));
    }

    /** Whether the statement alone shows that an update leaves this key or partition column as it is. */
    boolean leavesAsStored(MergeClause update, Attribute column) {
        return update.keeps(column) || (update.when() == MergeClause.When.MATCHED && on.isAssignedBy(update, column));
    }

    /** A global index can be told to leave a row where it is, whatever its partition value. */
    boolean mayMove(MergeClause clause) {
        return clause.kind() == MergeClause.Kind.UPDATE
                && (!target.hasKey()
                        || !target.globalIndex()
                        || target.write().matches().newPartition() == Matches.NewPartition.MOVES)
                && !target.partitionColumns().stream().allMatch(column -> leavesAsStored(clause, column));
    }

    /** Null for a source row without a key, which matches nothing. */
    Column sourceKey() {
        Column hasKey = target.keyColumns().stream()
                .map(column -> on.sourceValue(column).orElseThrow())
                .map(value -> value.dataType().equals(DataTypes.StringType)
                        ? Catalyst.column(value).notEqual("")
                        : Catalyst.column(value).isNotNull())
                .reduce(Column::or)
                .orElseThrow();
        return functions.when(
                hasKey, target.key(column -> on.sourceValue(column).orElseThrow()));
    }

    /** The partition that a source row names, by {@code ON} or by columns of its own. Empty if it lacks a part. */
    Optional<Column> sourcePath() {
        Function<Attribute, Optional<Expression>> values = column -> on.sourceValue(column)
                .or(() -> target.table()
                        .find(plan.sourceTable(), column.name())
                        .filter(value -> DataType.equalsIgnoreNullability(value.dataType(), column.dataType())));
        boolean whole = target.partitionColumns().stream().map(values).allMatch(Optional::isPresent);
        return whole ? Optional.of(target.path(values.andThen(Optional::orElseThrow))) : Optional.empty();
    }
}
