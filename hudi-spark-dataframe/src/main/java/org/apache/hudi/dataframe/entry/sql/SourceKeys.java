package org.apache.hudi.dataframe.entry.sql;

import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.functions;

/** Narrows a table to about the keys of a {@code MERGE INTO}'s source, so that only those rows are shuffled. */
final class SourceKeys {
    private static final String HASH = "_hoodie_merge_hash";
    /** More keys than this are not broadcast. */
    private static final long BROADCAST_KEYS = 1_000_000;

    private SourceKeys() {}

    /** Hashes make a smaller and faster table than keys. The join that follows must drop a false match. */
    static Dataset<Row> narrow(Dataset<Row> stored, Column storedKey, Dataset<Row> source, Column key, long rows) {
        return rows > BROADCAST_KEYS
                ? stored
                : stored.join(
                        functions.broadcast(
                                source.select(functions.xxhash64(key).as(HASH))),
                        functions.xxhash64(storedKey).equalTo(functions.col(HASH)),
                        "left_semi");
    }
}
