package org.apache.hudi.dataframe.entry.sql;

import java.util.HashMap;
import java.util.Map;
import org.apache.hudi.HoodieStreamingSink;
import org.apache.hudi.dataframe.entry.streaming.DataFrameSink;
import org.apache.hudi.dataframe.planning.DataFrameOptions;
import org.apache.hudi.dataframe.shim.Streams;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.catalyst.streaming.WriteToStream;

/** Gives a {@code writeStream.format("hudi")} the native sink where the flag is on. */
public final class RedirectStreams extends Rule<LogicalPlan> {
    private final SparkSession spark;

    public RedirectStreams(SparkSession spark) {
        this.spark = spark;
    }

    @Override
    public LogicalPlan apply(LogicalPlan plan) {
        // By exact class: a subclass is someone else's sink.
        if (!(plan instanceof WriteToStream write) || write.sink().getClass() != HoodieStreamingSink.class) {
            return plan;
        }
        Map<String, String> options = new HashMap<>();
        if (write.catalogTable().isDefined()) {
            options.putAll(SqlTable.of(spark, write.catalogTable().get()).settings());
            options.keySet().removeIf(key -> !key.startsWith(DataFrameOptions.PREFIX));
        }
        options.putAll(Streams.options((HoodieStreamingSink) write.sink()));
        return DataFrameSink.ifEnabled(spark, options, write.outputMode())
                .or(() -> DataFrameSink.ifSwitchedOff(spark, options, write.outputMode()))
                .map(sink -> Streams.withSink(write, sink))
                .orElse(plan);
    }
}
