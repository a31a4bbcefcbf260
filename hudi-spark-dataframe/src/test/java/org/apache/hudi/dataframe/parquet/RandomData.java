package org.apache.hudi.dataframe.parquet;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** Random schemas and rows. A struct is a map by field name, so that a row outlives a change of its schema. */
final class RandomData {
    private static final List<DataType> LEAVES = List.of(
            DataTypes.BooleanType,
            DataTypes.ByteType,
            DataTypes.ShortType,
            DataTypes.IntegerType,
            DataTypes.LongType,
            DataTypes.FloatType,
            DataTypes.DoubleType,
            DataTypes.StringType,
            DataTypes.StringType,
            DataTypes.BinaryType,
            DataTypes.DateType,
            DataTypes.TimestampType,
            DataTypes.TimestampNTZType,
            DataTypes.createDecimalType(38, 6),
            DataTypes.createDecimalType(20, 0),
            DataTypes.createDecimalType(18, 4),
            DataTypes.createDecimalType(7, 2));
    private static final List<Double> ODD_NUMBERS =
            List.of(Double.NaN, 0.0, -0.0, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY);

    private final Random random;

    private final boolean nullElements;
    private final Map<String, Spread> spreads = new HashMap<>();
    private int names;

    private record Spread(int distinct, double nulls, int flavour) {}

    RandomData(Random random, boolean nullElements) {
        this.random = random;

        this.nullElements = nullElements;
    }

    @SafeVarargs
    final <T> T oneOf(T... choices) {
        return choices[random.nextInt(choices.length)];
    }

    StructType struct(int fields, int depth) {
        StructType struct = new StructType();
        for (int i = 0; i < fields; i++) {
            struct = struct.add("c" + names++, type(depth), random.nextInt(4) > 0);
        }
        return struct;
    }

    private DataType type(int depth) {
        return switch (depth == 0 ? -1 : random.nextInt(7)) {
            case 0 -> struct(1 + random.nextInt(3), depth - 1);
            case 1 -> DataTypes.createArrayType(type(depth - 1), random.nextBoolean());
            case 2 -> DataTypes.createMapType(DataTypes.StringType, type(depth - 1), random.nextBoolean());
            default -> LEAVES.get(random.nextInt(LEAVES.size()));
        };
    }

    /** Moves fields, makes some nullable, and at each level may add one or drop one. */
    StructType evolve(StructType struct) {
        List<StructField> fields = new ArrayList<>();
        for (StructField field : struct.fields()) {
            fields.add(DataTypes.createStructField(
                    field.name(), evolveInside(field.dataType()), field.nullable() || random.nextInt(3) == 0));
        }
        int change = random.nextInt(4);
        if (change < 2) {
            fields.add(DataTypes.createStructField("c" + names++, type(1), true));
        } else if (change == 2 && fields.size() > 1) {
            fields.remove(fields.size() - 1);
        }
        Collections.shuffle(fields, random);
        return DataTypes.createStructType(fields);
    }

    private DataType evolveInside(DataType type) {
        if (type instanceof ArrayType array) {
            return DataTypes.createArrayType(
                    evolveInside(array.elementType()), array.containsNull() || random.nextBoolean());
        }
        if (type instanceof MapType map) {
            return DataTypes.createMapType(
                    map.keyType(), evolveInside(map.valueType()), map.valueContainsNull() || random.nextBoolean());
        }
        return type instanceof StructType struct ? evolve(struct) : type;
    }

    Map<String, Object> row(StructType struct) {
        Map<String, Object> row = new HashMap<>();
        for (StructField field : struct.fields()) {
            row.put(field.name(), value(field.name(), field.dataType(), field.nullable()));
        }
        return row;
    }

    private Object value(String name, DataType type, boolean nullable) {
        Spread spread = spreads.computeIfAbsent(
                name,
                unused -> new Spread(
                        oneOf(1, 3, 40, 400, Integer.MAX_VALUE),
                        oneOf(0.0, 0.0, 0.1, 0.3, 0.95, 1.0),
                        random.nextInt(4)));
        if (nullable && random.nextDouble() < spread.nulls()) {
            return null;
        }
        if (type instanceof StructType struct) {
            return row(struct);
        }
        int size = oneOf(0, 1, 2, 5);
        if (type instanceof ArrayType array) {
            List<Object> elements = new ArrayList<>();
            while (elements.size() < size) {
                elements.add(value(name + "[]", array.elementType(), array.containsNull() && nullElements));
            }
            return elements;
        }
        if (type instanceof MapType map) {
            Map<String, Object> entries = new LinkedHashMap<>();
            for (int i = 0; i < size; i++) {
                entries.put("k" + random.nextInt(9), value(name + "{}", map.valueType(), map.valueContainsNull()));
            }
            return entries;
        }
        return leaf(type, new Random(random.nextInt(spread.distinct()) * 0x9E3779B97F4A7C15L), spread.flavour());
    }

    private static Object leaf(DataType type, Random source, int flavour) {
        if (type instanceof DecimalType decimal) {
            BigInteger unscaled = new BigInteger(flavour == 0 ? 9 : (int) (decimal.precision() * 3.3), source);
            return new BigDecimal(source.nextBoolean() ? unscaled : unscaled.negate(), decimal.scale());
        }
        boolean odd = flavour == 0 && source.nextInt(20) == 0;
        double number = odd ? ODD_NUMBERS.get(source.nextInt(ODD_NUMBERS.size())) : source.nextGaussian();
        byte[] bytes = new byte[source.nextInt(flavour == 0 ? 90 : 12)];
        source.nextBytes(bytes);
        return switch (type.typeName()) {
            case "boolean" -> source.nextBoolean();
            case "byte" -> source.nextInt(256) - 128;
            case "short" -> source.nextInt(65536) - 32768;
            case "integer" -> source.nextInt();
            case "date" -> source.nextInt(30_000);
            case "long" -> source.nextLong();
            case "timestamp", "timestamp_ntz" -> source.nextLong(2_000_000_000_000_000L);
            case "float" -> (float) number;
            case "double" -> number;
            case "binary" -> bytes;
            default ->
                List.of("", "é€😀", "a long common prefix ".repeat(4), "k").get(flavour)
                        + (bytes.length == 0 ? "" : new BigInteger(bytes).toString(36));
        };
    }
}
