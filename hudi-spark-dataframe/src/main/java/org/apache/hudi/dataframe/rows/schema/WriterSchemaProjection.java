package org.apache.hudi.dataframe.rows.schema;

import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import org.apache.avro.Schema;
import org.apache.hudi.dataframe.shim.Catalyst;
import org.apache.hudi.dataframe.shim.Scala;
import org.apache.hudi.dataframe.shim.Schemas;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.Coalesce;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.IsNull;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.NullType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import scala.Option;

/**
 * Brings input rows into the writer schema, with the values that Hudi's rewrite of Avro records gives. As there, names
 * match with their case.
 */
public final class WriterSchemaProjection {
    /** Spark's cast and Hudi's rewrite agree from each of these to a later one, float to double aside. */
    private static final List<DataType> WIDENING = List.of(
            DataTypes.ByteType,
            DataTypes.ShortType,
            DataTypes.IntegerType,
            DataTypes.LongType,
            DataTypes.FloatType,
            DataTypes.DoubleType);

    private WriterSchemaProjection() {}

    /** One column per field of the writer schema, in its order and with its name and Spark type. */
    public static List<Column> columns(Dataset<Row> input, Schema writerSchema) {
        List<Attribute> attributes = Catalyst.output(input);
        List<Column> columns = new ArrayList<>();
        for (Expression value : expressions(attributes, writerSchema)) {
            String name = writerSchema.getFields().get(columns.size()).name();
            columns.add(
                    value instanceof Attribute
                            ? Catalyst.column(value)
                            : Catalyst.column(value).as(name));
        }
        return columns;
    }

    /** The column as a type that forbids more nulls inside it, refusing a row that has one. */
    public static Expression narrowed(Attribute column, StructField field) {
        Schema schema = Schemas.avro(new StructType().add(field), "row");
        return converted(column, SchemaPlace.column(schema.getFields().get(0), field.dataType()));
    }

    static List<Expression> expressions(List<Attribute> input, Schema writerSchema) {
        return expressions(input, writerSchema, SchemaPlace::column);
    }

    /** For rows that the table holds: it refuses a value that the writer schema cannot keep as it is. */
    public static UnsafeProjection ofStoredRows(Schema stored, Schema writerSchema) {
        List<Attribute> input = Catalyst.attributes(Schemas.sparkRow(stored));
        return UnsafeProjection.create(
                Scala.seq(expressions(input, writerSchema, SchemaPlace::exactColumn)), Scala.seq(input));
    }

    private static List<Expression> expressions(
            List<Attribute> input, Schema writerSchema, BiFunction<Schema.Field, DataType, SchemaPlace> place) {
        StructField[] targets = Schemas.sparkRow(writerSchema).fields();
        List<Expression> values = new ArrayList<>();
        for (Schema.Field field : writerSchema.getFields()) {
            SchemaPlace target = place.apply(field, targets[values.size()].dataType());
            values.add(input.stream()
                    .filter(column -> column.name().equals(field.name()))
                    .findFirst()
                    .map(column -> checked(converted(column, target), column, target))
                    .orElseGet(() -> new Literal(target.defaultOf(field), target.type())));
        }
        return values;
    }

    private static Expression converted(Attribute column, SchemaPlace target) {
        DataType source = column.dataType();
        if (source instanceof NullType) {
            return new Literal(null, target.type());
        }
        if (!target.exact() && widens(source, target.type())) {
            return new Cast(column, target.type(), Option.empty());
        }
        return Conversions.between(source, target)
                .map(conversion -> conversion.call(column, target.type()))
                .orElse(column);
    }

    private static boolean widens(DataType source, DataType target) {
        int rank = WIDENING.indexOf(source);
        return rank >= 0 && rank < WIDENING.indexOf(target) && !source.equals(DataTypes.FloatType);
    }

    private static Expression checked(Expression value, Attribute column, SchemaPlace target) {
        if (target.nullable() || !column.nullable()) {
            return value;
        }
        // The argument only keeps the optimizer from folding the call.
        Expression refusal = new NullRefusal(target).call(new IsNull(column), value.dataType());
        return new Coalesce(Scala.seqOf(value, refusal));
    }

    private record NullRefusal(SchemaPlace target) implements RowFunction {
        @Override
        public Object apply(Object unused) {
            throw target.nullRefused();
        }
    }
}
