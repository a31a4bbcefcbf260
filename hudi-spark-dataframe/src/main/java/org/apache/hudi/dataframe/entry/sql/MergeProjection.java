package org.apache.hudi.dataframe.entry.sql;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.not;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.apache.hudi.dataframe.plan.Input;
import org.apache.hudi.dataframe.shim.Catalyst;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataTypes;

/** Applies to each joined row the first of some clauses that holds, which gives its {@link Effects}. */
record MergeProjection(Merge merge, List<MergeClause> clauses) {
    private static final String CLAUSE = "_hoodie_merge_clause";

    /** @param carried more columns, of the joined rows */
    Dataset<Row> apply(Dataset<Row> joined, List<Column> carried) {
        Target target = merge.target();
        Column first = functions.when(holds(clauses.get(0)), 0);
        for (int i = 1; i < clauses.size(); i++) {
            first = first.when(holds(clauses.get(i)), i);
        }
        List<Column> columns = new ArrayList<>(carried);
        for (Attribute column : target.columns()) {
            columns.add(byClause(clause -> value(clause, column)).as(column.name()));
        }
        boolean onlyInserts = clauses.stream().allMatch(clause -> clause.kind() == MergeClause.Kind.INSERT);
        Effects.PLACE.forEach(name -> columns.add((onlyInserts ? Catalyst.noText() : target.meta(name)).as(name)));
        columns.add(byClause(clause -> flag(clause.kind() == MergeClause.Kind.DELETE))
                .as(Input.DELETE_COLUMN));
        columns.add(byClause(clause -> flag(merge.mayMove(clause))).as(Effects.MAY_MOVE));
        Dataset<Row> effects = joined.select(col("*"), first.as(CLAUSE))
                .where(col(CLAUSE).isNotNull())
                .select(columns.toArray(Column[]::new));
        // The writer would take such a row for a delete of whatever has its key.
        return effects.where(not(Effects.inserts().and(target.isDeleteMarker(effects))));
    }

    private Column holds(MergeClause clause) {
        Column key = merge.target().storedKey();
        Column kind = clause.when() == MergeClause.When.NOT_MATCHED ? key.isNull() : key.isNotNull();
        return clause.condition().map(Catalyst::column).map(kind::and).orElse(kind);
    }

    private Expression value(MergeClause clause, Attribute column) {
        return clause.kind() == MergeClause.Kind.UPDATE && !merge.leavesAsStored(clause, column)
                ? new Assignments(merge.target().table()).keepingKey(column, clause.value(column))
                : clause.value(column);
    }

    private Column byClause(Function<MergeClause, Expression> choice) {
        List<Expression> values = clauses.stream().map(choice).toList();
        Expression last = values.get(values.size() - 1);
        Column chosen = Catalyst.column(last);
        for (int i = values.size() - 2; i >= 0; i--) {
            if (!values.get(i).equals(last)) {
                chosen = functions
                        .when(col(CLAUSE).equalTo(i), Catalyst.column(values.get(i)))
                        .otherwise(chosen);
            }
        }
        return chosen;
    }

    private static Expression flag(boolean value) {
        return new Literal(value, DataTypes.BooleanType);
    }
}
