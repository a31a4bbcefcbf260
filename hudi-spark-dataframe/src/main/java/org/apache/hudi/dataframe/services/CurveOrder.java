package org.apache.hudi.dataframe.services;

import java.util.Arrays;
import java.util.Iterator;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.hudi.common.util.collection.MappingIterator;
import org.apache.hudi.dataframe.shim.Datasets;
import org.apache.hudi.table.BulkInsertPartitioner;
import org.apache.spark.api.java.function.FlatMapFunction;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/**
 * Sorts along one of Hudi's curves without letting it touch the rows. It takes them through Java's types, which moves
 * a date of October 1582 and mends invalid UTF-8. So it gets the sort columns, and each whole row as bytes.
 */
record CurveOrder(BulkInsertPartitioner<Dataset<Row>> curve, String sortColumns) implements Clustering.Order {
    private static final String WHOLE_ROW = "_hoodie_whole_row";

    @Override
    public Dataset<Row> sort(Dataset<Row> rows, int files) {
        StructType type = rows.schema();
        Set<String> names = Arrays.stream(sortColumns.split(",", -1))
                .map(column -> column.trim().split("\\.", -1)[0].toLowerCase(Locale.ROOT))
                .collect(Collectors.toSet());
        StructType keys = new StructType(Arrays.stream(type.fields())
                .filter(field -> names.contains(field.name().toLowerCase(Locale.ROOT)))
                .toArray(StructField[]::new));
        Dataset<Row> packed = convert(rows, keys.add(WHOLE_ROW, DataTypes.BinaryType), part -> pack(part, type, keys));
        return convert(curve.repartitionRecords(packed, files).select(WHOLE_ROW), type, part -> unpack(part, type));
    }

    private static Dataset<Row> convert(
            Dataset<Row> rows, StructType type, FlatMapFunction<Iterator<InternalRow>, InternalRow> step) {
        return Datasets.of(
                rows.sparkSession(),
                rows.queryExecution().toRdd().toJavaRDD().mapPartitions(step).rdd(),
                type);
    }

    private static Iterator<InternalRow> pack(Iterator<InternalRow> rows, StructType type, StructType keys) {
        UnsafeProjection unsafe = UnsafeProjection.create(type);
        int[] ordinals =
                Arrays.stream(keys.fieldNames()).mapToInt(type::fieldIndex).toArray();
        return new MappingIterator<>(rows, row -> {
            Object[] values = new Object[ordinals.length + 1];
            for (int i = 0; i < ordinals.length; i++) {
                values[i] = row.get(ordinals[i], keys.apply(i).dataType());
            }
            values[ordinals.length] = unsafe.apply(row).getBytes();
            return new GenericInternalRow(values);
        });
    }

    private static Iterator<InternalRow> unpack(Iterator<InternalRow> packed, StructType type) {
        UnsafeRow row = new UnsafeRow(type.size());
        return new MappingIterator<>(packed, wrapper -> {
            byte[] bytes = wrapper.getBinary(0);
            row.pointTo(bytes, bytes.length);
            return row;
        });
    }
}
