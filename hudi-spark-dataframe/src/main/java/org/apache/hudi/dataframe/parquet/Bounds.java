package org.apache.hudi.dataframe.parquet;

import java.util.Arrays;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.format.converter.ParquetMetadataConverter;
import org.apache.parquet.internal.column.columnindex.BinaryTruncator;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.LogicalTypeAnnotation.DecimalLogicalTypeAnnotation;

/** Finds the least and greatest of encoded values, in the order that Parquet defines for their type. */
final class Bounds {
    /** Parquet leaves shorter bounds than these out of the footer, so a page need not hold on to more. */
    private static final int LONGEST = (int) (2 * ParquetMetadataConverter.MAX_STATS_SIZE);

    private Bounds() {}

    static Statistics<?> of(LeafColumn column, Values values, int nulls) {
        Statistics<?> statistics = Statistics.createStats(column.type);
        statistics.incrementNumNulls(nulls);
        if (values.count == 0) {
            return statistics;
        }
        switch (column.physical) {
            case BOOLEAN -> addBooleans(values, statistics);
            case INT32 -> addInts(values, statistics);
            case INT64 -> addLongs(values, statistics);
            case FLOAT -> addFloats(values, statistics);
            case DOUBLE -> addDoubles(values, statistics);
            case BINARY, FIXED_LEN_BYTE_ARRAY, INT96 -> {
                if (column.type.getLogicalTypeAnnotation() instanceof DecimalLogicalTypeAnnotation) {
                    addDecimals(values, statistics);
                } else {
                    addBytes(column, values, statistics);
                }
            }
        }
        return statistics;
    }

    private static void addBooleans(Values values, Statistics<?> statistics) {
        byte[] bytes = values.bytes.array;
        int all = 1;
        int any = 0;
        for (int i = 0; i < values.count; i++) {
            all &= bytes[i];
            any |= bytes[i];
        }
        statistics.updateStats(all != 0);
        statistics.updateStats(any != 0);
    }

    private static void addInts(Values values, Statistics<?> statistics) {
        byte[] bytes = values.bytes.array;
        int min = Integer.MAX_VALUE;
        int max = Integer.MIN_VALUE;
        for (int i = 0; i < values.count; i++) {
            int value = Bytes.intAt(bytes, i * Integer.BYTES);
            min = Math.min(min, value);
            max = Math.max(max, value);
        }
        statistics.updateStats(min);
        statistics.updateStats(max);
    }

    private static void addLongs(Values values, Statistics<?> statistics) {
        byte[] bytes = values.bytes.array;
        long min = Long.MAX_VALUE;
        long max = Long.MIN_VALUE;
        for (int i = 0; i < values.count; i++) {
            long value = Bytes.longAt(bytes, i * Long.BYTES);
            min = Math.min(min, value);
            max = Math.max(max, value);
        }
        statistics.updateStats(min);
        statistics.updateStats(max);
    }

    // Only a value that is not strictly inside the range seen so far, as a NaN never is, goes to Parquet's comparator.
    private static void addFloats(Values values, Statistics<?> statistics) {
        byte[] bytes = values.bytes.array;
        float min = Float.POSITIVE_INFINITY;
        float max = Float.NEGATIVE_INFINITY;
        for (int i = 0; i < values.count; i++) {
            float value = Float.intBitsToFloat(Bytes.intAt(bytes, i * Float.BYTES));
            if (!(value > min && value < max)) {
                statistics.updateStats(value);
                min = value < min ? value : min;
                max = value > max ? value : max;
            }
        }
    }

    private static void addDoubles(Values values, Statistics<?> statistics) {
        byte[] bytes = values.bytes.array;
        double min = Double.POSITIVE_INFINITY;
        double max = Double.NEGATIVE_INFINITY;
        for (int i = 0; i < values.count; i++) {
            double value = Double.longBitsToDouble(Bytes.longAt(bytes, i * Double.BYTES));
            if (!(value > min && value < max)) {
                statistics.updateStats(value);
                min = value < min ? value : min;
                max = value > max ? value : max;
            }
        }
    }

    private static void addDecimals(Values values, Statistics<?> statistics) {
        byte[] bytes = values.bytes.array;
        long min = Long.MAX_VALUE;
        long max = Long.MIN_VALUE;
        int width = values.width;
        int unusedBits = Math.max(Long.BYTES - width, 0) * Byte.SIZE;
        for (int i = 0; i < values.count; i++) {
            // Values of one width are ordered by their leading bytes, unless those are equal.
            long leading = width == 0 ? 0 : Long.reverseBytes(Bytes.longAt(bytes, i * width)) >> unusedBits;
            if (leading <= min || leading >= max) {
                int start = values.contentStart(i);
                statistics.updateStats(Binary.fromReusedByteArray(bytes, start, values.start(i + 1) - start));
                min = Math.min(min, leading);
                max = Math.max(max, leading);
            }
        }
    }

    private static void addBytes(LeafColumn column, Values values, Statistics<?> statistics) {
        int least = 0;
        int greatest = 0;
        for (int i = 1; i < values.count; i++) {
            if (compare(values, i, greatest) > 0) {
                greatest = i;
            } else if (compare(values, i, least) < 0) {
                least = i;
            }
        }
        BinaryTruncator truncator = BinaryTruncator.getTruncator(column.type);
        Binary min = truncator.truncateMin(head(values, least), LONGEST);
        Binary max = truncator.truncateMax(head(values, greatest), LONGEST);
        if (max.length() > LONGEST) {
            // No shorter value is greater.
            max = Binary.fromConstantByteArray(values.content(greatest));
        }
        statistics.updateStats(min);
        statistics.updateStats(max);
    }

    /** A value, or enough whole characters of it to truncate: the truncator would validate megabytes as UTF-8. */
    private static Binary head(Values values, int index) {
        byte[] bytes = values.bytes.array;
        int start = values.contentStart(index);
        int valueEnd = values.start(index + 1);
        int end = start + Math.min(valueEnd - start, LONGEST + 1);
        while (end < valueEnd && (bytes[end] & 0xC0) == 0x80) {
            end++;
        }
        return Binary.fromConstantByteArray(Arrays.copyOfRange(bytes, start, end));
    }

    private static int compare(Values values, int left, int right) {
        byte[] bytes = values.bytes.array;
        int leftAt = values.contentStart(left);
        int rightAt = values.contentStart(right);
        int leftEnd = values.start(left + 1);
        int rightEnd = values.start(right + 1);
        for (; leftEnd - leftAt >= Long.BYTES && rightEnd - rightAt >= Long.BYTES; leftAt += 8, rightAt += 8) {
            long leftWord = Bytes.longAt(bytes, leftAt);
            long rightWord = Bytes.longAt(bytes, rightAt);
            if (leftWord != rightWord) {
                return Long.compareUnsigned(Long.reverseBytes(leftWord), Long.reverseBytes(rightWord));
            }
        }
        return Arrays.compareUnsigned(bytes, leftAt, leftEnd, bytes, rightAt, rightEnd);
    }
}
