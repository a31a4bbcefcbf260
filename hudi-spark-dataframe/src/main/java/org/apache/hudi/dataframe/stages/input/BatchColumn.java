package org.apache.hudi.dataframe.stages.input;

import java.util.List;
import java.util.Locale;
import org.apache.hudi.dataframe.plan.WritePlan;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.XXH64;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.unsafe.types.UTF8String;

/** The columns that every row of the batch has until it is resolved. Later stages append their own after these. */
public enum BatchColumn {
    /** Sorting and joining on it first settles nearly every comparison without looking at the key. */
    KEY_HASH,
    KEY,
    PARTITION,
    /** Rises through the input, and breaks ties between versions of a key. */
    INPUT_POSITION,
    IS_DELETE,
    /** True for a delete whose key the same write brings in elsewhere. */
    MOVES_OUT,
    ORDERING,
    /** The file group, where the row itself tells it: its bucket, or the file that it was read from. */
    FILE_ID,
    /** Of the one stored row that a statement's row replaces, in that file group; null for every row of the key. */
    SEQUENCE_NUMBER,
    /** All stored columns as one struct, which operators copy as a block of bytes whatever its width. */
    DATA;

    @SuppressWarnings("EnumOrdinal") // The order is that of the columns.
    public int index() {
        return ordinal();
    }

    public Attribute in(SparkPlan rows) {
        return rows.output().apply(index());
    }

    String columnName() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** The columns that make two rows versions of one record. */
    public static List<BatchColumn> identity(WritePlan.Scope scope) {
        return scope == WritePlan.Scope.TABLE ? List.of(KEY_HASH, KEY) : List.of(KEY_HASH, KEY, PARTITION);
    }

    /** The value of {@link #KEY_HASH}: Spark's {@code xxhash64}. */
    public static long hash(UTF8String key) {
        return XXH64.hashUTF8String(key, 42);
    }
}
