package org.apache.hudi.dataframe.sql;

import java.util.List;
import java.util.Optional;
import org.apache.hudi.dataframe.compat.Datasets;
import org.apache.hudi.dataframe.config.Columns;
import org.apache.hudi.dataframe.config.MergeRules;
import org.apache.hudi.dataframe.config.RowForm;
import org.apache.hudi.dataframe.config.WriteSettings;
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
record MergeAsUpsert(Dataset<Row> rows, RowForm form) {
    static Optional<MergeAsUpsert> of(Merge merge) {
        List<MergeClause> clauses = MergeClause.of(merge.plan());
        if (!merge.hasKey()
                || !clauses.stream()
                        .map(MergeClause::kind)
                        .toList()
                        .equals(List.of(MergeClause.Kind.UPDATE, MergeClause.Kind.INSERT))) {
            return Optional.empty();
        }
        MergeClause update = clauses.get(0);
        MergeClause insert = clauses.get(1);
        MergeRules rules = new MergeRules(merge.settings().config(), merge.tableConfig());
        boolean upserts = insert.condition().isEmpty()
                && merge.columns().stream().allMatch(column -> sameValue(merge, update, insert, column))
                && merge.partitionColumns().stream().allMatch(column -> merge.assignsSourceValue(insert, column))
                && rules.orderingFields().size() == merge.ordering().size()
                && merge.ordering().stream()
                        .allMatch(pair -> insert.value(pair.column()).semanticEquals(pair.value()))
                && update.condition()
                        .map(condition -> writerChecks(condition, merge, rules))
                        .orElse(true);
        if (!upserts) {
            return Optional.empty();
        }
        Column[] values = merge.columns().stream()
                .map(column -> new Column(insert.value(column)).as(column.name()))
                .toArray(Column[]::new);
        Dataset<Row> rows =
                Datasets.of(merge.spark(), merge.plan().sourceTable()).select(values);
        return Optional.of(new MergeAsUpsert(
                Retyping.to(merge.settings().rows().schema(), rows),
                update.condition().isPresent() ? RowForm.STRICTLY_ORDERED : RowForm.PLAIN));
    }

    private static boolean sameValue(Merge merge, MergeClause update, MergeClause insert, Attribute column) {
        // A matched row already has the source's values in the columns that it was matched by.
        boolean matchedBy = merge.keyColumns().contains(column)
                || (merge.matchesPartition() && merge.partitionColumns().contains(column));
        return update.value(column).semanticEquals(insert.value(column)) || (matchedBy && update.keeps(column));
    }

    /** Whether the condition is {@code s.ts >= t.ts}, and the writer learns each stored value before it routes a row. */
    private static boolean writerChecks(Expression condition, Merge merge, MergeRules rules) {
        WriteSettings settings = merge.settings();
        boolean scansKeys =
                switch (settings.config().getIndexType()) {
                    case SIMPLE, GLOBAL_SIMPLE, BLOOM, GLOBAL_BLOOM -> true;
                    default -> false;
                };
        return scansKeys
                && !settings.mergeOnRead()
                && rules.deleteMarker(Columns.of(settings.fileType())).isEmpty()
                && merge.ordering().size() == 1
                && condition.semanticEquals(new GreaterThanOrEqual(
                        merge.ordering().get(0).value(), merge.ordering().get(0).column()));
    }
}
