package org.apache.hudi.dataframe.mirror.footer;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.apache.iceberg.util.UnicodeUtil;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimestampLogicalTypeAnnotation;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DecimalType;
import org.jspecify.annotations.Nullable;

/**
 * The statistics of a column that lies in no list or map. Whatever the footer does not state for every row group is
 * absent. So are the bounds of floats, which Parquet's writers get wrong beside NaN and between the two zeros.
 *
 * @param name with dots
 * @param lower an Integer for an int or a date, a Long for a long or a timestamp in microseconds, a BigDecimal or a String
 */
public record ColumnRange(
        String name,
        DataType type,
        @Nullable Long nulls,
        @Nullable Object lower,
        @Nullable Object upper) {
    private static final int LONGEST_TEXT = 64;

    /** The ordinal counts the file's leaf columns. */
    static ColumnRange of(String name, DataType type, List<BlockMetaData> rowGroups, int ordinal) {
        long nulls = 0;
        boolean countsNulls = true;
        boolean bounded = true;
        Statistics<?> all = null;
        for (BlockMetaData rows : rowGroups) {
            Statistics<?> chunk = rows.getColumns().get(ordinal).getStatistics();
            boolean counted = chunk != null && chunk.isNumNullsSet();
            countsNulls &= counted;
            nulls += counted ? chunk.getNumNulls() : 0;
            if (chunk == null || !chunk.hasNonNullValue()) {
                bounded &= counted && chunk.getNumNulls() == rows.getRowCount();
            } else if (all == null) {
                all = chunk.copy();
            } else {
                all.mergeStatistics(chunk);
            }
        }
        Long count = countsNulls ? nulls : null;
        if (!bounded || all == null) {
            return new ColumnRange(name, type, count, null, null);
        }
        Object lower = value(type, all.type(), all.genericGetMin());
        Object upper = value(type, all.type(), all.genericGetMax());
        return lower instanceof String first && upper instanceof String last
                ? new ColumnRange(
                        name,
                        type,
                        count,
                        UnicodeUtil.truncateStringMin(first, LONGEST_TEXT),
                        UnicodeUtil.truncateStringMax(last, LONGEST_TEXT))
                : new ColumnRange(name, type, count, lower, upper);
    }

    private static @Nullable Object value(DataType type, PrimitiveType stored, Object bound) {
        if (type instanceof DecimalType decimal) {
            BigInteger unscaled = bound instanceof Binary bytes
                    ? new BigInteger(bytes.getBytes())
                    : BigInteger.valueOf(((Number) bound).longValue());
            return new BigDecimal(unscaled, decimal.scale());
        }
        if (stored.getLogicalTypeAnnotation() instanceof TimestampLogicalTypeAnnotation time) {
            long factor = time.getUnit() == LogicalTypeAnnotation.TimeUnit.MILLIS ? 1000 : 1;
            long ticks = (Long) bound;
            return ticks > Long.MAX_VALUE / factor || ticks < Long.MIN_VALUE / factor ? null : ticks * factor;
        }
        if (type.equals(DataTypes.LongType)) {
            return ((Number) bound).longValue();
        }
        if (type.equals(DataTypes.StringType)) {
            return text((Binary) bound);
        }
        return bound instanceof Integer ? bound : null;
    }

    /** Null for bytes that are not UTF-8, which would sort elsewhere once they are decoded. */
    private static @Nullable String text(Binary bytes) {
        try {
            return StandardCharsets.UTF_8
                    .newDecoder()
                    .decode(bytes.toByteBuffer())
                    .toString();
        } catch (CharacterCodingException e) {
            return null;
        }
    }
}
