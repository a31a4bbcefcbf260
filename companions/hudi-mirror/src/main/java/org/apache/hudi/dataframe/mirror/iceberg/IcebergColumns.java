package org.apache.hudi.dataframe.mirror.iceberg;

import java.util.Arrays;
import java.util.Map;
import java.util.Objects;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** Converts between Spark's types and Iceberg's. A column keeps its id for as long as it keeps its name and kind. */
final class IcebergColumns {
    private static final Map<DataType, Type> PRIMITIVES = Map.of(
            DataTypes.BooleanType, Types.BooleanType.get(),
            DataTypes.IntegerType, Types.IntegerType.get(),
            DataTypes.LongType, Types.LongType.get(),
            DataTypes.FloatType, Types.FloatType.get(),
            DataTypes.DoubleType, Types.DoubleType.get(),
            DataTypes.StringType, Types.StringType.get(),
            DataTypes.BinaryType, Types.BinaryType.get(),
            DataTypes.DateType, Types.DateType.get(),
            DataTypes.TimestampType, Types.TimestampType.withZone(),
            DataTypes.TimestampNTZType, Types.TimestampType.withoutZone());

    private int lastId;

    private IcebergColumns(int lastId) {
        this.lastId = lastId;
    }

    /** New ids follow {@code lastId}, the highest that the table has ever used. */
    static Schema schema(StructType columns, Schema old, int lastId) {
        return new Schema(
                new IcebergColumns(lastId).struct(columns, old.asStruct()).fields());
    }

    private Types.StructType struct(StructType columns, Types.@Nullable StructType old) {
        return Types.StructType.of(Arrays.stream(columns.fields())
                .map(column -> field(column.name(), column.dataType(), old == null ? null : old.field(column.name())))
                .toList());
    }

    private Types.NestedField field(String name, DataType wanted, Types.@Nullable NestedField old) {
        Type type = type(wanted, old == null ? null : old.type());
        int id = old != null && evolves(old.type(), type) ? old.fieldId() : ++lastId;
        return Types.NestedField.optional(id, name, type);
    }

    private static boolean evolves(Type old, Type now) {
        return now.isPrimitiveType()
                ? TypeUtil.isPromotionAllowed(old, now.asPrimitiveType())
                : old.typeId() == now.typeId();
    }

    private Type type(DataType wanted, @Nullable Type old) {
        if (wanted instanceof StructType columns) {
            return struct(columns, old instanceof Types.StructType before ? before : null);
        }
        if (wanted instanceof ArrayType list) {
            Types.NestedField element = field(
                    "element",
                    list.elementType(),
                    old instanceof Types.ListType before ? before.fields().get(0) : null);
            return Types.ListType.ofOptional(element.fieldId(), element.type());
        }
        if (wanted instanceof MapType map) {
            Types.NestedField key = field(
                    "key",
                    map.keyType(),
                    old instanceof Types.MapType before ? before.fields().get(0) : null);
            Types.NestedField value = field(
                    "value",
                    map.valueType(),
                    old instanceof Types.MapType before ? before.fields().get(1) : null);
            return Types.MapType.ofOptional(key.fieldId(), value.fieldId(), key.type(), value.type());
        }
        return wanted instanceof DecimalType decimal
                ? Types.DecimalType.of(decimal.precision(), decimal.scale())
                : Objects.requireNonNull(PRIMITIVES.get(wanted));
    }

    static StructType spark(Types.StructType columns) {
        return DataTypes.createStructType(columns.fields().stream()
                .map(field -> DataTypes.createStructField(field.name(), sparkType(field.type()), true))
                .toList());
    }

    /** The null type for one that no sync has put there. */
    private static DataType sparkType(Type type) {
        if (type instanceof Types.StructType struct) {
            return spark(struct);
        }
        if (type instanceof Types.ListType list) {
            return DataTypes.createArrayType(sparkType(list.elementType()));
        }
        if (type instanceof Types.MapType map) {
            return DataTypes.createMapType(sparkType(map.keyType()), sparkType(map.valueType()));
        }
        if (type instanceof Types.DecimalType decimal) {
            return DataTypes.createDecimalType(decimal.precision(), decimal.scale());
        }
        return PRIMITIVES.entrySet().stream()
                .filter(pair -> pair.getValue().equals(type))
                .map(Map.Entry::getKey)
                .findAny()
                .orElse(DataTypes.NullType);
    }
}
