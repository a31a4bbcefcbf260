package org.apache.hudi.dataframe.flink.rows;

import java.lang.reflect.Array;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.avro.generic.GenericFixed;
import org.apache.avro.generic.IndexedRecord;
import org.apache.avro.util.Utf8;
import org.apache.flink.table.data.DecimalData;
import org.apache.flink.table.data.GenericArrayData;
import org.apache.flink.table.data.GenericMapData;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.data.TimestampData;
import org.apache.flink.table.types.logical.DecimalType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeRoot;
import org.apache.flink.table.types.logical.utils.LogicalTypeChecks;
import org.apache.flink.table.types.logical.utils.LogicalTypeUtils;
import org.apache.hudi.common.schema.HoodieSchema;
import org.jspecify.annotations.Nullable;

/** Turns the values of Avro records and of partition folders into Flink's internal ones. */
final class FlinkValues {
    interface Converter {
        Object convert(Object value);

        default @Nullable Object orNull(@Nullable Object value) {
            return value == null ? null : convert(value);
        }
    }

    private FlinkValues() {}

    static Converter to(LogicalType type) {
        return switch (type.getTypeRoot()) {
            case BOOLEAN, INTEGER -> value -> value;
            case BIGINT -> value -> ((Number) value).longValue();
            case FLOAT -> value -> ((Number) value).floatValue();
            case DOUBLE -> value -> ((Number) value).doubleValue();
            case TINYINT -> value -> ((Number) value).byteValue();
            case DATE -> value -> value instanceof LocalDate date ? (Object) Math.toIntExact(date.toEpochDay()) : value;
            case VARCHAR ->
                value -> value instanceof Utf8 text
                        ? StringData.fromBytes(text.getBytes(), 0, text.getByteLength())
                        : StringData.fromString(value.toString());
            case VARBINARY -> FlinkValues::bytes;
            case DECIMAL -> decimal((DecimalType) type);
            case TIMESTAMP_WITHOUT_TIME_ZONE, TIMESTAMP_WITH_LOCAL_TIME_ZONE ->
                LogicalTypeChecks.getPrecision(type) == 3
                        ? value -> TimestampData.fromEpochMillis((Long) value)
                        : value -> TimestampData.fromEpochMillis(
                                Math.floorDiv((Long) value, 1000), Math.floorMod((Long) value, 1000) * 1000);
            case ARRAY -> array(type.getChildren().get(0));
            case MAP -> map(to(type.getChildren().get(0)), to(type.getChildren().get(1)));
            case ROW -> row(type.getChildren().stream().map(FlinkValues::to).toList());
            default -> throw new IllegalArgumentException("No column is read as " + type + ".");
        };
    }

    static BigDecimal unpackDecimal(Object stored, int scale) {
        return new BigDecimal(new BigInteger(bytes(stored)), scale);
    }

    private static byte[] bytes(Object value) {
        if (value instanceof GenericFixed fixed) {
            return fixed.bytes().clone();
        }
        ByteBuffer buffer = (ByteBuffer) value;
        byte[] bytes = new byte[buffer.remaining()];
        buffer.get(buffer.position(), bytes);
        return bytes;
    }

    private static Converter decimal(DecimalType type) {
        return value -> {
            BigDecimal number = value instanceof BigDecimal parsed ? parsed : unpackDecimal(value, type.getScale());
            return Objects.requireNonNull(
                    DecimalData.fromBigDecimal(number, type.getPrecision(), type.getScale()),
                    () -> "The stored value " + number + " does not fit " + type + ".");
        };
    }

    private static Converter array(LogicalType elementType) {
        Converter element = to(elementType);
        Class<?> elementClass = LogicalTypeUtils.toInternalConversionClass(elementType);
        return value -> {
            Collection<?> stored = value instanceof GenericFixed vector
                    ? unpackVector(vector, elementType.getTypeRoot())
                    : (Collection<?>) value;
            // Flink casts the array itself to the class of its elements.
            @Nullable Object[] elements = (Object[]) Array.newInstance(elementClass, stored.size());
            int next = 0;
            for (Object item : stored) {
                elements[next++] = element.orNull(item);
            }
            return new GenericArrayData(elements);
        };
    }

    private static List<Number> unpackVector(GenericFixed vector, LogicalTypeRoot element) {
        ByteBuffer bytes = ByteBuffer.wrap(vector.bytes()).order(HoodieSchema.VectorLogicalType.VECTOR_BYTE_ORDER);
        List<Number> numbers = new ArrayList<>();
        while (bytes.hasRemaining()) {
            switch (element) {
                case FLOAT -> numbers.add(bytes.getFloat());
                case DOUBLE -> numbers.add(bytes.getDouble());
                default -> numbers.add(bytes.get());
            }
        }
        return numbers;
    }

    private static Converter map(Converter keys, Converter values) {
        return value -> {
            Map<Object, @Nullable Object> entries = new HashMap<>();
            ((Map<?, ?>) value).forEach((key, item) -> entries.put(keys.convert(key), values.orNull(item)));
            return new GenericMapData(entries);
        };
    }

    private static Converter row(List<Converter> fields) {
        return value -> {
            GenericRowData row = new GenericRowData(fields.size());
            for (int i = 0; i < fields.size(); i++) {
                row.setField(i, fields.get(i).orNull(((IndexedRecord) value).get(i)));
            }
            return row;
        };
    }
}
