package org.apache.hudi.dataframe.benchmark;

import static org.apache.spark.sql.functions.count;
import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.sum;
import static org.apache.spark.sql.functions.xxhash64;

import java.util.Arrays;
import org.apache.hudi.common.model.HoodieRecord;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.functions;

/** A table's row count and a hash of all its data, whatever the order of rows and columns. */
record Checksum(long rows, long hash) {
    static Checksum of(Dataset<Row> table) {
        Column[] columns = Arrays.stream(table.columns())
                .filter(name -> !HoodieRecord.HOODIE_META_COLUMNS.contains(name))
                .sorted()
                .map(functions::col)
                .toArray(Column[]::new);
        // As decimals, since a sum of longs would overflow, which ANSI rules forbid.
        Row totals = table.agg(count(lit(1)), sum(xxhash64(columns).cast("decimal(20,0)")))
                .first();
        return new Checksum(
                totals.getLong(0), totals.isNullAt(1) ? 0 : totals.getDecimal(1).longValue());
    }
}
