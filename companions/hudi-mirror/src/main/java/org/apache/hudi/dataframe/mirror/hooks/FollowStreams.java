package org.apache.hudi.dataframe.mirror.hooks;

import java.util.Map;
import org.apache.hudi.HoodieStreamingSink;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.catalyst.streaming.WriteToStream;
import org.apache.spark.sql.execution.streaming.Sink;
import scala.collection.JavaConverters;

/** Has each micro-batch of a {@code writeStream.format("hudi")} end with a sync, where the mirror is on. */
public final class FollowStreams extends Rule<LogicalPlan> {
    private final SparkSession spark;

    public FollowStreams(SparkSession spark) {
        this.spark = spark;
    }

    @Override
    public LogicalPlan apply(LogicalPlan plan) {
        if (!(plan instanceof WriteToStream write) || !(write.sink() instanceof HoodieStreamingSink hudis)) {
            return plan;
        }
        return Commands.ofWrite(
                        spark,
                        Commands.spelled(hudis.org$apache$hudi$HoodieStreamingSink$$options),
                        write.catalogTable().isDefined()
                                ? Commands.properties(write.catalogTable().get())
                                : Map.of())
                .<LogicalPlan>map(follower -> new WriteToStream(
                        write.name(),
                        write.resolvedCheckpointLocation(),
                        new FollowedSink(finalSink(write), follower),
                        write.outputMode(),
                        write.deleteCheckpointOnStop(),
                        write.inputQuery(),
                        write.catalogAndIdent(),
                        write.catalogTable()))
                .orElse(plan);
    }

    /** Later rules, such as the native writer's, replace Hudi's sink. They would not know it once it is wrapped. */
    @SuppressWarnings("deprecation") // Scala 2.12 lacks the successor of JavaConverters.
    private Sink finalSink(WriteToStream write) {
        LogicalPlan plan = write;
        for (Rule<LogicalPlan> later :
                JavaConverters.seqAsJavaList(spark.sessionState().analyzer().postHocResolutionRules())) {
            plan = later.apply(plan);
        }
        return (Sink) ((WriteToStream) plan).sink();
    }

    private static final class FollowedSink implements Sink {
        private final Sink sink;
        private final Follower follower;
        private final BackgroundServices services;

        FollowedSink(Sink sink, Follower follower) {
            this.sink = sink;
            this.follower = follower;
            this.services = new BackgroundServices(follower);
        }

        @Override
        public void addBatch(long batchId, Dataset<Row> batch) {
            follower.around(() -> {
                sink.addBatch(batchId, batch);
                // Before the sync, so that no service ends unseen between the two.
                services.watch();
                return batchId;
            });
        }

        @Override
        public String toString() {
            return sink.toString();
        }
    }
}
