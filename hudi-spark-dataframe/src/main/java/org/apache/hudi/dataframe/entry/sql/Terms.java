package org.apache.hudi.dataframe.entry.sql;

import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;
import org.apache.hudi.dataframe.shim.Scala;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.SubqueryExpression;

/** Takes conditions apart, and puts them together. */
final class Terms {
    private Terms() {}

    static List<Expression> of(Expression condition) {
        return condition instanceof And both
                ? Stream.concat(of(both.left()).stream(), of(both.right()).stream())
                        .toList()
                : List.of(condition);
    }

    static Expression all(Collection<Expression> terms) {
        return terms.stream().reduce(And::new).orElse(Literal.TrueLiteral());
    }

    /** Whether the value follows from these columns alone, so that it may be evaluated early, or twice. */
    static boolean followsFrom(Collection<Attribute> columns, Expression value) {
        return value.deterministic() && !SubqueryExpression.hasSubquery(value) && usesOnly(columns, value);
    }

    static boolean usesOnly(Collection<Attribute> columns, Expression value) {
        return Scala.list(value.references().toSeq()).stream()
                .allMatch(used -> columns.stream().anyMatch(used::semanticEquals));
    }

    /** Casts of one value to one type count as equal: they differ only in whether a misfit fails. */
    static boolean sameValue(Expression one, Expression other) {
        if (one instanceof Cast first && other instanceof Cast second) {
            return first.dataType().equals(second.dataType()) && first.child().semanticEquals(second.child());
        }
        return one.semanticEquals(other);
    }
}
