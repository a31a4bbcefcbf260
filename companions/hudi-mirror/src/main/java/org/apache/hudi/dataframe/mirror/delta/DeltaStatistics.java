package org.apache.hudi.dataframe.mirror.delta;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import org.apache.hudi.dataframe.mirror.footer.ColumnRange;
import org.apache.hudi.dataframe.mirror.footer.Footer;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.jspecify.annotations.Nullable;

/** A file's statistics in Delta's JSON. */
final class DeltaStatistics {
    /** Readers differ in how they parse a time outside these years, so it is no bound. */
    private static final int FIRST_YEAR = 1900;

    private static final int LAST_YEAR = 9999;
    private static final DateTimeFormatter MILLISECONDS =
            DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSS", Locale.ROOT);

    private DeltaStatistics() {}

    static String json(Footer footer) {
        ObjectNode all = JsonNodeFactory.instance.objectNode().put("numRecords", footer.rows());
        for (ColumnRange range : footer.ranges()) {
            put(all, "nullCount." + range.name(), range.nulls());
            Object lower = bound(range.type(), range.lower(), 0);
            // Delta has times in milliseconds, so the upper bound is rounded up.
            Object upper = bound(range.type(), range.upper(), 999);
            if (lower != null && upper != null) {
                put(all, "minValues." + range.name(), lower);
                put(all, "maxValues." + range.name(), upper);
            }
        }
        return all.toString();
    }

    private static @Nullable Object bound(DataType type, @Nullable Object value, int roundingMicros) {
        if (value instanceof Integer days && type.equals(DataTypes.DateType)) {
            LocalDate date = LocalDate.ofEpochDay(days);
            return isPlain(date.getYear()) ? date.toString() : null;
        }
        if (value instanceof Long micros && !type.equals(DataTypes.LongType)) {
            LocalDateTime time = LocalDateTime.of(1970, 1, 1, 0, 0)
                    .plus(micros, ChronoUnit.MICROS)
                    .plus(roundingMicros, ChronoUnit.MICROS);
            return isPlain(time.getYear())
                    ? MILLISECONDS.format(time) + (type.equals(DataTypes.TimestampType) ? "Z" : "")
                    : null;
        }
        return value;
    }

    private static boolean isPlain(int year) {
        return year >= FIRST_YEAR && year <= LAST_YEAR;
    }

    private static void put(ObjectNode root, String dotted, @Nullable Object value) {
        if (value == null) {
            return;
        }
        String[] names = dotted.split("\\.", -1);
        ObjectNode parent = root;
        for (int i = 0; i < names.length - 1; i++) {
            parent = parent.get(names[i]) instanceof ObjectNode known ? known : parent.putObject(names[i]);
        }
        parent.putPOJO(names[names.length - 1], value);
    }
}
