package org.apache.hudi.dataframe.compat;

import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Objects;
import java.util.Set;
import org.apache.spark.Dependency;
import org.apache.spark.MapOutputTrackerMaster;
import org.apache.spark.ShuffleDependency;
import org.apache.spark.ShuffleStatus;
import org.apache.spark.SparkEnv;
import org.apache.spark.rdd.RDD;
import org.apache.spark.scheduler.MapStatus;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.Union;

/**
 * When Spark computes a lost part of a shuffle again, it keeps what the readers of the first version have written. If
 * rows went to their reducers by chance, some are then lost and others doubled.
 */
public final class Lineage {
    private Lineage() {}

    /** Whether anything that is not deterministic may come before a shuffle of this optimized plan. */
    public static boolean shufflesByChance(LogicalPlan plan) {
        return (plan instanceof Project || plan instanceof Filter || plan instanceof Union)
                ? Scala.list(plan.children()).stream().anyMatch(Lineage::shufflesByChance)
                : !plan.deterministic();
    }

    /** Whether the map tasks of this finished shuffle, or of one before it, read different runs of their input. */
    public static boolean mixesRuns(ShuffleDependency<?, ?, ?> last) {
        // A map output's id is that of its task attempt, and these rise. The old protocol has no such ids.
        if (SparkEnv.get().conf().getBoolean("spark.shuffle.useOldFetchProtocol", false)) {
            return false;
        }
        Set<ShuffleDependency<?, ?, ?>> seen = new HashSet<>();
        Deque<ShuffleDependency<?, ?, ?>> pending = new ArrayDeque<>(List.of(last));
        while (!pending.isEmpty()) {
            ShuffleDependency<?, ?, ?> shuffle = pending.pop();
            long firstReader = mapIds(shuffle).getMin();
            for (ShuffleDependency<?, ?, ?> input : inputs(shuffle.rdd())) {
                if (mapIds(input).getMax() > firstReader) {
                    return true;
                }
                if (seen.add(input)) {
                    pending.push(input);
                }
            }
        }
        return false;
    }

    /** The shuffles that the stage of this RDD reads. */
    private static Set<ShuffleDependency<?, ?, ?>> inputs(RDD<?> stage) {
        Set<ShuffleDependency<?, ?, ?>> inputs = new HashSet<>();
        Set<RDD<?>> seen = new HashSet<>();
        Deque<RDD<?>> pending = new ArrayDeque<>(List.of(stage));
        while (!pending.isEmpty()) {
            for (Dependency<?> dependency : Scala.list(pending.pop().dependencies())) {
                if (dependency instanceof ShuffleDependency<?, ?, ?> shuffle) {
                    inputs.add(shuffle);
                } else if (seen.add(dependency.rdd())) {
                    pending.push(dependency.rdd());
                }
            }
        }
        return inputs;
    }

    private static LongSummaryStatistics mapIds(ShuffleDependency<?, ?, ?> shuffle) {
        MapOutputTrackerMaster tracker = (MapOutputTrackerMaster) SparkEnv.get().mapOutputTracker();
        scala.Option<ShuffleStatus> status = tracker.shuffleStatuses().get(shuffle.shuffleId());
        return status.isEmpty()
                ? new LongSummaryStatistics()
                : status.get()
                        .withMapStatuses(outputs -> Arrays.stream(outputs)
                                .filter(Objects::nonNull)
                                .mapToLong(MapStatus::mapId)
                                .summaryStatistics());
    }
}
