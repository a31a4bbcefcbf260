package org.apache.hudi.dataframe.rows.schema;

import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import org.apache.avro.Schema;
import org.apache.hudi.HoodieSchemaConversionUtils;
import org.apache.hudi.common.schema.HoodieSchema;
import org.apache.hudi.common.schema.HoodieSchemaField;
import org.apache.hudi.dataframe.shim.Catalyst;
import org.apache.hudi.dataframe.shim.Scala;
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
import scala.collection.Seq;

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
    public static List<Column> columns(Dataset<Row> input, HoodieSchema writerSchema) {
        List<Attribute> attributes =
                Scala.list(input.queryExecution().analyzed().output());
        List<Column> columns = new ArrayList<>();
        for (Expression value : expressions(attributes, writerSchema)) {
            String name = writerSchema.getFields().get(columns.size()).name();
            columns.add(value instanceof Attribute ? new Column(value) : new Column(value).as(name));
        }
        return columns;
    }

    /** The column as a type that forbids more nulls inside it, refusing a row that has one. */
    public static Expression narrowed(Attribute column, StructField field) {
        HoodieSchema schema = HoodieSchemaConversionUtils.convertStructTypeToHoodieSchema(
                new StructType().add(field), "row", "hoodie");
        return converted(column, SchemaPlace.column(schema.getFields().get(0).getAvroField(), field.dataType()));
    }

    static List<Expression> expressions(List<Attribute> input, HoodieSchema writerSchema) {
        return expressions(input, writerSchema, SchemaPlace::column);
    }

    /** For rows that the table holds: it refuses a value that the writer schema cannot keep as it is. */
    public static UnsafeProjection ofStoredRows(HoodieSchema stored, HoodieSchema writerSchema) {
        Seq<Attribute> input = Catalyst.attributes(HoodieSchemaConversionUtils.convertHoodieSchemaToStructType(stored));
        return UnsafeProjection.create(
                Scala.seq(expressions(Scala.list(input), writerSchema, SchemaPlace::exactColumn)), input);
    }

    private static List<Expression> expressions(
            List<Attribute> input, HoodieSchema writerSchema, BiFunction<Schema.Field, DataType, SchemaPlace> place) {
        StructField[] targets = HoodieSchemaConversionUtils.convertHoodieSchemaToStructType(writerSchema)
                .fields();
        List<Expression> values = new ArrayList<>();
        for (HoodieSchemaField field : writerSchema.getFields()) {
            SchemaPlace target = place.apply(field.getAvroField(), targets[values.size()].dataType());
            values.add(input.stream()
                    .filter(column -> column.name().equals(field.name()))
                    .findFirst()
                    .map(column -> checked(converted(column, target), column, target))
                    .orElseGet(() -> new Literal(target.defaultOf(field.getAvroField()), target.type())));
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
