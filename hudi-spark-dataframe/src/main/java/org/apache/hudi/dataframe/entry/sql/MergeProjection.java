package org.apache.hudi.dataframe.entry.sql;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.lit;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.hudi.common.model.HoodieRecord;
import org.apache.hudi.dataframe.plan.Input;
import org.apache.hudi.dataframe.planning.RowForm;
import org.apache.hudi.dataframe.shim.Catalyst;
import org.apache.hudi.dataframe.shim.LegacyMerge;
import org.apache.hudi.dataframe.shim.Scala;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;

/** Applies the first clause that holds to each joined row, giving rows of {@link RowForm#MERGED}. */
record MergeProjection(Merge merge, List<MergeClause> clauses, MergeConflicts conflicts) {
    private static final String CLAUSE = "_hoodie_merge_clause";
    private static final String CONFLICT = "_hoodie_merge_conflict";

    private static final List<String> KEY_AND_PATH =
            List.of(HoodieRecord.RECORD_KEY_METADATA_FIELD, HoodieRecord.PARTITION_PATH_METADATA_FIELD);

    MergeProjection(Merge merge) {
        this(merge, MergeClause.of(merge.plan()), new MergeConflicts(merge));
    }

    /** All that a keyed table's join has to read of the target. */
    Column[] storedColumns() {
        Stream<String> meta = (readsStoredValues() ? HoodieRecord.HOODIE_META_COLUMNS : KEY_AND_PATH).stream();
        return Stream.concat(meta.map(name -> merge.column(name).orElseThrow()), storedValues().stream())
                .distinct()
                .map(Catalyst::column)
                .toArray(Column[]::new);
    }

    /** The stored row that a joined row stands for. Null if it stands for every copy of its key, or for none. */
    Column sequenceNumber() {
        return ofCopy(HoodieRecord.COMMIT_SEQNO_METADATA_FIELD);
    }

    private Column ofCopy(String metaColumn) {
        return !merge.hasKey() || readsStoredValues() ? merge.meta(metaColumn) : Catalyst.noText();
    }

    /** The rows of {@link #apply}, as they will be written. */
    static Dataset<Row> unchecked(Dataset<Row> rows) {
        return rows.drop(CONFLICT);
    }

    /** The same, once no row has been found that the table cannot hold. */
    Dataset<Row> checked(Dataset<Row> rows, HeldRows held) {
        if (clauses.stream().allMatch(clause -> conflicts.of(clause).isEmpty())) {
            return unchecked(rows);
        }
        Dataset<Row> kept = held.hold(rows);
        MergeConflicts.requireNone(kept, col(CONFLICT));
        return unchecked(kept);
    }

    boolean readsStoredValues() {
        return !storedValues().isEmpty();
    }

    /** @param reduce drops some of the rows for which a clause holds */
    Dataset<Row> apply(Dataset<Row> joined, UnaryOperator<Dataset<Row>> reduce) {
        Column key = merge.storedKey();
        Column matched = merge.unmatchingTerms().stream()
                .map(term -> Catalyst.column(term).eqNullSafe(true))
                .reduce(key.isNotNull(), Column::and);
        List<Column> holds = clauses.stream()
                .map(clause -> (clause.kind() == MergeClause.Kind.INSERT ? functions.not(matched) : matched)
                        .and(clause.condition().map(Catalyst::column).orElse(lit(true))))
                .toList();
        Column first = functions.when(holds.get(0), 0);
        for (int i = 1; i < holds.size(); i++) {
            first = first.when(holds.get(i), i);
        }

        List<Column> columns = new ArrayList<>();
        merge.columns()
                .forEach(column -> columns.add(byClause(clause -> Catalyst.column(value(clause, column)))
                        .as(column.name())));
        StructType type = merge.rowType();
        Map<String, Column> marks = new LinkedHashMap<>();
        marks.put(HoodieRecord.RECORD_KEY_METADATA_FIELD, key);
        marks.put(
                HoodieRecord.PARTITION_PATH_METADATA_FIELD,
                byClause(clause -> mayMove(clause) ? Catalyst.noText() : merge.storedPath()));
        marks.put(HoodieRecord.FILENAME_METADATA_FIELD, ofCopy(HoodieRecord.FILENAME_METADATA_FIELD));
        marks.put(HoodieRecord.COMMIT_SEQNO_METADATA_FIELD, sequenceNumber());
        marks.put(CONFLICT, byClause(this::conflict));
        for (Map.Entry<String, Column> mark : marks.entrySet()) {
            columns.add(mark.getValue().as(mark.getKey()));
            type = type.add(mark.getKey(), DataTypes.StringType);
        }
        columns.add(byClause(clause -> lit(clause.kind() == MergeClause.Kind.DELETE))
                .as(Input.DELETE_COLUMN));
        Dataset<Row> accepted =
                joined.select(col("*"), first.as(CLAUSE)).where(col(CLAUSE).isNotNull());
        return Retyping.to(
                type.add(Input.DELETE_COLUMN, DataTypes.BooleanType, false),
                reduce.apply(accepted).select(columns.toArray(Column[]::new)));
    }

    private Column conflict(MergeClause clause) {
        return conflicts.of(clause).stream()
                .reduce((first, next) -> functions.coalesce(first, next))
                .orElseGet(Catalyst::noText);
    }

    private Column byClause(Function<MergeClause, Column> choice) {
        List<Column> values = clauses.stream().map(choice).toList();
        Column last = values.get(values.size() - 1);
        Column chosen = last;
        for (int i = values.size() - 2; i >= 0; i--) {
            if (!Catalyst.expression(values.get(i)).semanticEquals(Catalyst.expression(last))) {
                chosen = functions.when(col(CLAUSE).equalTo(i), values.get(i)).otherwise(chosen);
            }
        }
        return chosen;
    }

    private Expression value(MergeClause clause, Attribute column) {
        if (clause.kind() != MergeClause.Kind.DELETE) {
            return clause.value(column);
        }
        // A delete is stored with its ordering value at most, but has to be a valid row on its way.
        return merge.ordering().stream()
                .filter(pair -> pair.column().semanticEquals(column))
                .map(LegacyMerge.Pair::value)
                .findFirst()
                .orElse(column.nullable() ? clause.value(column) : column);
    }

    /** Under a global index the writer decides whether an update with a new partition value moves its row. */
    private boolean mayMove(MergeClause clause) {
        return clause.kind() == MergeClause.Kind.UPDATE
                && merge.hasKey()
                && merge.globalIndex()
                && !merge.partitionColumns().stream().allMatch(clause::keeps);
    }

    private List<Attribute> storedValues() {
        List<Expression> used = new ArrayList<>(merge.unmatchingTerms());
        used.addAll(merge.matchesPartition() ? List.of() : merge.partitionTerms());
        for (MergeClause clause : clauses) {
            clause.condition().ifPresent(used::add);
            merge.columns().forEach(column -> used.add(value(clause, column)));
        }
        return Scala.list(merge.plan().targetTable().output()).stream()
                .filter(column -> !KEY_AND_PATH.contains(column.name()))
                .filter(column ->
                        used.stream().anyMatch(value -> value.references().contains(column)))
                .toList();
    }
}
