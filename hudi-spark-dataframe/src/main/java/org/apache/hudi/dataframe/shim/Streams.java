package org.apache.hudi.dataframe.shim;

import java.util.Map;
import org.apache.hudi.HoodieStreamingSink;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.streaming.WriteToStream;
import org.apache.spark.sql.execution.streaming.Sink;
import org.apache.spark.sql.streaming.StreamingQuery;
import org.jspecify.annotations.Nullable;

/** Reaches into Hudi's streaming sink and Spark's plan of a stream. */
public final class Streams {
    private Streams() {}

    public static Map<String, String> options(HoodieStreamingSink sink) {
        return Scala.javaMap(sink.org$apache$hudi$HoodieStreamingSink$$options);
    }

    /** When the batch was planned, as the checkpoint's log of offsets has it. */
    public static long plannedMillis(StreamingQuery query, long batchId) {
        Object log = BoundCall.STREAM_OFFSET_LOG.on(BoundCall.STREAM_EXECUTION.on(query));
        scala.Option<?> offsets = BoundCall.STREAM_OFFSETS.on(log, batchId);
        scala.Option<?> batch = BoundCall.STREAM_BATCH.on(offsets.get());
        return BoundCall.STREAM_BATCH_MILLIS.<Long>on(batch.get());
    }

    /** The id of the query whose thread this is. */
    public static @Nullable String runningQuery(SparkSession spark) {
        return spark.sparkContext().getLocalProperty("sql.streaming.queryId");
    }

    public static LogicalPlan withSink(WriteToStream write, Sink sink) {
        return CaseClasses.copy(write, Map.of("sink", sink));
    }
}
