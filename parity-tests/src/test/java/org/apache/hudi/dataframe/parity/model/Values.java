package org.apache.hudi.dataframe.parity.model;

import static java.util.stream.Collectors.joining;

import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The model's values: plain Java objects, with SQL's text and SQL's order. */
final class Values {
    /** A binary value. Its digits sort as its unsigned bytes do. */
    record Bytes(String hex) {}

    /** A struct. */
    record Range(@Nullable Integer lo, @Nullable Integer hi) {}

    private static final int SHORT_TEXT = 40;

    private Values() {}

    /** NaN is greatest, the two zeros are equal, and text sorts by its UTF-8 bytes. */
    static int compare(Object left, Object right) {
        if (left instanceof Float || left instanceof Double) {
            return Double.compare(((Number) left).doubleValue() + 0.0, ((Number) right).doubleValue() + 0.0);
        } else if (left instanceof Number) {
            return new BigDecimal(left.toString()).compareTo(new BigDecimal(right.toString()));
        } else if (left instanceof String text) {
            return Arrays.compareUnsigned(
                    text.getBytes(StandardCharsets.UTF_8), ((String) right).getBytes(StandardCharsets.UTF_8));
        } else if (left instanceof Bytes bytes) {
            return bytes.hex().compareTo(((Bytes) right).hex());
        } else if (left instanceof Boolean flag) {
            return flag.compareTo((Boolean) right);
        } else if (left instanceof LocalDate day) {
            return day.compareTo((LocalDate) right);
        }
        return ((Instant) left).compareTo((Instant) right);
    }

    /** Different values have different texts. A struct names its fields in reverse, as SQL allows. */
    static String sql(@Nullable Object value) {
        if (value == null) {
            return "NULL";
        } else if (value instanceof Float number) {
            return "float('" + number + "')";
        } else if (value instanceof Double number) {
            return "double('" + number + "')";
        } else if (value instanceof Long) {
            return value + "L";
        } else if (value instanceof BigDecimal number) {
            return number.toPlainString() + "BD";
        } else if (value instanceof String text) {
            return quoted(text);
        } else if (value instanceof Bytes bytes) {
            return "X'" + bytes.hex() + "'";
        } else if (value instanceof LocalDate) {
            return "date'" + value + "'";
        } else if (value instanceof Instant) {
            return "timestamp'" + value + "'";
        } else if (value instanceof Range range) {
            return "named_struct('hi',int(" + sql(range.hi()) + "),'lo',int(" + sql(range.lo()) + "))";
        } else if (value instanceof List<?> list) {
            return list.stream().map(Values::sql).collect(joining(",", "array(", ")"));
        } else if (value instanceof Map<?, ?> map) {
            return map.entrySet().stream()
                    .map(entry -> sql(entry.getKey()) + "," + sql(entry.getValue()))
                    .sorted()
                    .collect(joining(",", "map(", ")"));
        }
        return value.toString();
    }

    private static String quoted(String text) {
        return text.length() > SHORT_TEXT && text.chars().distinct().count() == 1
                ? "repeat(" + quoted(text.substring(0, 1)) + "," + text.length() + ")"
                : "'" + text.replace("\\", "\\\\").replace("'", "\\'") + "'";
    }
}
