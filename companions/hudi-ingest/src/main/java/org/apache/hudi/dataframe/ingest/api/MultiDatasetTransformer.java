package org.apache.hudi.dataframe.ingest.api;

import java.util.Map;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** Turns a round's inputs into the rows to write. A class of your own needs a public constructor without arguments. */
public interface MultiDatasetTransformer {
    /**
     * Returns the rows to write. A round in which a change feed has deleted rows may call it several times.
     *
     * @param sources each source's new rows under its name, and a {@link SnapshotSource}'s rows under {@code <name>_all}
     * @param properties the whole properties file
     */
    Dataset<Row> apply(SparkSession spark, Map<String, Dataset<Row>> sources, Map<String, String> properties);
}
