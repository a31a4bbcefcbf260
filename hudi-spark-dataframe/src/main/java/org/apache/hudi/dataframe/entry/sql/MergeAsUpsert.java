package org.apache.hudi.dataframe.entry.sql;

import static org.apache.hudi.dataframe.entry.sql.SourceKeys.KEY;
import static org.apache.hudi.dataframe.entry.sql.SourceKeys.PATH;
import static org.apache.spark.sql.functions.col;

import java.util.List;
import java.util.Optional;
import org.apache.hudi.dataframe.plan.Locator;
import org.apache.hudi.dataframe.plan.MergeRules;
import org.apache.hudi.dataframe.planning.RowForm;
import org.apache.hudi.dataframe.rows.schema.Columns;
import org.apache.hudi.dataframe.shim.Catalyst;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GreaterThanOrEqual;

/**
 * The {@code MERGE INTO} that updates and inserts the same row, as {@code UPDATE SET *} and {@code INSERT *} do. That is
 * an upsert, so the table's index does the matching and the target is not joined.
 */
record MergeAsUpsert(Merge merge, MergeClause insert, RowForm form) {
    static Optional<MergeAsUpsert> of(Merge merge) {
        List<MergeClause> clauses = MergeClause.of(merge.plan());
        List<MergeClause.Kind> kinds = clauses.stream().map(MergeClause::kind).toList();
        if (!merge.hasKey() || !kinds.equals(List.of(MergeClause.Kind.UPDATE, MergeClause.Kind.INSERT))) {
            return Optional.empty();
        }
        MergeClause update = clauses.get(0);
        MergeClause insert = clauses.get(1);
        MergeRules rules = merge.write().rules();
        boolean upserts = insert.condition().isEmpty()
                && merge.columns().stream().allMatch(column -> sameValue(merge, update, insert, column))
                && merge.otherTerms().isEmpty()
                && merge.reassigned(insert).isEmpty()
                && rules.orderingFields().size() == merge.ordering().size()
                && merge.ordering().stream()
                        .allMatch(pair -> insert.value(pair.column()).semanticEquals(pair.value()))
                && update.condition().stream().allMatch(condition -> writerChecks(condition, merge, rules));
        RowForm form = update.condition().isPresent() ? RowForm.STRICTLY_ORDERED : RowForm.PLAIN;
        return upserts ? Optional.of(new MergeAsUpsert(merge, insert, form)) : Optional.empty();
    }

    Dataset<Row> rows(Dataset<Row> source) {
        Column[] values = merge.columns().stream()
                .map(column -> Catalyst.column(insert.value(column)).as(column.name()))
                .toArray(Column[]::new);
        return Retyping.to(merge.rowType(), source.select(values));
    }

    /** Whether the index looks wherever {@code ON} matches. Otherwise the upsert holds only if nothing is {@link #missed}. */
    boolean indexFindsEveryMatch() {
        return merge.globalIndex() || merge.matchesPartition();
    }

    /** Says for each stored row with a source row's key, but in another partition, where it is. Reads keys only. */
    Dataset<Row> missed(Dataset<Row> source) {
        Dataset<Row> keys =
                source.select(merge.sourceKey().as(KEY), merge.pathAfter(insert).as(PATH));
        List<Row> partitions = keys.groupBy(PATH).count().collectAsList();
        Dataset<Row> stored = merge.target();
        if (partitions.size() == 1) {
            stored = stored.where(merge.storedPath().notEqual(partitions.get(0).getString(0)));
        }
        Column sameKey = merge.storedKey().equalTo(col(KEY));
        return SourceKeys.narrow(stored, merge.storedKey(), keys, partitions)
                .join(keys, sameKey.and(merge.storedPath().notEqual(col(PATH))))
                .select(new MergeConflicts(merge).elsewhere(col(PATH)));
    }

    private static boolean sameValue(Merge merge, MergeClause update, MergeClause insert, Attribute column) {
        // A row that the index finds already has the source's key, and its partition unless the index is global.
        boolean matchedBy = merge.keyColumns().contains(column)
                || (!merge.globalIndex()
                        && merge.partitionColumns().contains(column)
                        && merge.partitionFields().contains(column.name())
                        && !PartitionPruning.formatsTime(merge.table().config(), column.name()));
        return update.value(column).semanticEquals(insert.value(column)) || (matchedBy && update.keeps(column));
    }

    /** Whether the condition is {@code s.ts >= t.ts}, and the writer learns each stored value before it routes a row. */
    private static boolean writerChecks(Expression condition, Merge merge, MergeRules rules) {
        Locator locator = merge.write().locator();
        boolean scansKeys = locator instanceof Locator.KeyScan || locator instanceof Locator.None;
        return scansKeys
                && !rules.logs()
                && rules.isDelete(Columns.of(merge.write().files().dataType())).isEmpty()
                && merge.ordering().size() == 1
                && condition.semanticEquals(new GreaterThanOrEqual(
                        merge.ordering().get(0).value(), merge.ordering().get(0).column()));
    }
}
