package org.apache.hudi.dataframe.shim;

import java.util.Map;
import org.apache.hudi.HoodieStreamingSink;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.streaming.WriteToStream;
import org.apache.spark.sql.execution.streaming.OffsetSeq;
import org.apache.spark.sql.execution.streaming.Sink;
import org.apache.spark.sql.execution.streaming.StreamingQueryWrapper;
import org.apache.spark.sql.streaming.StreamingQuery;

/** Reaches into Hudi's streaming sink and Spark's plan of a stream. */
public final class Streams {
    private Streams() {}

    public static Map<String, String> options(HoodieStreamingSink sink) {
        return Scala.javaMap(sink.org$apache$hudi$HoodieStreamingSink$$options);
    }

    /** When the batch was planned, as the checkpoint's log of offsets has it. */
    public static long plannedMillis(StreamingQuery query, long batchId) {
        OffsetSeq offsets = ((StreamingQueryWrapper) query)
                .streamingQuery()
                .offsetLog()
                .get(batchId)
                .get();
        return offsets.metadata().get().batchTimestampMs();
    }

    public static LogicalPlan withSink(WriteToStream write, Sink sink) {
        return write.copy(
                write.name(),
                write.resolvedCheckpointLocation(),
                sink,
                write.outputMode(),
                write.deleteCheckpointOnStop(),
                write.inputQuery(),
                write.catalogAndIdent(),
                write.catalogTable());
    }
}
