package org.apache.hudi.dataframe.files.statistics;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import org.apache.avro.Schema;
import org.apache.hudi.dataframe.shim.AvroTypes;
import org.apache.hudi.dataframe.shim.Catalyst;
import org.apache.hudi.stats.ValueMetadata;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** Finds the least and greatest value, in Spark's order, of one column of the rows of a log file. */
final class LogColumn {
    private static final long FIRST_DAY = LocalDate.of(1, 1, 1).toEpochDay();
    private static final long END_DAY = LocalDate.of(10000, 1, 1).toEpochDay();

    private final String name;
    private final ValueMetadata storedType;
    private final DataType type;
    private final Comparator<Object> order;

    /** The ordinal at each level of structs, and how many fields that level has. */
    private final int[] ordinals;

    private final int[] widths;

    private @Nullable Object least;
    private @Nullable Object greatest;
    private long nulls;
    private long values;

    private LogColumn(String name, Schema schema, DataType type, int[] ordinals, int[] widths) {
        this.name = name;
        this.storedType = AvroTypes.statisticsType(schema);
        this.type = type;
        this.order = Catalyst.comparator(type);
        this.ordinals = ordinals;
        this.widths = widths;
    }

    /** Empty for what lies in a list or map, on which no filter of Hudi's reader skips. */
    static Optional<LogColumn> of(String name, Schema schema, StructType rowType) {
        String[] path = name.split("\\.", -1);
        int[] ordinals = new int[path.length];
        int[] widths = new int[path.length];
        DataType type = rowType;
        for (int level = 0; level < path.length; level++) {
            if (!(type instanceof StructType struct)) {
                return Optional.empty();
            }
            ordinals[level] = struct.fieldIndex(path[level]);
            widths[level] = struct.size();
            type = struct.fields()[ordinals[level]].dataType();
        }
        return Optional.of(new LogColumn(name, schema, type, ordinals, widths));
    }

    String name() {
        return name;
    }

    void add(InternalRow row) {
        values++;
        Object value = valueOf(row);
        if (value == null) {
            nulls++;
        } else {
            include(value);
        }
    }

    private @Nullable Object valueOf(InternalRow row) {
        InternalRow struct = row;
        for (int level = 0; !struct.isNullAt(ordinals[level]); level++) {
            if (level == ordinals.length - 1) {
                // Hudi's row would look up a setting of the session to compare the type of a meta column.
                return type instanceof StringType
                        ? struct.getUTF8String(ordinals[level])
                        : struct.get(ordinals[level], type);
            }
            struct = struct.getStruct(ordinals[level], widths[level + 1]);
        }
        return null;
    }

    private void include(Object value) {
        if (least == null || order.compare(value, least) < 0) {
            least = InternalRow.copyValue(value);
        }
        if (greatest == null || order.compare(value, greatest) > 0) {
            greatest = InternalRow.copyValue(value);
        }
    }

    /** Counts as two more rows: one with a null, and one with any value of the type. */
    void addAnyValue() {
        values += 2;
        nulls++;
        extremes().forEach(this::include);
    }

    private List<?> extremes() {
        return switch (storedType.getValueType()) {
            case BOOLEAN -> List.of(false, true);
            case INT -> List.of(Integer.MIN_VALUE, Integer.MAX_VALUE);
            case LONG -> List.of(Long.MIN_VALUE, Long.MAX_VALUE);
            case FLOAT -> List.of(Float.NEGATIVE_INFINITY, Float.NaN);
            case DOUBLE -> List.of(Double.NEGATIVE_INFINITY, Double.NaN);
            case DATE -> List.of((int) FIRST_DAY, (int) END_DAY);
            case TIMESTAMP_MILLIS, TIMESTAMP_MICROS, LOCAL_TIMESTAMP_MILLIS, LOCAL_TIMESTAMP_MICROS ->
                List.of(TimeUnit.DAYS.toMicros(FIRST_DAY - 1), TimeUnit.DAYS.toMicros(END_DAY + 1));
            case STRING ->
                List.of(
                        UTF8String.EMPTY_UTF8,
                        UTF8String.fromString(
                                Character.toString(Character.MAX_CODE_POINT).repeat(TextBounds.LONGEST)));
            case BYTES, FIXED -> {
                byte[] ones = new byte[TextBounds.LONGEST];
                Arrays.fill(ones, (byte) 0xFF);
                yield List.of(new byte[0], ones);
            }
            case DECIMAL -> {
                DecimalType decimal = (DecimalType) type;
                BigDecimal nines = new BigDecimal(
                        BigInteger.TEN.pow(decimal.precision()).subtract(BigInteger.ONE), decimal.scale());
                yield List.of(Decimal.apply(nines.negate()), Decimal.apply(nines));
            }
            default -> List.of();
        };
    }

    ColumnRange range() {
        return new ColumnRange(name, storedType, stored(least), stored(greatest), nulls, values);
    }

    private @Nullable Object stored(@Nullable Object value) {
        if (value == null) {
            return null;
        }
        return switch (storedType.getValueType()) {
            case STRING, UUID -> ((UTF8String) value).getBytes();
            case DECIMAL -> ((Decimal) value).toJavaBigDecimal().setScale(((DecimalType) type).scale());
            case TIMESTAMP_MILLIS, LOCAL_TIMESTAMP_MILLIS -> Math.floorDiv((long) value, 1000L);
            default -> value;
        };
    }
}
