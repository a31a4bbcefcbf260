package org.apache.hudi.dataframe.rows.schema;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.util.ArrayBasedMapData;
import org.apache.spark.sql.catalyst.util.GenericArrayData;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;

/** Catalyst values of any type, rich in edge cases and in repeats. */
public final class RandomValues {
    private static final List<String> PIECES = List.of(
            "a", "Z", "7", "-", "/", ":", ",", "=", "%", " ", "\n", "ö", "日", "😀", "__null__", "2024-01-02", "1.25");
    private static final long MICROS_PER_DAY = 86_400_000_000L;

    private final Random random;

    public RandomValues(Random random) {
        this.random = random;
    }

    public <T> T oneOf(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    public InternalRow row(StructType type) {
        return new GenericInternalRow(Arrays.stream(type.fields())
                .map(field -> value(field.dataType(), field.nullable()))
                .toArray());
    }

    private Object value(DataType type, boolean nullable) {
        if (nullable && random.nextInt(12) == 0) {
            return null;
        }
        if (type instanceof StructType struct) {
            return row(struct);
        }
        if (type instanceof ArrayType array) {
            return values(random.nextInt(3), array.elementType(), array.containsNull());
        }
        if (type instanceof MapType map) {
            int size = random.nextInt(3);
            Object[] keys = IntStream.range(0, size)
                    .mapToObj(i -> UTF8String.fromString("k" + i))
                    .toArray();
            return new ArrayBasedMapData(
                    new GenericArrayData(keys), values(size, map.valueType(), map.valueContainsNull()));
        }
        if (type instanceof DecimalType decimal) {
            BigInteger digits =
                    new BigInteger(random.nextInt(128), random).mod(BigInteger.TEN.pow(decimal.precision()));
            BigDecimal number = new BigDecimal(random.nextBoolean() ? digits : digits.negate(), decimal.scale());
            return Decimal.apply(number, decimal.precision(), decimal.scale());
        }
        return scalar(type.typeName());
    }

    private GenericArrayData values(int count, DataType type, boolean nullable) {
        return new GenericArrayData(
                IntStream.range(0, count).mapToObj(i -> value(type, nullable)).toArray());
    }

    private Object scalar(String type) {
        return switch (type) {
            case "void" -> null;
            case "boolean" -> random.nextBoolean();
            case "byte" -> (byte) whole();
            case "short" -> (short) whole();
            case "integer" -> (int) whole();
            case "long" -> whole();
            case "float" -> (float) fraction();
            case "double" -> fraction();
            case "date" -> days();
            case "timestamp", "timestamp_ntz" ->
                days() * MICROS_PER_DAY + random.nextLong(MICROS_PER_DAY) / oneOf(List.of(1L, 1000L, MICROS_PER_DAY));
            case "binary" -> bytes();
            default -> random.nextInt(30) == 0 ? UTF8String.fromBytes(bytes()) : UTF8String.fromString(text());
        };
    }

    public String text() {
        StringBuilder text = new StringBuilder();
        for (int i = random.nextInt(5); i > 0; i--) {
            text.append(oneOf(PIECES));
        }
        return text.toString();
    }

    private long whole() {
        return random.nextLong() >> random.nextInt(64);
    }

    private double fraction() {
        return random.nextInt(10) == 0
                ? oneOf(List.of(0.0, -0.0, Double.NaN, Double.NEGATIVE_INFINITY, 1e10, 1e-5))
                : whole() / 1000.0;
    }

    /** Any day from year 1 to 9999, or one near the calendar reform of 1582, 1970 or today. */
    private int days() {
        return random.nextInt(4) == 0
                ? random.nextInt(-719_000, 2_932_000)
                : oneOf(List.of(-141_427, 0, 19_800)) + random.nextInt(-20, 20);
    }

    private byte[] bytes() {
        byte[] bytes = new byte[random.nextInt(4)];
        random.nextBytes(bytes);
        return bytes;
    }
}
