package org.apache.hudi.dataframe.shim;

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

/**
 * When Spark computes a lost part of a shuffle again, it keeps what the readers of the first version have written. If
 * rows went to their reducers by chance, some are then lost and others doubled.
 */
public final class Lineage {
    /** An RDD, and the shuffle that its stage writes. */
    private record Step(RDD<?> rdd, ShuffleDependency<?, ?, ?> output, boolean inInput) {}

    private Lineage() {}

    /** Whether, on the way to a finished shuffle, one before the RDD named {@code input} was read in two versions. */
    public static boolean mixesRuns(ShuffleDependency<?, ?, ?> last, String input) {
        // A map output's id is that of its task attempt, and these rise. The old protocol has no such ids.
        if (SparkEnv.get().conf().getBoolean("spark.shuffle.useOldFetchProtocol", false)) {
            return false;
        }
        Set<Step> seen = new HashSet<>();
        Deque<Step> pending = new ArrayDeque<>(List.of(new Step(last.rdd(), last, false)));
        while (!pending.isEmpty()) {
            Step step = pending.pop();
            if (!seen.add(step)) {
                continue;
            }
            boolean inInput = step.inInput() || input.equals(step.rdd().name());
            for (Dependency<?> dependency : Scala.list(step.rdd().dependencies())) {
                ShuffleDependency<?, ?, ?> output = step.output();
                if (dependency instanceof ShuffleDependency<?, ?, ?> read) {
                    if (inInput && mapIds(read).getMax() > mapIds(output).getMin()) {
                        return true;
                    }
                    output = read;
                }
                pending.push(new Step(dependency.rdd(), output, inInput));
            }
        }
        return false;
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
