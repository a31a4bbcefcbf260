package org.apache.hudi.dataframe.entry.sql;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.hudi.dataframe.shim.Scala;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.EqualNullSafe;
import org.apache.spark.sql.catalyst.expressions.EqualTo;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.plans.logical.MergeIntoTable;

/**
 * The {@code ON} of a {@code MERGE INTO}.
 *
 * @param sourceValues for each key or partition column that it equates with the source
 * @param otherTerms all but those equalities
 */
record MergeCondition(Map<ExprId, Expression> sourceValues, List<Expression> otherTerms) {
    static MergeCondition of(MergeIntoTable plan, Target target) {
        List<Attribute> source = Scala.list(plan.sourceTable().output());
        List<Attribute> identity = Stream.concat(target.keyColumns().stream(), target.partitionColumns().stream())
                .toList();
        Map<ExprId, Expression> values = new HashMap<>();
        List<Expression> others = new ArrayList<>();
        for (Expression term : Terms.of(plan.mergeCondition())) {
            List<Expression> sides =
                    term instanceof EqualTo || term instanceof EqualNullSafe ? Scala.list(term.children()) : List.of();
            Optional<Attribute> column = identity.stream()
                    .filter(named -> !values.containsKey(named.exprId())
                            && sides.stream().anyMatch(named::semanticEquals))
                    .findFirst();
            Optional<Expression> value = sides.stream()
                    .filter(side -> side.references().nonEmpty() && Terms.followsFrom(source, side))
                    .findFirst();
            if (column.isPresent() && value.isPresent()) {
                values.put(column.get().exprId(), value.get());
            } else if (!term.equals(Literal.TrueLiteral())) {
                others.add(term);
            }
        }
        return new MergeCondition(values, others);
    }

    Optional<Expression> sourceValue(Attribute column) {
        return Optional.ofNullable(sourceValues.get(column.exprId()));
    }

    boolean names(List<Attribute> columns) {
        return columns.stream().map(this::sourceValue).allMatch(Optional::isPresent);
    }

    /** Whether the clause gives this column the value that the source has for it here. */
    boolean isAssignedBy(MergeClause clause, Attribute column) {
        return sourceValue(column)
                .filter(value -> Terms.sameValue(value, clause.value(column)))
                .isPresent();
    }
}
