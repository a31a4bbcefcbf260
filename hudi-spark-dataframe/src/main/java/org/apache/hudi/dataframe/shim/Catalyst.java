package org.apache.hudi.dataframe.shim;

import java.util.Comparator;
import java.util.List;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.expressions.Ascending$;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.CreateStruct;
import org.apache.spark.sql.catalyst.expressions.EvalMode;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GetStructField;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.NullsFirst$;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.plans.LeftOuter$;
import org.apache.spark.sql.catalyst.plans.physical.HashPartitioning;
import org.apache.spark.sql.catalyst.plans.physical.Partitioning;
import org.apache.spark.sql.catalyst.plans.physical.RangePartitioning;
import org.apache.spark.sql.catalyst.types.DataTypeUtils;
import org.apache.spark.sql.catalyst.util.TypeUtils;
import org.apache.spark.sql.execution.SortExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.exchange.ENSURE_REQUIREMENTS$;
import org.apache.spark.sql.execution.exchange.ShuffleExchangeExec;
import org.apache.spark.sql.execution.joins.SortMergeJoinExec;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;

/** Builds the Catalyst expressions and physical operators whose constructors change between Spark releases. */
public final class Catalyst {
    /** Spark's increasing id holds a row's number within its partition in this many low bits. */
    public static final int ROW_NUMBER_BITS = 33;

    public static final long ROW_NUMBER_MASK = (1L << ROW_NUMBER_BITS) - 1;

    private Catalyst() {}

    public static List<Attribute> attributes(StructType row) {
        return Scala.list(DataTypeUtils.toAttributes(row));
    }

    public static List<Attribute> output(Dataset<Row> rows) {
        return Scala.list(rows.queryExecution().analyzed().output());
    }

    public static Column column(Expression value) {
        return SparkLine.column(value);
    }

    public static Column noText() {
        return column(new Literal(null, DataTypes.StringType));
    }

    public static Expression expression(Column column) {
        return SparkLine.expression(column);
    }

    /** An expression that is bound to the columns of one type of row, bound to those of the same names in another. */
    public static Expression rebound(Expression value, StructType from, StructType to) {
        return value instanceof BoundReference column
                ? new BoundReference(to.fieldIndex(from.apply(column.ordinal()).name()), column.dataType(), true)
                : value.mapChildren(child -> rebound(child, from, to));
    }

    public static Expression field(Expression struct, int ordinal) {
        return new GetStructField(struct, ordinal, scala.Option.empty());
    }

    public static Expression struct(List<Expression> fields) {
        return CreateStruct.apply(Scala.seq(fields));
    }

    public static Expression asString(Expression value) {
        return new Cast(value, DataTypes.StringType, scala.Option.apply("UTC"), EvalMode.LEGACY());
    }

    public static SortOrder ascending(Expression value) {
        return new SortOrder(value, Ascending$.MODULE$, NullsFirst$.MODULE$, Scala.seqOf());
    }

    public static Comparator<Object> comparator(DataType type) {
        return TypeUtils.getInterpretedOrdering(type);
    }

    public static SparkPlan sort(List<SortOrder> order, SparkPlan rows) {
        return new SortExec(Scala.seq(order), false, rows, 0);
    }

    public static ShuffleExchangeExec hashExchange(Expression key, int reducers, SparkPlan rows) {
        return exchange(new HashPartitioning(Scala.seqOf(key), reducers), rows);
    }

    /** Running it samples the rows first. */
    public static ShuffleExchangeExec rangeExchange(List<SortOrder> order, int ranges, SparkPlan rows) {
        return exchange(new RangePartitioning(Scala.seq(order), ranges), rows);
    }

    private static ShuffleExchangeExec exchange(Partitioning partitioning, SparkPlan rows) {
        return new ShuffleExchangeExec(partitioning, rows, ENSURE_REQUIREMENTS$.MODULE$, scala.Option.empty());
    }

    /** Both sides must be partitioned alike and sorted by their keys. */
    public static SparkPlan leftOuterJoin(
            SparkPlan left, List<Expression> leftKeys, SparkPlan right, List<Expression> rightKeys) {
        return new SortMergeJoinExec(
                Scala.seq(leftKeys),
                Scala.seq(rightKeys),
                LeftOuter$.MODULE$,
                scala.Option.empty(),
                left,
                right,
                false);
    }
}
