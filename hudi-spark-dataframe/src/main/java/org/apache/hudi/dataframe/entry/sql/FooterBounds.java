package org.apache.hudi.dataframe.entry.sql;

import java.time.LocalDate;
import java.util.List;
import java.util.stream.Stream;
import org.apache.hudi.dataframe.shim.LogicalPlans;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.EqualTo;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GreaterThan;
import org.apache.spark.sql.catalyst.expressions.GreaterThanOrEqual;
import org.apache.spark.sql.catalyst.expressions.LessThan;
import org.apache.spark.sql.catalyst.expressions.LessThanOrEqual;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.Or;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.types.DataTypes;

/**
 * Lets Parquet skip files and row groups by dates and times, which {@link SnapshotScan} hides from it. Spark may round
 * such a bound to a file's unit, and that loses no row as long as the bound includes itself.
 */
final class FooterBounds {
    /** Spark moves earlier bounds to the calendar of an old file, and not always in order. */
    private static final LocalDate EARLIEST = LocalDate.of(1901, 1, 1);

    private FooterBounds() {}

    /** The rows of a table, as {@link CurrentTable} gives them, for which the condition holds. */
    static LogicalPlan filter(SqlTable table, LogicalPlan rows, Expression condition) {
        return new Filter(condition, bounded(table, rows, Terms.of(condition)));
    }

    private static LogicalPlan bounded(SqlTable table, LogicalPlan rows, List<Expression> terms) {
        if (rows.children().nonEmpty()) {
            return rows.mapChildren(child -> bounded(table, child, terms));
        }
        List<Expression> bounds =
                terms.stream().flatMap(term -> bounds(table, rows, term)).toList();
        return bounds.isEmpty() ? rows : new Filter(Terms.all(bounds), rows);
    }

    private static Stream<Expression> bounds(SqlTable table, LogicalPlan leaf, Expression term) {
        boolean less = term instanceof LessThan || term instanceof LessThanOrEqual;
        if (!less && !(term instanceof GreaterThan || term instanceof GreaterThanOrEqual || term instanceof EqualTo)) {
            return Stream.empty();
        }
        Expression low = term.children().apply(less ? 0 : 1);
        Expression high = term.children().apply(less ? 1 : 0);
        Stream<Expression> rising = inOrder(table, leaf, low, high);
        return term instanceof EqualTo ? Stream.concat(rising, inOrder(table, leaf, high, low)) : rising;
    }

    /** Present if one side is a stored date or time, and the other a constant. */
    private static Stream<Expression> inOrder(SqlTable table, LogicalPlan leaf, Expression low, Expression high) {
        Expression bound = low instanceof Attribute ? high : low;
        if (!((low instanceof Attribute ? low : high) instanceof Attribute column)
                || !Terms.followsFrom(List.of(), bound)
                || !List.of(DataTypes.DateType, DataTypes.TimestampType).contains(column.dataType())
                || List.of(table.catalog().partitionFields()).contains(column.name())) {
            return Stream.empty();
        }
        Expression earliest =
                LogicalPlans.strictCast(Literal.create(EARLIEST, DataTypes.DateType), column.dataType(), "UTC");
        return table.find(leaf, column.name()).stream()
                .<Expression>map(stored -> low instanceof Attribute
                        ? new LessThanOrEqual(stored, bound)
                        : new GreaterThanOrEqual(stored, bound))
                .map(within -> new Or(new LessThan(bound, earliest), within));
    }
}
