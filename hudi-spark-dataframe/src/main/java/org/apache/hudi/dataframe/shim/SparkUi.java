package org.apache.hudi.dataframe.shim;

import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.SQLExecution;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.SparkPlanInfo;
import org.apache.spark.sql.execution.metric.SQLMetrics;
import org.apache.spark.sql.execution.ui.SparkListenerSQLAdaptiveExecutionUpdate;
import org.jspecify.annotations.Nullable;

/** Tells the Spark UI about a plan that is completed stage by stage, as adaptive execution does for its own. */
public final class SparkUi {
    private SparkUi() {}

    /** Makes the plan that of the running SQL execution. The UI only collects metrics of plans shown before a job. */
    public static void show(SparkPlan plan) {
        String execution = executionId(plan);
        if (execution != null) {
            plan.sparkContext()
                    .listenerBus()
                    .post(new SparkListenerSQLAdaptiveExecutionUpdate(
                            Long.parseLong(execution),
                            Redaction.text(plan.session(), plan.treeString()),
                            redacted(plan.session(), SparkPlanInfo.fromSparkPlan(plan))));
        }
    }

    private static SparkPlanInfo redacted(SparkSession spark, SparkPlanInfo node) {
        return new SparkPlanInfo(
                node.nodeName(),
                Redaction.text(spark, node.simpleString()),
                Scala.seq(Scala.list(node.children()).stream()
                        .map(child -> redacted(spark, child))
                        .toList()),
                node.metadata(),
                node.metrics());
    }

    /** Publishes the node's metrics, which were set on the driver. */
    public static void publishMetrics(SparkPlan node) {
        SQLMetrics.postDriverMetricUpdates(
                node.sparkContext(), executionId(node), node.metrics().values().toList());
    }

    private static @Nullable String executionId(SparkPlan plan) {
        return plan.sparkContext().getLocalProperty(SQLExecution.EXECUTION_ID_KEY());
    }
}
