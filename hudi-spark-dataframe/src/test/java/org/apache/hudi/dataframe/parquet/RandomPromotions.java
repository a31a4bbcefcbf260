package org.apache.hudi.dataframe.parquet;

import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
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

/** Gives some leaves of a schema wider types, and says what then becomes of the values of {@link RandomData}. */
final class RandomPromotions {
    private RandomPromotions() {}

    static StructType of(StructType struct, Random random) {
        return new StructType(Arrays.stream(struct.fields())
                .map(field ->
                        DataTypes.createStructField(field.name(), promote(field.dataType(), random), field.nullable()))
                .toArray(StructField[]::new));
    }

    private static DataType promote(DataType type, Random random) {
        if (type instanceof StructType struct) {
            return of(struct, random);
        }
        if (type instanceof ArrayType array) {
            return DataTypes.createArrayType(promote(array.elementType(), random), array.containsNull());
        }
        if (type instanceof MapType map) {
            return DataTypes.createMapType(map.keyType(), promote(map.valueType(), random), map.valueContainsNull());
        }
        List<DataType> wider = wider(type);
        return wider.isEmpty() || random.nextInt(3) == 0 ? type : wider.get(random.nextInt(wider.size()));
    }

    private static List<DataType> wider(DataType type) {
        if (type instanceof DecimalType decimal) {
            int digits = Math.min(DecimalType.MAX_PRECISION() - decimal.precision(), 4);
            return List.of(
                    DataTypes.createDecimalType(decimal.precision() + digits, decimal.scale()),
                    DataTypes.createDecimalType(decimal.precision() + digits, decimal.scale() + digits / 2));
        }
        return switch (type.typeName()) {
            case "short", "integer" -> List.of(DataTypes.LongType, DataTypes.DoubleType, DataTypes.StringType);
            case "long" -> List.of(DataTypes.StringType);
            case "float" -> List.of(DataTypes.DoubleType);
            case "string" -> List.of(DataTypes.BinaryType);
            default -> List.of();
        };
    }

    static Map<String, Object> row(StructType promoted, Map<?, ?> row) {
        Map<String, Object> converted = new HashMap<>();
        for (StructField field : promoted.fields()) {
            converted.put(field.name(), value(field.dataType(), row.get(field.name())));
        }
        return converted;
    }

    private static Object value(DataType type, Object value) {
        if (value == null) {
            return null;
        }
        if (type instanceof StructType struct) {
            return row(struct, (Map<?, ?>) value);
        }
        if (type instanceof ArrayType array) {
            return ((List<?>) value)
                    .stream()
                            .map(element -> value(array.elementType(), element))
                            .toList();
        }
        if (type instanceof MapType map) {
            Map<Object, Object> entries = new LinkedHashMap<>();
            ((Map<?, ?>) value).forEach((key, entry) -> entries.put(key, value(map.valueType(), entry)));
            return entries;
        }
        if (type instanceof DecimalType decimal) {
            return ((BigDecimal) value).setScale(decimal.scale());
        }
        return switch (type.typeName()) {
            case "long" -> Long.valueOf(value.toString());
            // A float keeps its printed digits.
            case "double" -> Double.valueOf(value.toString());
            case "string" -> value.toString();
            case "binary" -> value instanceof String text ? text.getBytes(StandardCharsets.UTF_8) : value;
            default -> value;
        };
    }
}
