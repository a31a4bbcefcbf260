package org.apache.hudi.dataframe.parity.model;

import static org.apache.spark.sql.functions.expr;

import java.time.Instant;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.SpecializedGetters;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.catalyst.util.MapData;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** Carries the model's rows to Spark and back. */
final class SparkRows {
    private SparkRows() {}

    static Dataset<Row> frame(SparkSession spark, Schema schema, List<Cells> rows) {
        return spark.createDataFrame(
                rows.stream()
                        .map(row -> RowFactory.create(schema.names().stream()
                                .map(name -> external(row.get(name)))
                                .toArray()))
                        .toList(),
                StructType.fromDDL(schema.ddl()));
    }

    static Dataset<Row> withReversedFields(Dataset<Row> rows) {
        String reversed = "if(%1$s IS NULL, NULL, named_struct('hi', %1$s.hi, 'lo', %1$s.lo))";
        return rows.withColumn("s", expr(reversed.formatted("s")))
                .withColumn("ranges", expr("transform(ranges, e -> " + reversed.formatted("e") + ")"));
    }

    /** Reads Spark's internal rows, whose dates and times depend on no calendar or time zone. */
    static List<Cells> collect(Dataset<Row> query) {
        StructField[] fields = query.schema().fields();
        List<Cells> rows = new ArrayList<>();
        for (InternalRow row : query.queryExecution().executedPlan().executeCollect()) {
            Cells cells = Cells.EMPTY;
            for (int i = 0; i < fields.length; i++) {
                cells = cells.with(fields[i].name(), value(row, i, fields[i].dataType()));
            }
            rows.add(cells);
        }
        return rows;
    }

    private static @Nullable Object external(@Nullable Object value) {
        if (value instanceof Values.Bytes bytes) {
            return HexFormat.of().parseHex(bytes.hex());
        } else if (value instanceof Values.Range range) {
            return RowFactory.create(range.lo(), range.hi());
        } else if (value instanceof List<?> list) {
            return list.stream().map(SparkRows::external).toList();
        }
        return value;
    }

    private static @Nullable Object value(SpecializedGetters row, int index, DataType type) {
        if (row.isNullAt(index)) {
            return null;
        } else if (type instanceof DecimalType decimal) {
            return row.getDecimal(index, decimal.precision(), decimal.scale()).toJavaBigDecimal();
        } else if (type instanceof StructType struct) {
            InternalRow fields = row.getStruct(index, struct.size());
            return new Values.Range((Integer) value(fields, struct.fieldIndex("lo"), DataTypes.IntegerType), (Integer)
                    value(fields, struct.fieldIndex("hi"), DataTypes.IntegerType));
        } else if (type instanceof ArrayType list) {
            ArrayData elements = row.getArray(index);
            return IntStream.range(0, elements.numElements())
                    .mapToObj(i -> value(elements, i, list.elementType()))
                    .toList();
        }
        return switch (type.typeName()) {
            case "string" -> row.getUTF8String(index).toString();
            case "binary" -> new Values.Bytes(HexFormat.of().formatHex(row.getBinary(index)));
            case "date" -> LocalDate.ofEpochDay(row.getInt(index));
            case "timestamp" -> Instant.EPOCH.plus(row.getLong(index), ChronoUnit.MICROS);
            case "map" -> map(row.getMap(index));
            default -> row.get(index, type);
        };
    }

    private static Map<String, @Nullable Object> map(MapData entries) {
        Map<String, @Nullable Object> map = new HashMap<>();
        for (int i = 0; i < entries.numElements(); i++) {
            map.put(
                    entries.keyArray().getUTF8String(i).toString(),
                    value(entries.valueArray(), i, DataTypes.IntegerType));
        }
        return map;
    }
}
