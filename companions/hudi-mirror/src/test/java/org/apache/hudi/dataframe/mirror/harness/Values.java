package org.apache.hudi.dataframe.mirror.harness;

import java.util.Arrays;
import java.util.stream.Collectors;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructType;

/** Rows of any columns, whose values follow from a number. The first columns are {@code id}, {@code ts} and {@code p}. */
public final class Values {
    public static final StructType PLAIN = StructType.fromDDL("id BIGINT, ts BIGINT, p STRING, n INT");
    public static final StructType EVERY_TYPE = StructType.fromDDL("""
            id BIGINT, ts BIGINT, p STRING, n INT, text STRING, price DECIMAL(9, 2), big DECIMAL(30, 4), x DOUBLE, f FLOAT,
            flag BOOLEAN, raw BINARY, day DATE, at TIMESTAMP, s STRUCT<a: INT, b: STRUCT<c: STRING>>, tags ARRAY<STRING>,
            stops ARRAY<STRUCT<k: INT, grid: ARRAY<BIGINT>>>, m MAP<STRING, STRUCT<v: DATE>>""");

    private Values() {}

    /** The keys from {@code from} up to {@code to}, in three partitions, one of which has a name that a URI must escape. */
    public static Dataset<Row> rows(SparkSession spark, StructType columns, int from, int to, int version) {
        String number = "int(id * 7 + " + version * 1000 + ")";
        return spark.range(from, to, 1, 1)
                .selectExpr(Arrays.stream(columns.fields())
                        .map(column -> switch (column.name()) {
                                    case "id" -> "id";
                                    case "ts" -> version + "L";
                                    case "p" -> "element_at(array('a', 'b', 'c é+d'), int(id % 3) + 1)";
                                    default -> nullable(column.dataType(), number, column.name());
                                }
                                + " AS " + column.name())
                        .toArray(String[]::new));
    }

    private static String nullable(DataType type, String number, String name) {
        return "if((%s + %d) %% 5 = 0, NULL, %s)".formatted(number, name.length(), value(type, number));
    }

    private static String value(DataType type, String number) {
        if (type instanceof StructType struct) {
            return Arrays.stream(struct.fields())
                    .map(field -> "'" + field.name() + "', "
                            + nullable(field.dataType(), "(" + number + " + 1)", field.name()))
                    .collect(Collectors.joining(", ", "named_struct(", ")"));
        }
        if (type instanceof ArrayType list) {
            String element = nullable(list.elementType(), "(" + number + " + 2)", "");
            return "slice(array(%s, %s), 1, %s %% 3)".formatted(value(list.elementType(), number), element, number);
        }
        if (type instanceof MapType map) {
            return "map('k', " + nullable(map.valueType(), number, "") + ")";
        }
        return switch (type.typeName()) {
            case "date" -> "date_from_unix_date(" + number + ")";
            case "timestamp" -> "timestamp_micros(" + number + " * 1000000007L)";
            case "binary" -> "binary(string(" + number + "))";
            case "boolean" -> number + " % 2 = 0";
            case "string" -> "concat('v', " + number + ")";
            default -> "CAST(" + number + " * 1.25 AS " + type.sql() + ")";
        };
    }
}
