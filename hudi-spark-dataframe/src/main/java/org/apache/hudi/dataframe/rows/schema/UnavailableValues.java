package org.apache.hudi.dataframe.rows.schema;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.hudi.dataframe.shim.Scala;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;

/** The text that a change stream such as Debezium's sends in place of a large value that has not changed. */
public final class UnavailableValues {
    private final UTF8String placeholder;
    private final StructType type;
    private final int[] columns;
    private final UnsafeProjection toUnsafe;

    public UnavailableValues(String placeholder, StructType type) {
        this.placeholder = UTF8String.fromString(placeholder);
        this.type = type;
        this.columns = IntStream.range(0, type.size())
                .filter(i -> List.of(DataTypes.StringType, DataTypes.BinaryType)
                        .contains(type.apply(i).dataType()))
                .toArray();
        this.toUnsafe = UnsafeProjection.create(type);
    }

    public boolean anyIn(InternalRow row) {
        return Arrays.stream(columns).anyMatch(column -> isUnavailable(row, column));
    }

    /** A copy of the row that has the earlier version's values in place of the unavailable ones. */
    public UnsafeRow filled(InternalRow row, InternalRow earlier) {
        Object[] values = Scala.list(row.toSeq(type)).toArray();
        for (int column : columns) {
            if (isUnavailable(row, column)) {
                values[column] = earlier.get(column, type.apply(column).dataType());
            }
        }
        return toUnsafe.apply(new GenericInternalRow(values)).copy();
    }

    public boolean isUnavailable(InternalRow row, int column) {
        Object value = row.get(column, type.apply(column).dataType());
        return placeholder.equals(value instanceof byte[] bytes ? UTF8String.fromBytes(bytes) : value);
    }
}
