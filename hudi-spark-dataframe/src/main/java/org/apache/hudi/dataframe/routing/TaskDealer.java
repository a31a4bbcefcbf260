package org.apache.hudi.dataframe.routing;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.apache.hudi.dataframe.files.Change;
import org.apache.hudi.dataframe.files.Piece;
import org.apache.spark.unsafe.types.UTF8String;

/** Deals pieces out to tasks: heavy ones alone, light ones together, heaviest first so that none runs last alone. */
final class TaskDealer {
    /** Enough tasks for a core that finishes early to find another. */
    private static final int TASKS_PER_CORE = 4;

    /** Below this a task's start costs more than its work; above the other, a retry does. */
    private static final long MIN_TASK_COST = 4 << 20;

    private static final long MAX_TASK_COST = 1 << 30;

    private TaskDealer() {}

    /** The work that a task should have, out of this much in all. */
    static long taskCost(long totalCost, int cores) {
        return Math.max(MIN_TASK_COST, Math.min(MAX_TASK_COST, totalCost / ((long) TASKS_PER_CORE * cores)));
    }

    static List<List<Piece>> deal(List<PiecePlanner.Costed> pieces, int cores, int reducers) {
        long target =
                taskCost(pieces.stream().mapToLong(PiecePlanner.Costed::cost).sum(), cores);
        // Light pieces that share a reducer share a task, which reads it once.
        Map<Integer, List<PiecePlanner.Costed>> byReducer = pieces.stream()
                .collect(Collectors.groupingBy(
                        costed -> HoodieRoutingShuffle.reducer(
                                UTF8String.fromString(costed.piece().partition()),
                                UTF8String.fromString(
                                        costed.piece().takesChangesOf().orElse(null)),
                                reducers),
                        TreeMap::new,
                        Collectors.toList()));
        List<Task> tasks = new ArrayList<>();
        Task shared = null;
        for (List<PiecePlanner.Costed> ofReducer : byReducer.values()) {
            for (PiecePlanner.Costed costed : ofReducer) {
                boolean heavy = costed.cost() > target / 2;
                Task task = shared;
                if (heavy
                        || task == null
                        || task.cost + costed.cost() > target
                        || task.pieces.size() == Change.MAX_PIECES) {
                    task = new Task();
                    tasks.add(task);
                    shared = heavy ? shared : task;
                }
                task.pieces.add(costed.piece());
                task.cost += costed.cost();
            }
        }
        return tasks.stream()
                .sorted(Comparator.comparingLong(task -> -task.cost))
                .map(task -> task.pieces)
                .toList();
    }

    private static final class Task {
        final List<Piece> pieces = new ArrayList<>();
        long cost;
    }
}
