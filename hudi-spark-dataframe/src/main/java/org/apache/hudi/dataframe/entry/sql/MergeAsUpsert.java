package org.apache.hudi.dataframe.entry.sql;

import static org.apache.hudi.dataframe.entry.sql.TargetScans.KEY;
import static org.apache.hudi.dataframe.entry.sql.TargetScans.PATH;
import static org.apache.spark.sql.functions.col;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.hudi.dataframe.plan.Locator;
import org.apache.hudi.dataframe.plan.MergeRules;
import org.apache.hudi.dataframe.plan.WritePlan;
import org.apache.hudi.dataframe.planning.RowForm;
import org.apache.hudi.dataframe.rows.schema.Columns;
import org.apache.hudi.dataframe.shim.Catalyst;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GreaterThanOrEqual;
import org.apache.spark.sql.catalyst.expressions.Literal;

/**
 * The {@code MERGE INTO} that updates and inserts the same row, as {@code UPDATE SET *} and {@code INSERT *} do. That is
 * an upsert, so the table's index does the matching and the target is not joined.
 */
record MergeAsUpsert(Merge merge, Target target, MergeClause insert, RowForm form) {
    static Optional<MergeAsUpsert> of(Merge merge) {
        List<MergeClause.Kind> kinds =
                merge.clauses().stream().map(MergeClause::kind).toList();
        if (!merge.matchesByKey() || !kinds.equals(List.of(MergeClause.Kind.UPDATE, MergeClause.Kind.INSERT))) {
            return Optional.empty();
        }
        Target target = merge.target();
        MergeClause update = merge.clauses().get(0);
        MergeClause insert = merge.clauses().get(1);
        List<Optional<Expression>> ordering = target.write().rules().orderingFields().stream()
                .map(field -> Columns.path(name -> target.column(name).map(insert::value), field))
                .toList();
        boolean upserts = insert.condition().isEmpty()
                && target.columns().stream().allMatch(column -> sameValue(merge, update, insert, column))
                && (target.globalIndex() ? merge.on().otherTerms().isEmpty() : merge.insertsUnknownKeys())
                && merge.takesLatest()
                && ordering.size() == merge.ordering().size()
                && IntStream.range(0, ordering.size())
                        .allMatch(i -> ordering.get(i)
                                .filter(merge.ordering().get(i)::semanticEquals)
                                .isPresent())
                && update.condition().stream().allMatch(condition -> writerChecks(condition, merge));
        RowForm form = update.condition().isPresent() ? RowForm.STRICTLY_ORDERED : RowForm.PLAIN;
        return upserts ? Optional.of(new MergeAsUpsert(merge, target, insert, form)) : Optional.empty();
    }

    Dataset<Row> rows(Dataset<Row> source) {
        Column[] values = target.columns().stream()
                .map(column -> Catalyst.column(insert.value(column)).as(column.name()))
                .toArray(Column[]::new);
        return Retyping.to(target.rowType(), source.select(values));
    }

    /** Whether the index looks wherever {@code ON} matches. Otherwise the upsert holds only if nothing is {@link #missed}. */
    boolean indexFindsEveryMatch() {
        return target.globalIndex() || merge.matchesByPartition();
    }

    /** The key of a stored row that a source row has too, but in another partition. Reads keys only. */
    Optional<String> missed(Dataset<Row> source, TargetScans scans) {
        Dataset<Row> keys = source.select(
                merge.sourceKey().as(KEY), target.path(insert::value).as(PATH));
        List<Row> partitions = keys.select(PATH).distinct().takeAsList(2);
        Dataset<Row> stored = scans.withKeys(new TargetScans.Search(keys, Map.of(), false), Literal.TrueLiteral());
        if (partitions.size() == 1) {
            stored = stored.where(target.storedPath().notEqual(partitions.get(0).getString(0)));
        }
        return stored
                .join(
                        keys,
                        target.storedKey()
                                .equalTo(col(KEY))
                                .and(target.storedPath().notEqual(col(PATH))))
                .select(KEY)
                .takeAsList(1)
                .stream()
                .map(row -> row.getString(0))
                .findFirst();
    }

    private static boolean sameValue(Merge merge, MergeClause update, MergeClause insert, Attribute column) {
        Target target = merge.target();
        // A row that the index finds already has the source's key, and its partition unless the index is global.
        boolean matchedBy = target.keyColumns().contains(column)
                || (!target.globalIndex()
                        && target.partitionColumns().contains(column)
                        && target.partitionFields().contains(column.name())
                        && !PartitionPruning.formatsTime(target.table().config(), column.name()));
        return update.value(column).semanticEquals(insert.value(column)) || (matchedBy && update.keeps(column));
    }

    /** Whether the condition is {@code s.ts >= t.ts}, and the writer learns each stored value before it routes a row. */
    private static boolean writerChecks(Expression condition, Merge merge) {
        WritePlan write = merge.target().write();
        MergeRules rules = write.rules();
        return (write.locator() instanceof Locator.KeyScan || write.locator() instanceof Locator.None)
                && !rules.logs()
                && rules.isDelete(Columns.of(write.files().dataType())).isEmpty()
                && merge.ordering().size() == 1
                && condition.semanticEquals(new GreaterThanOrEqual(
                        merge.ordering().get(0),
                        rules.ordering(Columns.of(merge.target().columns()))));
    }
}
