package org.apache.hudi.dataframe.rehearsal;

import java.io.Serializable;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.SpecializedGetters;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.catalyst.util.DateTimeUtils;
import org.apache.spark.sql.catalyst.util.MapData;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.BinaryType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.types.TimestampNTZType;
import org.apache.spark.sql.types.TimestampType;
import org.apache.spark.sql.types.UserDefinedType;
import org.apache.spark.unsafe.types.UTF8String;

/**
 * Spells rows so that two are equal exactly when their texts are. Spark's own equality does not serve: it cannot
 * compare maps, and takes -0.0 for 0.0.
 */
final class RowText implements Serializable {
    private static final long serialVersionUID = 1L;

    private final StructField[] fields;
    private final int[] ordinals;

    /** Spells the given columns of the schema, in the order given. */
    RowText(StructType schema, List<String> columns) {
        this.fields = schema.fields();
        this.ordinals = columns.stream().mapToInt(schema::fieldIndex).toArray();
    }

    String of(InternalRow row) {
        return struct(row, fields, Arrays.stream(ordinals));
    }

    private static String value(SpecializedGetters holder, int ordinal, DataType type) {
        if (holder.isNullAt(ordinal)) {
            return "null";
        } else if (type instanceof StringType) {
            return string(holder.getUTF8String(ordinal));
        } else if (type instanceof BinaryType) {
            return hex(holder.getBinary(ordinal));
        } else if (type instanceof DecimalType decimal) {
            return holder.getDecimal(ordinal, decimal.precision(), decimal.scale())
                    .toJavaBigDecimal()
                    .toPlainString();
        } else if (type instanceof DateType) {
            return DateTimeUtils.daysToLocalDate(holder.getInt(ordinal)).toString();
        } else if (type instanceof TimestampType) {
            return DateTimeUtils.microsToInstant(holder.getLong(ordinal)).toString();
        } else if (type instanceof TimestampNTZType) {
            return DateTimeUtils.microsToLocalDateTime(holder.getLong(ordinal)).toString();
        } else if (type instanceof StructType struct) {
            return struct(holder.getStruct(ordinal, struct.size()), struct.fields(), IntStream.range(0, struct.size()));
        } else if (type instanceof ArrayType array) {
            return array(holder.getArray(ordinal), array);
        } else if (type instanceof MapType map) {
            return map(holder.getMap(ordinal), map);
        } else if (type instanceof UserDefinedType<?> userDefined) {
            return value(holder, ordinal, userDefined.sqlType());
        }
        return String.valueOf(holder.get(ordinal, type));
    }

    private static String string(UTF8String value) {
        String decoded = value.toString();
        // Decoding turns every malformed byte into this one character, so only the bytes tell such strings apart.
        if (decoded.indexOf('\uFFFD') >= 0) {
            return hex(value.getBytes());
        }
        String escaped = decoded.replace("\\", "\\\\").replace("\"", "\\\"");
        return '"' + escaped.replace("\n", "\\n").replace("\r", "\\r") + '"';
    }

    private static String hex(byte[] bytes) {
        return "0x" + HexFormat.of().formatHex(bytes);
    }

    private static String struct(InternalRow row, StructField[] fields, IntStream ordinals) {
        return ordinals.mapToObj(i -> fields[i].name() + "=" + value(row, i, fields[i].dataType()))
                .collect(Collectors.joining(", ", "{", "}"));
    }

    private static String array(ArrayData elements, ArrayType type) {
        return IntStream.range(0, elements.numElements())
                .mapToObj(i -> value(elements, i, type.elementType()))
                .collect(Collectors.joining(", ", "[", "]"));
    }

    private static String map(MapData map, MapType type) {
        return IntStream.range(0, map.numElements())
                .mapToObj(i -> value(map.keyArray(), i, type.keyType()) + " -> "
                        + value(map.valueArray(), i, type.valueType()))
                .sorted()
                .collect(Collectors.joining(", ", "{", "}"));
    }
}
