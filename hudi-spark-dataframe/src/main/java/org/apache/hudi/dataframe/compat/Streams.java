package org.apache.hudi.dataframe.compat;

import java.util.Map;
import org.apache.hudi.HoodieStreamingSink;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.streaming.WriteToStream;
import org.apache.spark.sql.execution.streaming.Sink;

/** Reaches into Hudi's streaming sink and Spark's plan of a stream. */
public final class Streams {
    private Streams() {}

    public static Map<String, String> options(HoodieStreamingSink sink) {
        return Scala.javaMap(sink.org$apache$hudi$HoodieStreamingSink$$options);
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
