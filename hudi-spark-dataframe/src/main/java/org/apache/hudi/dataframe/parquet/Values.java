package org.apache.hudi.dataframe.parquet;

import static org.apache.hudi.dataframe.parquet.DamagedFileException.check;

import java.util.Arrays;

/** Non-null values of one column in Parquet's plain encoding, except that a boolean takes a whole byte. */
final class Values {
    final int width;
    final Bytes bytes = new Bytes();
    int count;

    /** For variable widths: where each value's length prefix starts, and then the end. */
    private int[] offsets = new int[4];

    Values(int width) {
        this.width = width;
    }

    void clear() {
        count = 0;
        bytes.size = 0;
    }

    /** Where the encoding of a value starts; for {@link #count}, the end. */
    int start(int index) {
        return width > 0 ? index * width : offsets[index];
    }

    /** Where a value starts, after its length prefix if it has one. */
    int contentStart(int index) {
        return width > 0 ? index * width : offsets[index] + Integer.BYTES;
    }

    byte[] content(int index) {
        return Arrays.copyOfRange(bytes.array, contentStart(index), start(index + 1));
    }

    void addInt(int value) {
        int at = addFixed();
        Bytes.putInt(bytes.array, at, value);
    }

    void addLong(long value) {
        int at = addFixed();
        Bytes.putLong(bytes.array, at, value);
    }

    /** Adds a value of the column's width, which the caller writes at the position returned. */
    int addFixed() {
        count++;
        return bytes.extend(width);
    }

    /** Adds a value of the given length, which the caller writes at the position returned. */
    int addVariable(int length) {
        int at = bytes.extend(length + Integer.BYTES);
        Bytes.putInt(bytes.array, at, length);
        reserveOffsets(1);
        offsets[++count] = bytes.size;
        return at + Integer.BYTES;
    }

    void add(Values source, int from, int to) {
        int start = source.start(from);
        if (width == 0) {
            reserveOffsets(to - from);
            int shift = bytes.size - start;
            int[] sourceOffsets = source.offsets;
            for (int i = from + 1, at = count + 1; i <= to; i++, at++) {
                offsets[at] = sourceOffsets[i] + shift;
            }
        }
        int length = source.start(to) - start;
        if (length <= Long.BYTES) {
            int at = bytes.extend(length);
            Bytes.putLong(bytes.array, at, Bytes.longAt(source.bytes.array, start));
        } else {
            bytes.add(source.bytes.array, start, length);
        }
        count += to - from;
    }

    /** Replaces the content by the {@code expected} values that fill {@code page} from {@code from} on. */
    void load(Bytes page, int from, int expected) {
        clear();
        int length = page.size - from;
        bytes.add(page.array, from, length);
        if (width > 0) {
            check((long) expected * width == length, "its values do not fill it");
        } else {
            check(expected >= 0 && expected <= length / Integer.BYTES, "it is too short for its values");
            reserveOffsets(expected);
            byte[] array = bytes.array;
            int at = 0;
            for (int i = 1; i <= expected; i++) {
                int valueLength = Bytes.intAt(array, at);
                at += Integer.BYTES;
                check(valueLength >= 0 && valueLength <= length - at, "a value runs past its end");
                at += valueLength;
                offsets[i] = at;
            }
            check(at == length, "its values do not fill it");
        }
        count = expected;
    }

    boolean same(int index, Values other, int otherIndex) {
        byte[] mine = bytes.array;
        byte[] theirs = other.bytes.array;
        if (width == Long.BYTES) {
            return Bytes.longAt(mine, index * Long.BYTES) == Bytes.longAt(theirs, otherIndex * Long.BYTES);
        }
        if (width == Integer.BYTES) {
            return Bytes.intAt(mine, index * Integer.BYTES) == Bytes.intAt(theirs, otherIndex * Integer.BYTES);
        }
        return Arrays.equals(
                mine, start(index), start(index + 1), theirs, other.start(otherIndex), other.start(otherIndex + 1));
    }

    private void reserveOffsets(int more) {
        if (count + more >= offsets.length) {
            offsets = Arrays.copyOf(offsets, Bytes.grown(offsets.length, count + more + 1));
        }
    }
}
