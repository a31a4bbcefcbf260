package org.apache.hudi.dataframe.files;

import java.util.Iterator;
import java.util.List;
import org.apache.hudi.common.util.collection.MappingIterator;
import org.apache.hudi.dataframe.accounting.Count;
import org.apache.hudi.dataframe.accounting.Counts;
import org.apache.hudi.dataframe.shim.Catalyst;
import org.apache.hudi.dataframe.shim.RowSorter;
import org.apache.hudi.dataframe.table.StoredKeyReader;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.catalyst.expressions.XXH64;
import org.apache.spark.sql.catalyst.expressions.codegen.UnsafeRowWriter;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** One resolved row on its way to a file: a view of a reused {@code UnsafeRow}, valid as long as that is. */
public final class Change {
    /** What the row does to its key. A delete without a file group deletes nothing, but Hudi's statistics count it. */
    public enum Action {
        UPSERT,
        DELETE,
        /** Deletes the row from its old partition while the key lives on in another. */
        MOVE_OUT
    }

    /** What the look-up has learned of a change's stored row. */
    public enum Verdict {
        APPLIES,
        /** It applies, and the record index may lack its key. */
        UNINDEXED,
        /** The stored row is newer. A log file takes the change all the same, a base file does not. */
        LATE,
        /** Key and ordering value alone would give the wrong row, so the task must look at the stored ones. */
        DOUBTFUL
    }

    private static final List<Verdict> VERDICTS = List.of(Verdict.values());
    private static final List<Action> ACTIONS = List.of(Action.values());
    private static final int PARTITION = 0;
    private static final int FILE_ID = 1;
    private static final int SLOT = 2;
    private static final int SORT_KEY = 3;
    private static final int ACTION = 4;
    private static final int VERDICT = 5;
    private static final int KEY = 6;
    private static final int SEQUENCE_NUMBER = 7;
    private static final int DATA = 8;
    public static final int COLUMNS = 9;

    /** The position of a change whose stored row is unknown, or that has none. */
    public static final long NO_POSITION = StoredKeyReader.NO_POSITION;

    /** In a sort key, the bits from here up number a task's pieces of work. */
    private static final int PIECE_SHIFT = 54;

    private static final long APPENDED = 1L << (PIECE_SHIFT - 1);
    public static final int MAX_PIECES = 1 << (Long.SIZE - 1 - PIECE_SHIFT);

    private final UnsafeRow row;

    public Change(InternalRow row) {
        this.row = (UnsafeRow) row;
    }

    public static StructType type(DataType data) {
        return new StructType()
                .add("partition", DataTypes.StringType)
                .add("file_id", DataTypes.StringType)
                .add("slot", DataTypes.LongType)
                .add("sort_key", DataTypes.LongType)
                .add("action", DataTypes.IntegerType)
                .add("verdict", DataTypes.IntegerType)
                .add("key", DataTypes.StringType)
                .add("sequence_number", DataTypes.StringType)
                .add("data", data);
    }

    /** Those columns of an operator that gives changes. */
    public static List<Attribute> partitionAndKey(SparkPlan changes) {
        return List.of(changes.output().apply(PARTITION), changes.output().apply(KEY));
    }

    /** Builds changes in one reused buffer. */
    public static final class Builder {
        private final UnsafeRowWriter writer = new UnsafeRowWriter(COLUMNS, 1024);

        /**
         * A change in the buffer, valid until the next.
         *
         * @param fileId null for a new key
         * @param position of the stored row, or {@link #NO_POSITION}
         * @param sequenceNumber of the one stored row that it changes; null for all rows of the key
         */
        public InternalRow build(
                Action action,
                UTF8String key,
                @Nullable UTF8String sequenceNumber,
                @Nullable UnsafeRow data,
                long inputPosition,
                UTF8String partition,
                @Nullable UTF8String fileId,
                long position,
                Verdict verdict) {
            writer.reset();
            writer.zeroOutNullBytes();
            writer.write(PARTITION, partition);
            writeOrNull(FILE_ID, fileId);
            writer.write(SLOT, position);
            writer.write(SORT_KEY, position == NO_POSITION ? APPENDED | inputPosition : position);
            writer.write(ACTION, ACTIONS.indexOf(action));
            writer.write(VERDICT, VERDICTS.indexOf(verdict));
            writer.write(KEY, key);
            writeOrNull(SEQUENCE_NUMBER, sequenceNumber);
            if (data == null) {
                writer.setNullAt(DATA);
            } else {
                writer.write(DATA, data);
            }
            return writer.getRow();
        }

