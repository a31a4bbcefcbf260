package org.apache.hudi.dataframe.parquet;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.parquet.schema.MessageType;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.SpecializedGetters;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.catalyst.util.MapData;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.Platform;
import org.apache.spark.unsafe.types.UTF8String;

/** Takes Catalyst rows apart into a batch of levels and plain values for each Parquet column. */
final class RowShredder {
    private static final long MICROS_PER_MILLI = 1000;

    private final ColumnRows[] columns;
    private final List<ColumnRows> constants = new ArrayList<>();
    private final FieldShape[] shapes;

    /** The top-level fields that are read from each row. */
    private FieldShape[] fields;

    private int rows;
    private long bytes;

    /** @throws UnsupportedOperationException if a field of {@code rowType} cannot be stored as the schema asks */
    RowShredder(MessageType schema, StructType rowType) {
        List<ColumnRows> leaves = schema.getColumns().stream()
                .map(column -> new ColumnRows(new LeafColumn(column)))
                .toList();
        this.columns = leaves.toArray(ColumnRows[]::new);
        this.shapes = FieldShape.root(schema, rowType, leaves.iterator()).children;
        this.fields = shapes;
    }

    /** From now on, this top-level string has the same value in every row, and is not read from them. */
    void fix(String name, byte[] value) {
        FieldShape field = Arrays.stream(fields)
                .filter(top -> top.name.equals(name))
                .findFirst()
                .orElseThrow();
        fields = Arrays.stream(fields).filter(top -> !top.name.equals(name)).toArray(FieldShape[]::new);
        field.leaves[0].dictionary = Dictionary.of(value);
        constants.add(field.leaves[0]);
    }

    /** All the top-level fields. */
    FieldShape[] shapes() {
        return shapes;
    }

    ColumnRows[] columns() {
        return columns;
    }

    /** Makes the rows of every column addressable. */
    void complete() {
        constants.forEach(column -> column.repeatFirstId(rows));
        Arrays.stream(columns).forEach(ColumnRows::index);
    }

    int rows() {
        return rows;
    }

    /** Roughly the size of the batch. */
    long bytes() {
        return bytes;
    }

    void clear() {
        for (ColumnRows column : columns) {
            column.clear();
        }
        rows = 0;
        bytes = 0;
    }

    void add(InternalRow row) {
        addFields(fields, row, 0);
        rows++;
        bytes += (long) columns.length * Long.BYTES;
    }

    private void addFields(FieldShape[] struct, InternalRow row, int repetition) {
        for (FieldShape field : struct) {
            add(field, row, field.ordinal, repetition);
        }
    }

    private void add(FieldShape field, SpecializedGetters from, int ordinal, int repetition) {
        if (from.isNullAt(ordinal)) {
            field.checkNullable();
            addAbsent(field, repetition, field.definition - 1);
        } else if (field.children.length == 0) {
            ColumnRows column = field.leaves[0];
            column.addEntry(repetition, field.definition);
            addValue(field, from, ordinal, column.plain);
        } else if (field.kind == FieldShape.Kind.STRUCT) {
            addFields(field.children, from.getStruct(ordinal, field.size), repetition);
        } else if (field.kind == FieldShape.Kind.LIST) {
            addElements(field, field.children[0], from.getArray(ordinal), repetition);
        } else {
            MapData map = from.getMap(ordinal);
            addElements(field, field.children[0], map.keyArray(), repetition);
            addElements(field, field.children[1], map.valueArray(), repetition);
        }
    }

    private void addElements(FieldShape collection, FieldShape element, ArrayData array, int repetition) {
        int count = array.numElements();
        if (count == 0) {
            addAbsent(element, repetition, collection.definition);
        }
        for (int i = 0; i < count; i++) {
            add(element, array, i, i == 0 ? repetition : element.repetition);
        }
        bytes += (long) count * element.leaves.length * Long.BYTES;
    }

    private static void addAbsent(FieldShape field, int repetition, int definition) {
        for (ColumnRows leaf : field.leaves) {
            leaf.addEntry(repetition, definition);
        }
    }

    private void addValue(FieldShape field, SpecializedGetters from, int ordinal, Values values) {
        switch (field.kind) {
            case BOOLEAN -> {
                int at = values.addFixed();
                values.bytes.array[at] = (byte) (from.getBoolean(ordinal) ? 1 : 0);
            }
            case BYTE -> values.addInt(from.getByte(ordinal));
            case SHORT -> values.addInt(from.getShort(ordinal));
            case INT -> values.addInt(from.getInt(ordinal));
            case LONG -> values.addLong(from.getLong(ordinal));
            case MILLIS -> values.addLong(Math.floorDiv(from.getLong(ordinal), MICROS_PER_MILLI));
            case FLOAT -> values.addInt(Float.floatToIntBits(from.getFloat(ordinal)));
            case DOUBLE -> values.addLong(Double.doubleToLongBits(from.getDouble(ordinal)));
            case STRING -> addString(from.getUTF8String(ordinal), values);
            case BYTES -> addBytes(field, from.getBinary(ordinal), values);
            case DECIMAL -> addDecimal(field, from.getDecimal(ordinal, field.size, field.scale), values);
            case STRUCT, LIST, MAP -> throw new IllegalStateException(field.name + " has no fields");
        }
    }

    private void addString(UTF8String text, Values values) {
        int at = values.addVariable(text.numBytes());
        if (text.getBaseObject() instanceof byte[] source) {
            // Faster than Spark's copy for short strings.
            System.arraycopy(
                    source,
                    (int) (text.getBaseOffset() - Platform.BYTE_ARRAY_OFFSET),
                    values.bytes.array,
                    at,
                    text.numBytes());
        } else {
            text.writeToMemory(values.bytes.array, (long) Platform.BYTE_ARRAY_OFFSET + at);
        }
        bytes += text.numBytes();
    }

    private void addBytes(FieldShape field, byte[] value, Values values) {
        if (values.width > 0 && value.length != values.width) {
            throw field.doesNotFit(value.length, values.width);
        }
        int at = values.width > 0 ? values.addFixed() : values.addVariable(value.length);
        System.arraycopy(value, 0, values.bytes.array, at, value.length);
        bytes += value.length;
    }

    private void addDecimal(FieldShape field, Decimal decimal, Values values) {
        int width = values.width;
        if (width > 0 && field.size <= Decimal.MAX_LONG_DIGITS()) {
            long unscaled = decimal.toUnscaledLong();
            int at = values.addFixed();
            for (int i = width - 1; i >= 0; i--, unscaled >>= Byte.SIZE) {
                values.bytes.array[at + i] = (byte) unscaled;
            }
            return;
        }
        byte[] unscaled = decimal.toJavaBigDecimal().unscaledValue().toByteArray();
        if (unscaled.length >= width) {
            addBytes(field, unscaled, values);
            return;
        }
        int at = values.addFixed();
        int digitsAt = at + width - unscaled.length;
        Arrays.fill(values.bytes.array, at, digitsAt, (byte) (unscaled[0] >> 7));
        System.arraycopy(unscaled, 0, values.bytes.array, digitsAt, unscaled.length);
    }
}
