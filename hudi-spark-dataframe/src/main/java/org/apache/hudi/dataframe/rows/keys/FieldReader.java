package org.apache.hudi.dataframe.rows.keys;

import java.io.Serializable;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.sql.Timestamp;
import java.time.LocalDate;
import java.util.Objects;
import java.util.function.UnaryOperator;
import org.apache.avro.Schema;
import org.apache.hudi.common.util.StringUtils;
import org.apache.hudi.dataframe.shim.AvroTypes;
import org.apache.hudi.dataframe.shim.Schemas;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** Turns a field's Catalyst value into the Java value that Hudi's key generators print or format. */
interface FieldReader extends Serializable {
    Object read(Object value);

    default String text(Object value) {
        return StringUtils.objToString(read(value));
    }

    static FieldReader of(DataType type, Schema schema, boolean rowBased, boolean consistentTimestamps) {
        String logical =
                schema.getLogicalType() == null ? "" : schema.getLogicalType().getName();
        if (logical.contains("timestamp-")) {
            if (!logical.startsWith("local-") && (rowBased || consistentTimestamps)) {
                return Scalar.TIMESTAMP;
            }
            return !rowBased && logical.endsWith("-millis") ? Scalar.MILLIS : Scalar.PLAIN;
        }
        if (type instanceof DecimalType decimal) {
            return new Scaled(decimal.scale(), rowBased);
        }
        if (rowBased && (type.equals(DataTypes.ByteType) || type.equals(DataTypes.ShortType))) {
            return Scalar.AS_IS;
        }
        if (type.equals(DataTypes.DateType)) {
            return Scalar.DATE;
        }
        return switch (schema.getType()) {
            case RECORD, ARRAY, MAP, UNION, FIXED -> new AvroValue(type, schema);
            case BYTES -> Scalar.BYTES;
            default -> Scalar.PLAIN;
        };
    }

    enum Scalar implements FieldReader {
        AS_IS,
        PLAIN,
        BYTES,
        DATE,
        MILLIS,
        TIMESTAMP;

        @Override
        public Object read(Object value) {
            return switch (this) {
                case AS_IS -> value;
                case PLAIN -> plain(value);
                case BYTES -> ByteBuffer.wrap((byte[]) value);
                case DATE -> LocalDate.ofEpochDay((Integer) value);
                case MILLIS -> Math.floorDiv((Long) value, 1000L);
                // Hudi rounds towards 1970 here, also before it.
                case TIMESTAMP -> new Timestamp((Long) value / 1000);
            };
        }

        private static Object plain(Object value) {
            if (value instanceof Byte || value instanceof Short) {
                return ((Number) value).intValue();
            }
            return value instanceof UTF8String ? value.toString() : value;
        }
    }

    /** From a Spark row Hudi takes Spark's own class, which prints the same but is refused as a point in time. */
    record Scaled(int scale, boolean rowBased) implements FieldReader {
        @Override
        public Object read(Object value) {
            BigDecimal number = ((Decimal) value).toJavaBigDecimal().setScale(scale);
            return rowBased ? Decimal.apply(number) : number;
        }
    }

    /** A struct, array, map or fixed used whole. Its text is whatever Avro prints, so only Avro can give it. */
    final class AvroValue implements FieldReader {
        private static final long serialVersionUID = 1L;

        private final DataType type;
        private final String schema;
        private transient @Nullable UnaryOperator<Object> serializer;

        AvroValue(DataType type, Schema schema) {
            this.type = type;
            this.schema = schema.toString();
        }

        @Override
        public synchronized Object read(Object value) {
            if (serializer == null) {
                serializer = AvroTypes.toAvro(type, Schemas.parse(schema));
            }
            return serializer.apply(value);
        }

        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof AvroValue that && type.equals(that.type) && schema.equals(that.schema);
        }

        @Override
        public int hashCode() {
            return Objects.hash(type, schema);
        }

        @Override
        public String toString() {
            return type.simpleString();
        }
    }
}
