package org.apache.hudi.dataframe.parquet;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Whole rows of one column, uncompressed: a decoded page, a page being filled, or a batch of changes. A row is one or
 * more entries, each with its levels; an entry at the highest definition level also has a value, held either plainly
 * or as an id in {@link #dictionary}.
 */
final class ColumnRows {
    final LeafColumn column;
    int rows;
    int entries;
    byte[] definitions = new byte[8];

    /** Unused unless the column is repeated. */
    byte[] repetitions = new byte[8];

    Values plain;

    @Nullable
    Dictionary dictionary;

    int[] ids = new int[8];
    int idCount;

    private final boolean repeated;
    private boolean oneValuePerRow;
    private int[] firstEntries = new int[0];
    private int[] firstValues = new int[0];

    ColumnRows(LeafColumn column) {
        this.column = column;
        this.repeated = column.maxRepetition > 0;
        this.plain = new Values(column.width);
    }

    void clear() {
        rows = 0;
        entries = 0;
        idCount = 0;
        plain.clear();
    }

    int valueCount() {
        return dictionary == null ? plain.count : idCount;
    }

    /** Where the values are, to be addressed by {@link #slot}. */
    Values values() {
        return dictionary == null ? plain : dictionary.values;
    }

    int slot(int value) {
        return dictionary == null ? value : ids[value];
    }

    void addEntry(int repetition, int definition) {
        reserveEntries(1);
        if (repeated) {
            repetitions[entries] = (byte) repetition;
        }
        definitions[entries++] = (byte) definition;
        if (repetition == 0) {
            rows++;
        }
    }

    /** Fills a column that is not repeated, and whose ids have never been other than 0. */
    void repeatFirstId(int count) {
        clear();
        reserveEntries(count);
        reserveIds(count);
        Arrays.fill(definitions, 0, count, (byte) column.maxDefinition);
        rows = count;
        entries = count;
        idCount = count;
    }

    /** Adds the levels of rows of an indexed source; the caller adds their values. */
    void addLevels(ColumnRows source, int fromRow, int toRow) {
        int from = source.firstEntry(fromRow);
        int length = source.firstEntry(toRow) - from;
        reserveEntries(length);
        if (length == 1) {
            definitions[entries] = source.definitions[from];
        } else {
            System.arraycopy(source.definitions, from, definitions, entries, length);
        }
        if (repeated) {
            System.arraycopy(source.repetitions, from, repetitions, entries, length);
        }
        entries += length;
        rows += toRow - fromRow;
    }

    void reserveEntries(int more) {
        if (more > definitions.length - entries) {
            definitions = Arrays.copyOf(definitions, Bytes.grown(definitions.length, entries + more));
            if (repeated) {
                repetitions = Arrays.copyOf(repetitions, definitions.length);
            }
        }
    }

    void reserveIds(int more) {
        if (more > ids.length - idCount) {
            ids = Arrays.copyOf(ids, Bytes.grown(ids.length, idCount + more));
        }
    }

    /** Makes the rows addressable by {@link #firstEntry} and {@link #firstValue}, until more are added. */
    void index() {
        oneValuePerRow = !repeated && valueCount() == rows;
        if (oneValuePerRow) {
            return;
        }
        if (firstValues.length <= rows) {
            firstValues = new int[Bytes.grown(firstValues.length, rows + 1)];
            firstEntries = repeated ? new int[firstValues.length] : firstEntries;
        }
        int defined = column.maxDefinition;
        int value = 0;
        for (int entry = 0, row = 0; entry < entries; entry++) {
            if (!repeated) {
                firstValues[entry] = value;
            } else if (repetitions[entry] == 0) {
                firstEntries[row] = entry;
                firstValues[row++] = value;
            }
            value += definitions[entry] == defined ? 1 : 0;
        }
        firstValues[rows] = value;
        if (repeated) {
            firstEntries[rows] = entries;
        }
    }

    int firstEntry(int row) {
        return repeated ? firstEntries[row] : row;
    }

    int firstValue(int row) {
        return oneValuePerRow ? row : firstValues[row];
    }

    /** Whether two rows hold the same bits, so that NaN equals itself and the two zeros differ. */
    boolean sameRow(int row, ColumnRows other, int otherRow) {
        int entry = firstEntry(row);
        int otherEntry = other.firstEntry(otherRow);
        if (repeated) {
            int end = firstEntry(row + 1);
            int otherEnd = other.firstEntry(otherRow + 1);
            if (!Arrays.equals(definitions, entry, end, other.definitions, otherEntry, otherEnd)
                    || !Arrays.equals(repetitions, entry, end, other.repetitions, otherEntry, otherEnd)) {
                return false;
            }
        } else if (definitions[entry] != other.definitions[otherEntry]) {
            return false;
        }
        int otherValue = other.firstValue(otherRow);
        for (int value = firstValue(row), end = firstValue(row + 1); value < end; value++, otherValue++) {
            if (!values().same(slot(value), other.values(), other.slot(otherValue))) {
                return false;
            }
        }
        return true;
    }

    /** The size of a range of values in plain encoding. */
    long plainSize(int from, int to) {
        if (column.width > 0) {
            return (long) (to - from) * column.width;
        }
        if (dictionary == null) {
            return (long) plain.start(to) - plain.start(from);
        }
        Values distinct = dictionary.values;
        long size = 0;
        for (int value = from; value < to; value++) {
            size += distinct.start(ids[value] + 1) - distinct.start(ids[value]);
        }
        return size;
    }
}
