package org.apache.hudi.dataframe.entry.sql;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.hudi.dataframe.shim.LogicalPlans;
import org.apache.hudi.dataframe.shim.Scala;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.plans.logical.InsertAction;
import org.apache.spark.sql.catalyst.plans.logical.MergeAction;
import org.apache.spark.sql.catalyst.plans.logical.MergeIntoTable;
import org.apache.spark.sql.catalyst.plans.logical.UpdateAction;

/**
 * One {@code WHEN} clause of a {@code MERGE INTO}.
 *
 * @param values what it assigns to whole columns of the target, in their types
 */
record MergeClause(When when, Kind kind, Optional<Expression> condition, Map<ExprId, Expression> values) {
    enum When {
        MATCHED,
        NOT_MATCHED,
        NOT_MATCHED_BY_SOURCE
    }

    enum Kind {
        UPDATE,
        DELETE,
        INSERT
    }

    /** Those of each {@link When} are in the statement's order. */
    static List<MergeClause> of(MergeIntoTable merge, Assignments assignments) {
        List<MergeClause> clauses = new ArrayList<>();
        for (When when : When.values()) {
            Scala.list(
                            switch (when) {
                                case MATCHED -> merge.matchedActions();
                                case NOT_MATCHED -> merge.notMatchedActions();
                                case NOT_MATCHED_BY_SOURCE -> merge.notMatchedBySourceActions();
                            })
                    .forEach(action -> clauses.add(of(when, action, assignments)));
        }
        return clauses;
    }

    private static MergeClause of(When when, MergeAction action, Assignments assignments) {
        Optional<Expression> condition =
                action.condition().isDefined() ? Optional.of(action.condition().get()) : Optional.empty();
        if (action instanceof UpdateAction update) {
            return new MergeClause(
                    when, Kind.UPDATE, condition, assignments.ofUpdate(Scala.list(update.assignments())));
        }
        return action instanceof InsertAction insert
                ? new MergeClause(when, Kind.INSERT, condition, assignments.ofInsert(Scala.list(insert.assignments())))
                : new MergeClause(when, Kind.DELETE, condition, Map.of());
    }

    /** An update keeps the columns that it does not assign, and an insert leaves them null. */
    Expression value(Attribute column) {
        return switch (kind) {
            case UPDATE -> values.getOrDefault(column.exprId(), column);
            case INSERT -> values.getOrDefault(column.exprId(), new Literal(null, column.dataType()));
            // None of a delete's values is stored, but it has to be a valid row on its way.
            case DELETE ->
                column.nullable() ? new Literal(null, column.dataType()) : LogicalPlans.zero(column.dataType());
        };
    }

    boolean keeps(Attribute column) {
        return value(column).semanticEquals(column);
    }
}
