package org.apache.hudi.dataframe.parquet;

import java.util.Arrays;
import java.util.Iterator;
import org.apache.hudi.dataframe.reasons.Refusal;
import org.apache.parquet.io.ParquetEncodingException;
import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.DecimalLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimeUnit;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimestampLogicalTypeAnnotation;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.Type;
import org.apache.parquet.schema.Type.Repetition;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.BinaryType;
import org.apache.spark.sql.types.BooleanType;
import org.apache.spark.sql.types.ByteType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.FloatType;
import org.apache.spark.sql.types.IntegerType;
import org.apache.spark.sql.types.LongType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.ShortType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.types.TimestampNTZType;
import org.apache.spark.sql.types.TimestampType;
import org.jspecify.annotations.Nullable;

/** A field of a Catalyst row paired with its place in a Parquet schema. */
final class FieldShape {
    /** How a value is read from a row. */
    enum Kind {
        BOOLEAN,
        BYTE,
        SHORT,
        INT,
        LONG,
        MILLIS,
        FLOAT,
        DOUBLE,
        STRING,
        BYTES,
        DECIMAL,
        STRUCT,
        LIST,
        MAP
    }

    /** Levels are kept in bytes. */
    private static final int DEEPEST = Byte.MAX_VALUE;

    final String name;
    final Kind kind;

    /** The position in the parent, if that is a struct. */
    final int ordinal;

    /** The definition level when the field is not null. */
    final int definition;

    /** The number of lists and maps around the field. */
    final int repetition;

    /** A struct's field count or a decimal's precision. */
    final int size;

    final int scale;

    /** A struct's fields, a list's element, or a map's key and value. */
    final FieldShape[] children;

    final ColumnRows[] leaves;
    private final Repetition presence;

    private FieldShape(
            String name,
            Type stored,
            DataType type,
            int ordinal,
            int above,
            int repetition,
            Iterator<ColumnRows> columns) {
        this.name = name;
        this.ordinal = ordinal;
        this.presence = stored.getRepetition();
        this.definition = above + (presence == Repetition.OPTIONAL ? 1 : 0);
        this.repetition = repetition;
        Kind found = stored.isPrimitive() ? kindOf(stored.asPrimitiveType(), type) : kindOf(stored.asGroupType(), type);
        if (found == null || definition > DEEPEST) {
            throw new UnsupportedOperationException(
                    "column " + name + " of type " + type.simpleString() + " is stored as " + stored);
        }
        this.kind = found;
        this.size = type instanceof DecimalType decimal
                ? decimal.precision()
                : type instanceof StructType struct ? struct.size() : 0;
        this.scale = type instanceof DecimalType decimal ? decimal.scale() : 0;
        this.children = stored.isPrimitive() ? new FieldShape[0] : childrenOf(stored.asGroupType(), type, columns);
        this.leaves = stored.isPrimitive()
                ? new ColumnRows[] {columns.next()}
                : Arrays.stream(children)
                        .flatMap(child -> Arrays.stream(child.leaves))
                        .toArray(ColumnRows[]::new);
    }

    /** @param columns the batch of each leaf of the schema, in order */
    static FieldShape root(MessageType schema, StructType rowType, Iterator<ColumnRows> columns) {
        return new FieldShape("", schema, rowType, 0, 0, 0, columns);
    }

    void checkNullable() {
        if (presence == Repetition.REPEATED) {
            throw new ParquetEncodingException(
                    Refusal.NULL_ELEMENT.message("Cannot write a null element in column " + name
                            + ": two-level lists hold none. Set parquet.avro.write-old-list-structure=false in the Hadoop"
                            + " configuration to allow them."));
        }
        if (presence == Repetition.REQUIRED) {
            throw new ParquetEncodingException(
                    Refusal.NULL_VALUE.message("Cannot write a null to the required column " + name));
        }
    }

    ParquetEncodingException doesNotFit(int length, int width) {
        return new ParquetEncodingException(Refusal.BAD_VALUE.message(
                "Cannot write " + length + " bytes to column " + name + ", which holds exactly " + width));
    }

