package org.apache.hudi.dataframe.parity.model;

import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The column types, each with the few values that histories draw from. */
enum Type {
    INT("int", 0, 1, 7, -3, 250, Integer.MAX_VALUE, Integer.MIN_VALUE),
    LONG("bigint", 0L, 7L, -3L, 5_000_000_000L, (1L << 53) + 1, Long.MAX_VALUE, Long.MIN_VALUE),
    FLOAT("float", 1.1f, 2.5f, -4f, 0f, -0f, Float.NaN, Float.MAX_VALUE, Float.NEGATIVE_INFINITY),
    DOUBLE("double", 7.5, 250.0, -0.1, 0.0, -0.0, Double.NaN, Double.MIN_VALUE, Double.POSITIVE_INFINITY),
    STRING("string", "keep", "drop", "tmp-1", "tmp-2", "", "it's", "\uFFFD", "😀", "k".repeat(70), "m".repeat(5000)),
    BINARY("binary", bytes(""), bytes("00"), bytes("6f6e65"), bytes("7f"), bytes("80"), bytes("fffe00")),
    BOOLEAN("boolean", true, false),
    DECIMAL_10_2("decimal(10,2)", decimals("1.23", "500.00", "0.00", "-0.01", "99999999.99", "-99999999.99")),
    DECIMAL_11_3("decimal(11,3)", decimals("1.234", "500.000", "-0.001", "99999999.999")),
    DECIMAL_20_2("decimal(20,2)", decimals("1.23", "-7.00", "999999999999999999.99")),
    DECIMAL_38_10(
            "decimal(38,10)",
            decimals(
                    "0.0000000001",
                    "-1.5000000000",
                    "128.0000000000",
                    "9".repeat(28) + "." + "9".repeat(10),
                    "-" + "9".repeat(28) + "." + "9".repeat(10))),
    DATE("date", parsed(LocalDate::parse, "2024-02-29", "1969-12-31", "1582-10-10", "0001-01-01", "9999-12-31")),
    TIMESTAMP(
            "timestamp",
            parsed(
                    Instant::parse,
                    "2021-01-01T00:00:00Z",
                    "2024-11-03T09:30:00.123456Z",
                    "1969-12-31T23:59:59.999999Z",
                    "1500-01-01T01:02:03Z",
                    "9999-12-30T00:00:00Z")),
    STRUCT("struct<lo:int,hi:int>", range(4, 8), range(-1, 2), range(null, 5), range(null, null)),
    LIST(
            "array<struct<lo:int,hi:int>>",
            List.of(),
            List.of(range(4, 8)),
            List.of(range(1, null), range(null, null), range(2, 3))),
    MAP("map<string,int>", Map.of(), Map.of("a", 1, "b", 2), Collections.singletonMap("none", null));

    private final String ddl;

    @SuppressWarnings("ImmutableEnumChecker") // An unmodifiable list of immutable values.
    private final List<Object> values;

    Type(String ddl, Object... values) {
        this.ddl = ddl;
        this.values = List.of(values);
    }

    String ddl() {
        return ddl;
    }

    List<Object> samples() {
        return values;
    }

    boolean isNested() {
        return this == STRUCT || this == LIST || this == MAP;
    }

    /** The types that a write may promote a column of this type to. */
    List<Type> wider() {
        return switch (this) {
            case INT -> List.of(LONG, DOUBLE, STRING);
            case LONG -> List.of(DOUBLE, STRING);
            case FLOAT -> List.of(DOUBLE);
            case DECIMAL_10_2 -> List.of(DECIMAL_11_3, DECIMAL_20_2);
            default -> List.of();
        };
    }

    /** The same value in this type, if this type can hold it. */
    Optional<Object> holding(Object value) {
        return switch (this) {
            case LONG -> Optional.of(((Number) value).longValue());
            case STRING -> Optional.of(value.toString());
            case DECIMAL_11_3 -> Optional.of(((BigDecimal) value).setScale(3));
            case DOUBLE -> {
                // A float keeps its printed digits, as Hudi's reader has it.
                double wide = Double.parseDouble(value.toString());
                boolean rounded =
                        value instanceof Long exact && new BigDecimal(wide).compareTo(new BigDecimal(exact)) != 0;
                yield rounded ? Optional.empty() : Optional.of(wide);
            }
            default -> Optional.of(value);
        };
    }

    private static Values.Bytes bytes(String hex) {
        return new Values.Bytes(hex);
    }

    private static Values.Range range(@Nullable Integer lo, @Nullable Integer hi) {
        return new Values.Range(lo, hi);
    }

    private static Object[] decimals(String... texts) {
        return parsed(BigDecimal::new, texts);
    }

    private static Object[] parsed(Function<String, Object> parser, String... texts) {
        return Stream.of(texts).map(parser).toArray();
    }
}
