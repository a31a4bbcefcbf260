package org.apache.hudi.dataframe.stages.locate;

import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;

/** The columns of a stored key's location. The first three lie as they do in the batch. */
public enum StoredColumn {
    KEY_HASH(0),
    KEY(1),
    PARTITION(2),
    FILE_ID(3),
    /** In the base file, or -1. */
    POSITION(4),
    /** Null where the index does not tell it. */
    ORDERING(5),
    /** One of the three below. */
    STATE(6);

    public static final int SCANNED = 0;

    /** A log has deleted the row, which its base file still holds. */
    public static final int DELETED = 1;

    /** Known from the record index, which has no position or ordering value, and one place for each key. */
    public static final int INDEXED = 2;

    private final int index;

    StoredColumn(int index) {
        this.index = index;
    }

    /** The column's place in a joined row of this width, which ends with these columns. */
    public int index(int rowWidth) {
        return rowWidth - values().length + index;
    }

    Attribute in(SparkPlan rows) {
        return rows.output().apply(index);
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
