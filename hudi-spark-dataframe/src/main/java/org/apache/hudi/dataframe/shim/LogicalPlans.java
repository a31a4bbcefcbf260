package org.apache.hudi.dataframe.shim;

import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BinaryOperator;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.ArrayTransform;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.EvalMode;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.LambdaFunction;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.NamedLambdaVariable;
import org.apache.spark.sql.catalyst.expressions.RaiseError;
import org.apache.spark.sql.catalyst.expressions.TransformKeys;
import org.apache.spark.sql.catalyst.expressions.TransformValues;
import org.apache.spark.sql.catalyst.expressions.objects.AssertNotNull;
import org.apache.spark.sql.catalyst.plans.logical.Assignment;
import org.apache.spark.sql.catalyst.plans.logical.LocalRelation;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.MergeIntoTable;
import org.apache.spark.sql.catalyst.plans.logical.UpdateTable;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.unsafe.types.UTF8String;
import scala.Option;

/** Builds the logical operators and expressions of statements, whose constructors change between Spark releases. */
public final class LogicalPlans {
    private LogicalPlans() {}

    /** The value, under the name, qualifier and identity of a column that other expressions refer to. */
    public static NamedExpression as(Attribute column, Expression value) {
        return new Alias(
                value,
                column.name(),
                column.exprId(),
                column.qualifier(),
                Option.apply(column.metadata()),
                Scala.seqOf());
    }

    public static LogicalPlan noRows(List<Attribute> columns) {
        return LocalRelation.fromExternalRows(Scala.seq(columns), Scala.seqOf());
    }

    /** A value that fails the query if it is evaluated. */
    public static Expression failure(String message, DataType type) {
        return CaseClasses.copy(
                new RaiseError(new Literal(UTF8String.fromString(message), DataTypes.StringType)),
                Map.of("dataType", type));
    }

    /** A cast that fails on a value that does not fit, whatever the session's ANSI setting. */
    public static Expression strictCast(Expression value, DataType type, String timeZone) {
        return new Cast(value, type, Option.apply(timeZone), EvalMode.ANSI());
    }

    /** An assignment's value without the cast and the null check that Spark's analyzer gave it. */
    public static Expression asWritten(Expression value) {
        if (value instanceof AssertNotNull checked) {
            return asWritten(checked.child());
        }
        return value instanceof Cast cast
                        && cast.getTagValue(Cast.BY_TABLE_INSERTION()).isDefined()
                ? asWritten(cast.child())
                : value;
    }

    public static Expression mapElements(Expression list, UnaryOperator<Expression> change) {
        ArrayType type = (ArrayType) list.dataType();
        NamedLambdaVariable element = variable(type.elementType(), type.containsNull());
        return new ArrayTransform(list, new LambdaFunction(change.apply(element), Scala.seqOf(element), false));
    }

    public static Expression mapKeys(Expression map, UnaryOperator<Expression> change) {
        return new TransformKeys(map, overEntries((MapType) map.dataType(), (key, value) -> change.apply(key)));
    }

    public static Expression mapValues(Expression map, UnaryOperator<Expression> change) {
        return new TransformValues(map, overEntries((MapType) map.dataType(), (key, value) -> change.apply(value)));
    }

    private static Expression overEntries(MapType type, BinaryOperator<Expression> body) {
        NamedLambdaVariable key = variable(type.keyType(), false);
        NamedLambdaVariable value = variable(type.valueType(), type.valueContainsNull());
        return new LambdaFunction(body.apply(key, value), Scala.seqOf(key, value), false);
    }

    private static NamedLambdaVariable variable(DataType type, boolean nullable) {
        return new NamedLambdaVariable("item", type, nullable, NamedExpression.newExprId(), new AtomicReference<>());
    }

    public static MergeIntoTable withTables(MergeIntoTable merge, LogicalPlan target, LogicalPlan source) {
        return CaseClasses.copy(merge, Map.of("targetTable", target, "sourceTable", source));
    }

    public static UpdateTable withAssignments(UpdateTable update, List<Assignment> assignments) {
        return CaseClasses.copy(update, Map.of("assignments", Scala.seq(assignments)));
    }

    /** Some value of the type that is not null. */
    public static Expression zero(DataType type) {
        // Its name is a keyword of Java.
        return Methods.invoke(Methods.find(Literal.class, 1, "default"), null, type);
    }
}
