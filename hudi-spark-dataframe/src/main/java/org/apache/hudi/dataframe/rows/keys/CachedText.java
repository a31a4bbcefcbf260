package org.apache.hudi.dataframe.rows.keys;

import java.io.Serializable;
import org.apache.hudi.dataframe.rows.schema.RowFunction;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** Remembers the text of recent values, since a batch has many rows for each partition or date. */
final class CachedText implements RowFunction {
    /** Thread-safe, and compares by value. */
    interface Format extends Serializable {
        String text(Object value);
    }

    private record Entry(Object value, UTF8String text) {}

    private static final long serialVersionUID = 1L;
    private static final int SLOTS = 1 << 12;

    private final Format format;
    /** Entries are immutable, so threads that race on the table only repeat work. */
    private transient Entry @Nullable [] entries;

    private CachedText(Format format) {
        this.format = format;
    }

    static Expression of(Expression value, Format format) {
        return new CachedText(format).call(value, DataTypes.StringType);
    }

    @Override
    public UTF8String apply(Object value) {
        if (!(value instanceof Number || value instanceof UTF8String || value instanceof Boolean)) {
            return compute(value);
        }
        Entry[] table = entries;
        if (table == null) {
            table = new Entry[SLOTS];
            entries = table;
        }
        int hash = value.hashCode();
        int slot = (hash ^ (hash >>> 12) ^ (hash >>> 24)) & (SLOTS - 1);
        Entry entry = table[slot];
        if (entry == null || !entry.value().equals(value)) {
            // Spark reuses the memory behind a string for the next row.
            entry = new Entry(value instanceof UTF8String text ? text.copy() : value, compute(value));
            table[slot] = entry;
        }
        return entry.text();
    }

    private UTF8String compute(Object value) {
        return UTF8String.fromString(format.text(value));
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof CachedText that && format.equals(that.format);
    }

    @Override
    public int hashCode() {
        return format.hashCode();
    }

    @Override
    public String toString() {
        return format.toString();
    }
}
