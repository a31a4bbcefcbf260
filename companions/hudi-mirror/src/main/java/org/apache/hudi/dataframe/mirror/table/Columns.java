package org.apache.hudi.dataframe.mirror.table;

import java.util.Arrays;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/**
 * A table's columns, with everything nullable.
 *
 * @param inMillis the timestamps that Hudi stores in milliseconds, named with dots
 */
public record Columns(StructType row, Set<String> inMillis) {
    /** Whether every old column, at any depth, is still there with its type. */
    public static boolean onlyGrew(DataType old, DataType now) {
        if (old instanceof StructType before && now instanceof StructType after) {
            Map<String, DataType> types =
                    Arrays.stream(after.fields()).collect(Collectors.toMap(StructField::name, StructField::dataType));
            return Arrays.stream(before.fields())
                    .allMatch(
                            field -> onlyGrew(field.dataType(), types.getOrDefault(field.name(), DataTypes.NullType)));
        }
        if (old instanceof ArrayType before && now instanceof ArrayType after) {
            return onlyGrew(before.elementType(), after.elementType());
        }
        if (old instanceof MapType before && now instanceof MapType after) {
            return before.keyType().equals(after.keyType()) && onlyGrew(before.valueType(), after.valueType());
        }
        return old.equals(now);
    }

    /** The name of a field. That of a list's elements or a map's values is the list's or map's own. */
    public static String join(String parent, String field) {
        return parent.isEmpty() ? field : parent + "." + field;
    }
}