        /** The same change with other values, valid until the next. */
        Change withData(Change change, UnsafeRow data) {
            InternalRow copy = build(
                    change.action(),
                    change.key(),
                    change.sequenceNumber(),
                    data,
                    0,
                    change.partition(),
                    change.fileId(),
                    change.slot(),
                    change.verdict());
            copy.setLong(SORT_KEY, change.row.getLong(SORT_KEY));
            return new Change(copy);
        }

        private void writeOrNull(int column, @Nullable UTF8String text) {
            if (text == null) {
                writer.setNullAt(column);
            } else {
                writer.write(column, text);
            }
        }
    }

    public UnsafeRow row() {
        return row;
    }

    public UTF8String partition() {
        return row.getUTF8String(PARTITION);
    }

    /** The file group or bucket that holds the key, or null for a new key. */
    public @Nullable UTF8String fileId() {
        return row.getUTF8String(FILE_ID);
    }

    public boolean isNewKey() {
        return row.isNullAt(FILE_ID);
    }

    /** For a new key, its place among the new keys of its partition, by which they are shared out among files. */
    public long slot() {
        return row.getLong(SLOT);
    }

    public void setSlot(long slot) {
        row.setLong(SLOT, slot);
    }

    /** The position of the stored row in its base file, or {@link #NO_POSITION}. */
    long storedPosition() {
        return isNewKey() ? NO_POSITION : slot();
    }

    boolean hasPosition() {
        return storedPosition() != NO_POSITION;
    }

    /** Sorts the change before all that have no position, and by version among those that have the same. */
    void setPosition(long position, int version) {
        setSlot(position);
        row.setLong(SORT_KEY, Long.MIN_VALUE + (position << Integer.SIZE) + version);
        row.setInt(VERDICT, VERDICTS.indexOf(Verdict.APPLIES));
    }

    /** For a change whose key its file does not hold after all. */
    void clearPosition() {
        if (!isNewKey()) {
            setSlot(NO_POSITION);
        }
    }

    public void setPiece(int piece) {
        row.setLong(SORT_KEY, row.getLong(SORT_KEY) | ((long) piece << PIECE_SHIFT));
    }

    /** For a task that sorts its own input, which may hold any number of partitions. Each keeps its order. */
    public void setRun(int run) {
        row.setLong(
                SORT_KEY, (long) run << Catalyst.ROW_NUMBER_BITS | (row.getLong(SORT_KEY) & Catalyst.ROW_NUMBER_MASK));
    }

    int piece() {
        return (int) (row.getLong(SORT_KEY) >>> PIECE_SHIFT);
    }

    /** Orders by piece, then stored rows by position, then the others as they came in. */
    public static RowSorter sorter() {
        return new RowSorter(type(new StructType()), SORT_KEY);
    }

    static Iterator<Change> sorted(RowSorter sorter) {
        return new MappingIterator<>(sorter.sorted(), Change::new);
    }

    /** Counts each change as applied when it is taken. */
    static Iterator<Change> counted(Iterator<Change> changes, Counts counts) {
        return new MappingIterator<>(changes, change -> {
            counts.increment(Count.APPLIED);
            return change;
        });
    }

    public Action action() {
        return ACTIONS.get(row.getInt(ACTION));
    }

    boolean isDelete() {
        return action() != Action.UPSERT;
    }

    public Verdict verdict() {
        return VERDICTS.get(row.getInt(VERDICT));
    }

    @Nullable
    UTF8String sequenceNumber() {
        return row.getUTF8String(SEQUENCE_NUMBER);
    }

    public UTF8String key() {
        return row.getUTF8String(KEY);
    }

    /** Null for a delete by key alone. */
    public @Nullable UnsafeRow data(int columns) {
        return row.getStruct(DATA, columns);
    }

    public int bytes() {
        return row.getSizeInBytes();
    }

    /** Sums to the same on both sides of the routing shuffle. */
    public long checksum() {
        return XXH64.hashUTF8String(key(), slot() + row.getInt(ACTION));
    }
}
