package org.apache.hudi.dataframe.stages.locate;

import org.apache.hudi.dataframe.stages.input.BatchColumn;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** The columns of a stored key's location. The first three lie as they do in the batch. */
@SuppressWarnings("EnumOrdinal") // The order is that of the columns, and rows live no longer than a write.
public enum StoredColumn {
    KEY_HASH,
    KEY,
    PARTITION,
    FILE_ID,
    /** In the base file, or {@code StoredKeyReader.NO_POSITION}. */
    POSITION,
    /** Null where the index does not tell it. */
    ORDERING,
    /** The ordinal of a {@link State}. */
    STATE;

    public enum State {
        SCANNED,
        /** A log has deleted the row, which its base file still holds. */
        DELETED,
        /** Known from the record index, which has no position or ordering value, and one place for each key. */
        INDEXED
    }

    /** The column's place in a joined row of this width, which ends with these columns. */
    public int index(int rowWidth) {
        return rowWidth - values().length + ordinal();
    }

    Attribute in(SparkPlan rows) {
        return rows.output().apply(ordinal());
    }

    /** A location, in the types of {@link #type}. */
    static InternalRow row(
            UTF8String key,
            UTF8String partition,
            UTF8String fileId,
            long position,
            @Nullable Object ordering,
            State state) {
        return new GenericInternalRow(new @Nullable Object[] {
            BatchColumn.hash(key), key, partition, fileId, position, ordering, state.ordinal()
        });
    }

    public static boolean is(State state, InternalRow joined) {
        return joined.getInt(joined.numFields() - 1) == state.ordinal();
    }

    static StructType type(DataType ordering) {
        return new StructType()
                .add("stored_key_hash", DataTypes.LongType)
                .add("stored_key", DataTypes.StringType)
                .add("stored_partition", DataTypes.StringType)
                .add("stored_file_id", DataTypes.StringType)
                .add("stored_position", DataTypes.LongType)
                .add("stored_ordering", ordering)
                .add("stored_state", DataTypes.IntegerType);
    }
}
