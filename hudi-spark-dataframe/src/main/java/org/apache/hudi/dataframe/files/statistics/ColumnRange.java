package org.apache.hudi.dataframe.files.statistics;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.sql.Date;
import java.time.Duration;
import java.time.LocalDate;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import org.apache.avro.Schema;
import org.apache.hudi.dataframe.shim.AvroTypes;
import org.apache.hudi.metadata.HoodieIndexVersion;
import org.apache.hudi.stats.HoodieColumnRangeMetadata;
import org.apache.hudi.stats.ValueMetadata;
import org.apache.hudi.stats.ValueType;
import org.jspecify.annotations.Nullable;

/**
 * What one file holds in one column.
 *
 * @param type as version 2 of the index names it
 * @param least as stored: a number in the column's unit, a boolean, or the bytes of a string, binary or decimal
 */
record ColumnRange(
        String column,
        ValueMetadata type,
        @Nullable Object least,
        @Nullable Object greatest,
        long nulls,
        long values) {
    private enum End {
        LOWER,
        UPPER
    }

    private static final int LAST_JULIAN_DAY = (int) LocalDate.of(1582, 10, 4).toEpochDay();
    private static final int FIRST_GREGORIAN_DAY =
            (int) LocalDate.of(1582, 10, 15).toEpochDay();

    /** Hudi's reader passes bounds through {@code java.sql.Timestamp}, whose calendar and zones differ before this. */
    private static final long MODERN_DAYS = LocalDate.of(1900, 1, 2).toEpochDay();

    private static final Duration CALENDAR_SHIFT = Duration.ofDays(12);

    private static final ValueMetadata TEXT = AvroTypes.statisticsType(Schema.create(Schema.Type.STRING));

    /** The entry of Hudi's index, with bounds that are wide enough to hold after Hudi has converted and joined them. */
    @SuppressWarnings({"rawtypes", "unchecked"}) // As Hudi declares its ranges.
    HoodieColumnRangeMetadata<Comparable> entry(
            String file, HoodieIndexVersion version, long bytes, long uncompressedBytes) {
        ValueMetadata typed = type.getValueType() == ValueType.UUID ? TEXT : type;
        ValueMetadata stored =
                version.lowerThan(HoodieIndexVersion.V2) ? ValueMetadata.getEmptyValueMetadata(version) : typed;
        return HoodieColumnRangeMetadata.<Comparable>create(
                file,
                column,
                least == null ? null : converted(widened(least, End.LOWER), stored),
                greatest == null ? null : converted(widened(greatest, End.UPPER), stored),
                nulls,
                values,
                bytes,
                uncompressedBytes,
                stored);
    }

    private Object widened(Object bound, End end) {
        return switch (type.getValueType()) {
            case STRING -> end == End.UPPER ? TextBounds.above(text(bound)) : TextBounds.below(text(bound));
            case UUID -> text(bound);
            case BYTES, FIXED -> end == End.UPPER ? TextBounds.above((byte[]) bound) : TextBounds.below((byte[]) bound);
            case FLOAT -> widenedFloat((float) widenedNumber((float) bound, end), end);
            case DOUBLE -> widenedNumber((double) bound, end);
            case DATE -> widenedDay((int) bound, end);
            case TIMESTAMP_MILLIS -> widenedTime((long) bound, TimeUnit.MILLISECONDS, end);
            case TIMESTAMP_MICROS -> widenedTime((long) bound, TimeUnit.MICROSECONDS, end);
            default -> bound;
        };
    }

    private static String text(Object bytes) {
        return new String((byte[]) bytes, UTF_8);
    }

    /**
     * Infinity stands for NaN. Hudi's reader filters the bounds in Spark's cache, which skips a batch whose maximum is
     * NaN as if it had none. The lower bound stays below infinity, or the file would seem to hold only that.
     */
    private static double widenedNumber(double bound, End end) {
        double limit = end == End.UPPER ? Double.POSITIVE_INFINITY : Double.MAX_VALUE;
        return bound < limit ? bound : limit;
    }

    /** Once the column is a double, 0.1f may be read as 0.1 or as 0.10000000149. */
    private static float widenedFloat(float bound, End end) {
        return end == End.UPPER ? Math.nextUp(bound) : Math.nextDown(bound);
    }

    /** Bounds pass through {@code java.sql.Date}, which lacks ten days. */
    private static int widenedDay(int day, End end) {
        if (day <= LAST_JULIAN_DAY || day >= FIRST_GREGORIAN_DAY) {
            return day;
        }
        return end == End.UPPER ? FIRST_GREGORIAN_DAY : LAST_JULIAN_DAY;
    }

    private static long widenedTime(long time, TimeUnit unit, End end) {
        long shift = unit.toDays(time) < MODERN_DAYS ? unit.convert(CALENDAR_SHIFT) : 0;
        return end == End.UPPER ? time + shift : Math.min(time, time - shift);
    }

    private Comparable<?> converted(Object bound, ValueMetadata stored) {
        if (!stored.isV1()) {
            return stored.standardizeJavaTypeAndPromote(bound);
        }
        return switch (type.getValueType()) {
            case DATE -> Date.valueOf(LocalDate.ofEpochDay((int) bound));
            case DECIMAL -> type.standardizeJavaTypeAndPromote(bound);
            default -> (Comparable<?>) bound;
        };
    }
}
