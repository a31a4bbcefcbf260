package org.apache.hudi.dataframe.entry.sql;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.hudi.dataframe.shim.Scala;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.plans.logical.Assignment;
import org.apache.spark.sql.catalyst.plans.logical.InsertAction;
import org.apache.spark.sql.catalyst.plans.logical.MergeAction;
import org.apache.spark.sql.catalyst.plans.logical.MergeIntoTable;
import org.apache.spark.sql.catalyst.plans.logical.UpdateAction;

/**
 * One {@code WHEN} clause of a {@code MERGE INTO}.
 *
 * @param values what it assigns to the target's columns, which {@link CurrentMerge} has given their types
 */
record MergeClause(Kind kind, Optional<Expression> condition, Map<ExprId, Expression> values) {
    enum Kind {
        UPDATE,
        DELETE,
        INSERT
    }

    /** The matched clauses, then the others, each in the statement's order. Assignments must name whole columns. */
    static List<MergeClause> of(MergeIntoTable merge) {
        return actions(merge).map(MergeClause::of).toList();
    }

    static Stream<MergeAction> actions(MergeIntoTable merge) {
        return Stream.concat(
                Scala.list(merge.matchedActions()).stream(), Scala.list(merge.notMatchedActions()).stream());
    }

    static List<Assignment> assignments(MergeAction action) {
        if (action instanceof UpdateAction update) {
            return Scala.list(update.assignments());
        }
        return action instanceof InsertAction insert ? Scala.list(insert.assignments()) : List.of();
    }

    private static MergeClause of(MergeAction action) {
        Map<ExprId, Expression> values = new HashMap<>();
        for (Assignment assignment : assignments(action)) {
            Attribute column = (Attribute) assignment.key();
            values.putIfAbsent(column.exprId(), assignment.value());
        }
        Kind matched = action instanceof UpdateAction ? Kind.UPDATE : Kind.DELETE;
        return new MergeClause(
                action instanceof InsertAction ? Kind.INSERT : matched,
                action.condition().isDefined() ? Optional.of(action.condition().get()) : Optional.empty(),
                values);
    }

    /** An update keeps the columns that it does not assign. The other clauses leave them null. */
    Expression value(Attribute column) {
        return values.getOrDefault(
                column.exprId(), kind == Kind.UPDATE ? column : new Literal(null, column.dataType()));
    }

    boolean keeps(Attribute column) {
        return value(column).semanticEquals(column);
    }
}