    private FieldShape[] childrenOf(GroupType group, DataType type, Iterator<ColumnRows> columns) {
        if (type instanceof ArrayType array) {
            return new FieldShape[] {element(name, Lists.element(group), array.elementType(), columns)};
        }
        if (type instanceof MapType map) {
            GroupType entry = group.getType(0).asGroupType();
            return new FieldShape[] {
                element(name + ".key", entry.getType(0), map.keyType(), columns),
                element(name + ".value", entry.getType(1), map.valueType(), columns)
            };
        }
        StructType struct = (StructType) type;
        FieldShape[] fields = new FieldShape[group.getFieldCount()];
        for (int i = 0; i < fields.length; i++) {
            Type field = group.getType(i);
            int index = struct.fieldIndex(field.getName());
            String path = name.isEmpty() ? field.getName() : name + "." + field.getName();
            fields[i] = new FieldShape(
                    path, field, struct.fields()[index].dataType(), index, definition, repetition, columns);
        }
        return fields;
    }

    private FieldShape element(String path, Type stored, DataType type, Iterator<ColumnRows> columns) {
        return new FieldShape(path, stored, type, 0, definition + 1, repetition + 1, columns);
    }

    private static @Nullable Kind kindOf(GroupType stored, DataType type) {
        if (type instanceof ArrayType) {
            return Lists.isList(stored) ? Kind.LIST : null;
        }
        if (type instanceof MapType) {
            return Lists.isMap(stored) ? Kind.MAP : null;
        }
        boolean matches = type instanceof StructType struct
                && Lists.isStruct(stored)
                && stored.getFieldCount() > 0
                && stored.getFields().stream()
                        .allMatch(field -> struct.getFieldIndex(field.getName()).isDefined());
        return matches ? Kind.STRUCT : null;
    }

    static @Nullable Kind kindOf(PrimitiveType stored, DataType type) {
        LogicalTypeAnnotation annotation = stored.getLogicalTypeAnnotation();
        return switch (stored.getPrimitiveTypeName()) {
            case BOOLEAN -> type instanceof BooleanType ? Kind.BOOLEAN : null;
            case FLOAT -> type instanceof FloatType ? Kind.FLOAT : null;
            case DOUBLE -> type instanceof DoubleType ? Kind.DOUBLE : null;
            case INT32 -> intKind(type);
            case INT64 -> longKind(annotation, type);
            case BINARY -> type instanceof StringType ? Kind.STRING : bytesKind(annotation, type);
            case FIXED_LEN_BYTE_ARRAY -> stored.getTypeLength() > 0 ? bytesKind(annotation, type) : null;
            case INT96 -> null;
        };
    }

    private static @Nullable Kind intKind(DataType type) {
        if (type instanceof IntegerType || type instanceof DateType) {
            return Kind.INT;
        }
        if (type instanceof ShortType) {
            return Kind.SHORT;
        }
        return type instanceof ByteType ? Kind.BYTE : null;
    }

    private static @Nullable Kind longKind(@Nullable LogicalTypeAnnotation annotation, DataType type) {
        if ((type instanceof TimestampType || type instanceof TimestampNTZType)
                && annotation instanceof TimestampLogicalTypeAnnotation timestamp
                && timestamp.getUnit() != TimeUnit.NANOS) {
            return timestamp.getUnit() == TimeUnit.MILLIS ? Kind.MILLIS : Kind.LONG;
        }
        return type instanceof LongType ? Kind.LONG : null;
    }

    private static @Nullable Kind bytesKind(@Nullable LogicalTypeAnnotation annotation, DataType type) {
        if (annotation instanceof DecimalLogicalTypeAnnotation stored) {
            boolean fits = type instanceof DecimalType decimal
                    && decimal.scale() == stored.getScale()
                    && decimal.precision() <= stored.getPrecision();
            return fits ? Kind.DECIMAL : null;
        }
        return type instanceof BinaryType ? Kind.BYTES : null;
    }
}
