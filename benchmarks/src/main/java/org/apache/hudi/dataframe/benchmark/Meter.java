package org.apache.hudi.dataframe.benchmark;

import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeoutException;
import org.apache.spark.SparkContext;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerJobStart;
import org.apache.spark.scheduler.SparkListenerStageSubmitted;
import org.apache.spark.scheduler.SparkListenerTaskEnd;
import org.jspecify.annotations.Nullable;

/** Times a write, and adds up what Spark reports of it. */
final class Meter extends SparkListener {
    private static final String WRITE_STAGE = "Hudi write: write files";

    private final Map<Integer, StageLoad> writeStages = new HashMap<>();
    private int jobs;
    private long taskMillis;
    private long shuffleBytes;

    /** @param busyShare how much of the native write stage the cores spent in tasks, from 0 to 1 */
    record Cost(
            double seconds,
            double taskSeconds,
            int jobs,
            long shuffleBytes,
            @Nullable Double busyShare) {}

    private Meter() {}

    static Cost measure(SparkContext context, Runnable write) {
        // Also lets Spark drop the previous write's shuffle files and broadcasts.
        System.gc();
        drainEvents(context);
        Meter meter = new Meter();
        context.addSparkListener(meter);
        try {
            double seconds = seconds(write);
            drainEvents(context);
            return meter.cost(seconds, context.defaultParallelism());
        } finally {
            context.removeSparkListener(meter);
            // Hudi leaves its last description set, and it would be put on the next engine's jobs.
            context.clearJobGroup();
        }
    }

    static double seconds(Runnable work) {
        long start = System.nanoTime();
        work.run();
        return (System.nanoTime() - start) / 1e9;
    }

    private static void drainEvents(SparkContext context) {
        try {
            context.listenerBus().waitUntilEmpty();
        } catch (TimeoutException e) {
            throw new IllegalStateException("Spark did not deliver its events in time.", e);
        }
    }

    private synchronized Cost cost(double seconds, int cores) {
        Double busyShare = writeStages.values().stream()
                .filter(stage -> stage.taskMillis > 0)
                .max(Comparator.comparingLong(stage -> stage.taskMillis))
                .map(stage -> (double) stage.taskMillis / cores / (stage.end - stage.start))
                .orElse(null);
        return new Cost(seconds, taskMillis / 1e3, jobs, shuffleBytes, busyShare);
    }

    @Override
    public synchronized void onJobStart(SparkListenerJobStart job) {
        jobs++;
    }

    @Override
    public synchronized void onStageSubmitted(SparkListenerStageSubmitted stage) {
        String description =
                stage.properties() == null ? null : stage.properties().getProperty("spark.job.description");
        if (Objects.toString(description).startsWith(WRITE_STAGE)) {
            writeStages.put(stage.stageInfo().stageId(), new StageLoad());
        }
    }

    @Override
    public synchronized void onTaskEnd(SparkListenerTaskEnd task) {
        taskMillis += task.taskInfo().duration();
        if (task.taskMetrics() != null) {
            shuffleBytes += task.taskMetrics().shuffleWriteMetrics().bytesWritten();
        }
        StageLoad stage = writeStages.get(task.stageId());
        if (stage != null) {
            stage.taskMillis += task.taskInfo().duration();
            stage.start = Math.min(stage.start, task.taskInfo().launchTime());
            stage.end = Math.max(stage.end, task.taskInfo().finishTime());
        }
    }

    private static final class StageLoad {
        private long taskMillis;
        private long start = Long.MAX_VALUE;
        private long end;
    }
}
