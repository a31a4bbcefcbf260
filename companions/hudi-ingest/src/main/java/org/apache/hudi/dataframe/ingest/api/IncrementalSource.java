package org.apache.hudi.dataframe.ingest.api;

import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/**
 * One source of rows, read between two positions. A position is a text that only its source understands. It is stored
 * in the target's commits and printed, so it must hold no secret.
 *
 * <p>A class of your own needs a public constructor that takes a {@link SparkSession} and {@link SourceSettings}.
 */
public interface IncrementalSource extends AutoCloseable {
    /** The start before everything that the source still holds. */
    String EARLIEST = "earliest";
    /** The start after everything that the source holds now. */
    String LATEST = "latest";

    /** The position for a {@code start} key or a reset: {@link #EARLIEST}, {@link #LATEST}, or what the user typed. */
    String start(String wanted);

    /**
     * Where the next round ends, which is {@code from} itself if nothing is new. The limit is in the source's own unit.
     *
     * @throws IngestException if something after {@code from} is gone
     */
    String latest(String from, long limit);

    /**
     * The rows after {@code from}, up to what {@link #latest} has just returned. For equal positions, only the schema counts.
     * Each source is read on a thread of its own.
     */
    Dataset<Row> read(String from, String to);

    /** A position as it is printed. */
    default String describe(String position) {
        return position;
    }

    @Override
    default void close() {}
}
