package org.apache.hudi.dataframe.rows.keys;

import java.sql.Timestamp;
import java.util.Arrays;
import java.util.List;
import org.apache.hudi.common.util.PartitionPathEncodeUtils;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.hudi.command.SqlKeyGenerator;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.joda.time.format.DateTimeFormat;
import org.joda.time.format.DateTimeFormatter;

/**
 * The pass that SQL's key generator makes over a finished partition path: the segments of timestamp columns become
 * escaped local times, to the second.
 */
record SqlPartitionPath(List<StructField> columns, boolean rowBased, boolean consistentTimestamps, boolean slashedDates)
        implements CachedText.Format {
    private static final DateTimeFormatter TO_THE_SECOND = DateTimeFormat.forPattern("yyyy-MM-dd HH:mm:ss");
    private static final DateTimeFormatter ROW_TEXT = DateTimeFormat.forPattern("yyyy-MM-dd HH:mm:ss.S");

    static Expression rewrite(Expression path, KeySettings settings) {
        String ddl = settings.props().getString(SqlKeyGenerator.PARTITION_SCHEMA(), "");
        if (ddl.isEmpty()) {
            return path;
        }
        List<StructField> columns = Arrays.asList(StructType.fromDDL(ddl).fields());
        return CachedText.of(
                path,
                new SqlPartitionPath(
                        columns, settings.rowBased(), settings.consistentTimestamps(), settings.slashedDates()));
    }

    @Override
    public String text(Object value) {
        String path = value.toString();
        String[] segments = path.split("/", 0);
        if (segments.length != columns.size()) {
            return path;
        }
        for (int i = 0; i < segments.length; i++) {
            StructField column = columns.get(i);
            if (!slashedDates && column.dataType().equals(DataTypes.TimestampType)) {
                segments[i] = localTime(segments[i], column.name() + "=");
            }
        }
        // Hudi drops trailing slashes here, which would store the value a/ as a. Kept, they are refused.
        return String.join("/", segments) + "/".repeat(path.split("/", -1).length - segments.length);
    }

    private String localTime(String segment, String hivePrefix) {
        String prefix = segment.startsWith(hivePrefix) ? hivePrefix : "";
        String time = segment.substring(prefix.length());
        return time.equals(PartitionPathEncodeUtils.DEFAULT_PARTITION_PATH)
                ? segment
                : prefix + PartitionPathEncodeUtils.escapePathName(TO_THE_SECOND.print(millis(time)));
    }

    private long millis(String time) {
        if (rowBased) {
            return ROW_TEXT.parseMillis(time);
        }
        return consistentTimestamps ? Timestamp.valueOf(time).getTime() : Long.parseLong(time) / 1000;
    }

    @Override
    public String toString() {
        return "sql_partition_path";
    }
}
