package org.apache.hudi.dataframe.rows.schema;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Optional;
import org.apache.avro.LogicalType;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericFixed;
import org.apache.hudi.avro.HoodieAvroUtils;
import org.apache.hudi.common.util.BinaryUtil;
import org.apache.hudi.dataframe.shim.Schemas;
import org.apache.spark.sql.types.CharType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.VarcharType;
import org.apache.spark.unsafe.types.UTF8String;

/** Changes the type of one value by Hudi's own rules, which refuse a value and not a type: nulls always pass. */
record ScalarConversion(DataType source, Schema from, Schema to, SchemaPlace target) implements RowFunction {
    private static final org.apache.avro.Conversions.DecimalConversion DECIMALS =
            new org.apache.avro.Conversions.DecimalConversion();
    private static final long MICROS_PER_MILLI = 1000;

    /** Empty when every value of the source type fits the target as it is. */
    static Optional<RowFunction> between(DataType source, SchemaPlace target) {
        Schema schema = target.schema();
        boolean narrowerThanSparkType = inMillis(schema)
                || schema.getType() == Schema.Type.ENUM
                || (schema.getType() == Schema.Type.FIXED && target.type().equals(DataTypes.BinaryType));
        if (!narrowerThanSparkType && DataType.equalsIgnoreNullability(source, target.type())) {
            return Optional.empty();
        }
        DataType plain = source instanceof CharType || source instanceof VarcharType ? DataTypes.StringType : source;
        // Hudi computes only decimals that are stored as fixed.
        Schema to = target.type() instanceof DecimalType ? avroSchema(target.type()) : schema;
        return Optional.of(new ScalarConversion(plain, avroSchema(plain), to, target));
    }

    /** Whether the schema keeps a timestamp in milliseconds, where Spark has microseconds. */
    private static boolean inMillis(Schema schema) {
        LogicalType logical = schema.getLogicalType();
        return logical instanceof LogicalTypes.TimestampMillis || logical instanceof LogicalTypes.LocalTimestampMillis;
    }

    private static Schema avroSchema(DataType type) {
        return Schemas.avro(type, "value");
    }

    @Override
    public Object apply(Object value) {
        try {
            if (value instanceof Decimal decimal && target.type() instanceof DecimalType type) {
                // Hudi keeps the unscaled digits when both types take as many bytes, and so changes the number.
                return fit(decimal.toJavaBigDecimal(), type);
            }
            if (to.getType() == Schema.Type.ENUM) {
                return symbol(value);
            }
            Object converted = toCatalyst(HoodieAvroUtils.rewritePrimaryType(toAvro(value), from, to));
            if (target.exact() && !isSame(value, converted)) {
                throw new IllegalArgumentException(
                        "the table holds this value, and the new type would change it. Cast the column to "
                                + source.simpleString() + " in the batch");
            }
            return converted;
        } catch (RuntimeException e) {
            throw target.valueRefused(value, source, e);
        }
    }

    /** A float or double is taken for the number that it prints as, which is how Hudi's readers widen it. */
    private static boolean isSame(Object value, Object converted) {
        if (value instanceof byte[] bytes && converted instanceof UTF8String text) {
            return Arrays.equals(bytes, text.getBytes());
        }
        if (converted instanceof Decimal decimal) {
            return new BigDecimal(value.toString().trim()).compareTo(decimal.toJavaBigDecimal()) == 0;
        }
        boolean whole = value instanceof Integer || value instanceof Long;
        return !(whole && (converted instanceof Float || converted instanceof Double))
                || new BigDecimal(value.toString()).compareTo(new BigDecimal(((Number) converted).doubleValue())) == 0;
    }

    private Object symbol(Object value) {
        if (!(value instanceof UTF8String) || !to.hasEnumSymbol(value.toString())) {
            throw new IllegalArgumentException("it is not one of " + to.getEnumSymbols());
        }
        return value;
    }

    private Object toAvro(Object value) {
        if (value instanceof Byte || value instanceof Short) {
            return ((Number) value).intValue();
        }
        if (value instanceof byte[] bytes) {
            return ByteBuffer.wrap(bytes);
        }
        if (value instanceof Decimal decimal) {
            return DECIMALS.toFixed(decimal.toJavaBigDecimal(), from, from.getLogicalType());
        }
        return value;
    }

    private Object toCatalyst(Object value) {
        if (value instanceof String text) {
            return UTF8String.fromString(text);
        }
        if (value instanceof ByteBuffer bytes) {
            return BinaryUtil.toBytes(bytes);
        }
        if (value instanceof GenericFixed fixed) {
            return target.type() instanceof DecimalType type
                    ? fit(DECIMALS.fromFixed(fixed, to, to.getLogicalType()), type)
                    : fixed.bytes();
        }
        return inMillis(to) ? Math.multiplyExact((long) (Long) value, MICROS_PER_MILLI) : value;
    }

    private static Decimal fit(BigDecimal number, DecimalType type) {
        return Decimal.apply(number.setScale(type.scale(), RoundingMode.UNNECESSARY), type.precision(), type.scale());
    }

    @Override
    public String toString() {
        return "as " + target.type().simpleString();
    }
}
