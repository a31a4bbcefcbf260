package org.apache.hudi.dataframe.rehearsal;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** Compares names, order, types and nullability at every depth. Field metadata is not compared. */
final class SchemaComparison {
    private SchemaComparison() {}

    /** The columns that both schemas have, in the order of the first. */
    static List<String> sharedColumns(StructType first, StructType second) {
        List<String> others = List.of(second.fieldNames());
        return Arrays.stream(first.fieldNames()).filter(others::contains).toList();
    }

    static List<String> differences(StructType expected, StructType actual) {
        List<String> differences = new ArrayList<>();
        List<String> shared = sharedColumns(expected, actual);
        for (StructField field : expected.fields()) {
            if (!shared.contains(field.name())) {
                differences.add("column " + field.name() + " is missing");
            } else if (!typeOf(field).equals(typeOf(actual.apply(field.name())))) {
                differences.add("column %s is %s, expected %s"
                        .formatted(field.name(), typeOf(actual.apply(field.name())), typeOf(field)));
            }
        }
        for (String name : actual.fieldNames()) {
            if (!shared.contains(name)) {
                differences.add("column " + name + " is not expected");
            }
        }
        List<String> actualOrder = sharedColumns(actual, expected);
        if (!actualOrder.equals(shared)) {
            differences.add("columns are in the order " + actualOrder + ", expected " + shared);
        }
        return differences;
    }

    private static String typeOf(StructField field) {
        return spell(field.dataType(), field.nullable());
    }

    private static String spell(DataType type, boolean nullable) {
        return nullable ? spell(type) : spell(type) + " not null";
    }

    private static String spell(DataType type) {
        if (type instanceof StructType struct) {
            return Arrays.stream(struct.fields())
                    .map(field -> field.name() + ": " + typeOf(field))
                    .collect(Collectors.joining(", ", "struct<", ">"));
        } else if (type instanceof ArrayType array) {
            return "array<" + spell(array.elementType(), array.containsNull()) + ">";
        } else if (type instanceof MapType map) {
            return "map<" + spell(map.keyType()) + ", " + spell(map.valueType(), map.valueContainsNull()) + ">";
        }
        return type.catalogString();
    }
}
