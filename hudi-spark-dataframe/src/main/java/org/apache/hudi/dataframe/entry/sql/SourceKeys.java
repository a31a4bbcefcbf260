package org.apache.hudi.dataframe.entry.sql;

import static org.apache.spark.sql.functions.broadcast;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.xxhash64;

import java.util.List;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/** Narrows a table to about the keys of a {@code MERGE INTO}'s source, so that only those rows are shuffled. */
final class SourceKeys {
    /** The columns in which a source row carries its record key and partition path. */
    static final String KEY = "_hoodie_merge_key";

    static final String PATH = "_hoodie_merge_path";
    private static final String HASH = "_hoodie_merge_hash";
    /** More keys than this are not broadcast. */
    private static final long BROADCAST_KEYS = 1_000_000;

    private SourceKeys() {}

    /**
     * Hashes make a smaller and faster table than keys. The join that follows must drop a false match.
     *
     * @param counts the groups of the source's rows, each with its size in the last column
     */
    static Dataset<Row> narrow(Dataset<Row> stored, Column storedKey, Dataset<Row> source, List<Row> counts) {
        if (counts.stream().mapToLong(row -> row.getLong(row.size() - 1)).sum() > BROADCAST_KEYS) {
            return stored;
        }
        Dataset<Row> hashes = broadcast(source.select(xxhash64(col(KEY)).as(HASH)));
        return stored.join(hashes, xxhash64(storedKey).equalTo(col(HASH)), "left_semi");
    }
}
