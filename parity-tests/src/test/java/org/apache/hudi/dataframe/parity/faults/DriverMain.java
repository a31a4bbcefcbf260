package org.apache.hudi.dataframe.parity.faults;

import java.io.ObjectInputStream;
import java.util.HashMap;
import java.util.Map;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerStageSubmitted;
import org.apache.spark.scheduler.SparkListenerTaskEnd;
import org.apache.spark.sql.SparkSession;

/** The application of a {@link DriverProcess}: runs each write that arrives on its input, and reports on its output. */
public final class DriverMain extends SparkListener {
    static final String TASK_ENDED = "task ended";
    static final String COMMITTED = "committed";
    static final String FAILED = "failed";

    private final Map<Integer, String> descriptions = new HashMap<>();

    private DriverMain() {}

    public static void main(String[] arguments) throws Exception {
        SparkSession spark = SparkSession.builder().getOrCreate();
        spark.sparkContext().addSparkListener(new DriverMain());
        ObjectInputStream writes = new ObjectInputStream(System.in);
        while (writes.readObject() instanceof Work write) {
            String outcome = COMMITTED;
            try {
                write.run(spark);
            } catch (Exception e) {
                e.printStackTrace(System.err);
                outcome = FAILED;
            }
            spark.sparkContext().listenerBus().waitUntilEmpty();
            System.out.println(outcome);
        }
    }

    @Override
    public void onStageSubmitted(SparkListenerStageSubmitted stage) {
        descriptions.put(stage.stageInfo().stageId(), stage.properties().getProperty("spark.job.description", ""));
    }

    @Override
    public void onTaskEnd(SparkListenerTaskEnd task) {
        System.out.println(
                String.join("\t", TASK_ENDED, task.taskInfo().executorId(), descriptions.get(task.stageId())));
    }
}
