package org.apache.hudi.dataframe.parquet;

import java.math.BigDecimal;
import java.math.BigInteger;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.unsafe.types.UTF8String;

/** How the values of a leaf column become Catalyst's. The precision and scale are those of a decimal. */
record LeafType(FieldShape.Kind kind, PrimitiveTypeName physical, int precision, int scale) {
    private static final long MICROS_PER_MILLI = 1000;

    /** A string points into the values' buffer. */
    Object read(Values values, int index) {
        byte[] bytes = values.bytes.array;
        int at = values.contentStart(index);
        return switch (kind) {
            case BOOLEAN -> Boolean.valueOf(bytes[at] != 0);
            case BYTE -> Byte.valueOf((byte) Bytes.intAt(bytes, at));
            case SHORT -> Short.valueOf((short) Bytes.intAt(bytes, at));
            case INT -> Integer.valueOf(Bytes.intAt(bytes, at));
            case LONG -> Long.valueOf(Bytes.longAt(bytes, at));
            case MILLIS -> Long.valueOf(Math.multiplyExact(Bytes.longAt(bytes, at), MICROS_PER_MILLI));
            case FLOAT -> Float.valueOf(Float.intBitsToFloat(Bytes.intAt(bytes, at)));
            case DOUBLE -> Double.valueOf(Double.longBitsToDouble(Bytes.longAt(bytes, at)));
            case STRING -> UTF8String.fromBytes(bytes, at, values.start(index + 1) - at);
            case BYTES -> values.content(index);
            case DECIMAL -> decimal(bytes, at, values.start(index + 1));
            case STRUCT, LIST, MAP -> throw new IllegalStateException("A leaf has no fields");
        };
    }

    private Decimal decimal(byte[] bytes, int at, int end) {
        if (precision > Decimal.MAX_LONG_DIGITS()) {
            return Decimal.apply(new BigDecimal(new BigInteger(bytes, at, end - at), scale), precision, scale);
        }
        long unscaled =
                switch (physical) {
                    case INT32 -> Bytes.intAt(bytes, at);
                    case INT64 -> Bytes.longAt(bytes, at);
                    default -> bigEndian(bytes, at, end);
                };
        return Decimal.createUnsafe(unscaled, precision, scale);
    }

    private static long bigEndian(byte[] bytes, int at, int end) {
        long number = bytes[at];
        for (int i = at + 1; i < end; i++) {
            number = number << Byte.SIZE | (bytes[i] & 0xFF);
        }
        return number;
    }
}
