package org.apache.hudi.dataframe.entry.streaming;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import java.util.Objects;
import org.apache.hudi.dataframe.shim.Streams;
import org.apache.spark.sql.SparkSession;

/**
 * What a micro-batch has in common with its replays, and with no other batch. All of it is from the checkpoint.
 *
 * @param plannedMillis when Spark chose the batch's input. A checkpoint that was copied or set back uses a number again
 *     for other rows.
 */
record MicroBatch(String queryId, long batchId, long plannedMillis) {
    /** Must be called on the query's own thread. */
    static MicroBatch running(SparkSession spark, long batchId) {
        String queryId = Objects.requireNonNull(Streams.runningQuery(spark));
        return new MicroBatch(
                queryId, batchId, Streams.plannedMillis(spark.streams().get(queryId), batchId));
    }

    /** Stored in commits, and compared as text. */
    String toJson() {
        return JsonNodeFactory.instance
                .objectNode()
                .put("queryId", queryId)
                .put("batchId", batchId)
                .put("batchTimestampMs", plannedMillis)
                .toString();
    }
}
