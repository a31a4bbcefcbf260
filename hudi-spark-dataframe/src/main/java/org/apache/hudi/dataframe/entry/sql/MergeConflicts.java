package org.apache.hudi.dataframe.entry.sql;

import static org.apache.spark.sql.functions.concat;
import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.not;
import static org.apache.spark.sql.functions.when;

import java.util.ArrayList;
import java.util.List;
import org.apache.hudi.dataframe.reasons.Refusal;
import org.apache.hudi.dataframe.shim.Catalyst;
import org.apache.hudi.exception.HoodieException;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;

/** Finds the joined rows of a {@code MERGE INTO} for which a Hudi table cannot hold what the clause means. */
record MergeConflicts(Merge merge) {
    /** Each is null, or says why the clause cannot be applied to the row. None if the statement alone rules that out. */
    List<Column> of(MergeClause clause) {
        List<Column> conflicts = new ArrayList<>();
        for (Attribute column : merge.reassigned(clause)) {
            Column named = Catalyst.column(merge.sourceValue(column).orElseThrow());
            String cause = ": " + column.name() + " is assigned another value than ON names for it. Assign that"
                    + " value, or delete the row and insert it again";
            conflicts.add(when(
                    not(Catalyst.column(clause.value(column)).eqNullSafe(named)),
                    concat(lit("Cannot merge key "), merge.sourceKey(), ending(Refusal.IDENTITY_ASSIGNED, cause))));
        }
        if (clause.kind() == MergeClause.Kind.UPDATE && mayLeavePartition(clause)) {
            Column path = merge.pathAfter(clause);
            conflicts.add(when(path.notEqual(merge.storedPath()), elsewhere(path)));
        }
        if (clause.kind() == MergeClause.Kind.INSERT && !merge.unmatchingTerms().isEmpty()) {
            List<String> terms =
                    merge.unmatchingTerms().stream().map(Expression::sql).toList();
            String cause = ": the table holds it, in a row that fails " + terms
                    + " in ON. Move that term into the WHEN clauses";
            conflicts.add(concat(lit("Cannot insert key "), merge.storedKey(), ending(Refusal.DUPLICATE_KEY, cause)));
        }
        return conflicts;
    }

    /** For a stored row that the statement would put into this other partition. */
    Column elsewhere(Column path) {
        return concat(
                lit("Cannot merge key "),
                merge.storedKey(),
                lit(": it is stored in partition '"),
                merge.storedPath(),
                lit("', and the statement would put it into '"),
                path,
                ending(
                        Refusal.PARTITION_MOVE,
                        merge.hasKey()
                                ? "'. Name the partition columns in ON to keep a row in each partition, or use a global"
                                        + " index (hoodie.index.type) to move the row"
                                : "'. Delete the row and insert it again"));
    }

    /** Throws the first of these messages that is not null. */
    static void requireNone(Dataset<Row> rows, Column message) {
        for (Row conflict : rows.where(message.isNotNull()).select(message).takeAsList(1)) {
            throw new HoodieException(conflict.getString(0));
        }
    }

    private static Column ending(Refusal code, String text) {
        return lit(code.message(text + ". Nothing was written."));
    }

    private boolean mayLeavePartition(MergeClause clause) {
        return !(merge.hasKey() && merge.globalIndex())
                && merge.partitionColumns().stream()
                        .anyMatch(column ->
                                !clause.keeps(column) && !(merge.hasKey() && merge.assignsSourceValue(clause, column)));
    }
}
