package org.apache.hudi.dataframe.ingest.api;

import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/** A source that also offers {@code <name>_all}. */
public interface SnapshotSource extends IncrementalSource {
    /** Everything up to what {@link #latest} has just returned. */
    Dataset<Row> readAll(String to);
}
