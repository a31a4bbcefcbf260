package org.apache.hudi.dataframe.accounting;

import java.io.Serializable;
import java.util.HashMap;
import java.util.Map;
import org.apache.spark.SparkContext;
import org.apache.spark.TaskContext;
import org.apache.spark.util.AccumulatorV2;
import org.jspecify.annotations.Nullable;

/**
 * Sums what the tasks of one stage report, counting each partition once however often Spark runs it. A partition that
 * reports something else on a second run marks the tally as diverged: later stages may have read both versions.
 */
public final class Tally<R extends Tally.Report<R>> extends AccumulatorV2<R, R> {
    private static final long serialVersionUID = 1L;

    /** What one task saw. Its size must not grow without bound with the number of rows. */
    public interface Report<R> extends Serializable {
        void add(R other);

        /** Equal for two runs that saw the same rows, in any order. */
        long fingerprint();
    }

    private final transient R total;
    private final transient Map<Integer, Long> fingerprints = new HashMap<>();
    private transient boolean diverged;

    private int partition;
    private volatile @Nullable R report;

    private Tally(R empty) {
        this.total = empty;
    }

    public static <R extends Report<R>> Tally<R> register(SparkContext spark, R empty) {
        Tally<R> tally = new Tally<>(empty);
        spark.register(tally);
        return tally;
    }

    /** Called once by a task, when it has seen all its rows. */
    @Override
    public void add(R taskReport) {
        partition = TaskContext.getPartitionId();
        report = taskReport;
    }

    @Override
    public synchronized void merge(AccumulatorV2<R, R> update) {
        Tally<R> task = (Tally<R>) update;
        R taskReport = task.report;
        if (taskReport == null) {
            return;
        }
        Long earlier = fingerprints.putIfAbsent(task.partition, taskReport.fingerprint());
        if (earlier == null) {
            total.add(taskReport);
        } else if (earlier != taskReport.fingerprint()) {
            diverged = true;
        }
    }

    public synchronized boolean diverged() {
        return diverged;
    }

    @Override
    public synchronized R value() {
        return total;
    }

    @Override
    public boolean isZero() {
        return report == null;
    }

    @Override
    public AccumulatorV2<R, R> copy() {
        Tally<R> copy = new Tally<>(total);
        copy.partition = partition;
        copy.report = report;
        return copy;
    }

    @Override
    public void reset() {
        report = null;
    }
}
