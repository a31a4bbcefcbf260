package org.apache.hudi.dataframe.parity.harness;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.common.table.timeline.HoodieInstant;
import org.apache.hudi.common.table.timeline.HoodieTimeline;
import org.apache.hudi.common.table.timeline.TimelineUtils;

/** Knows which step began each instant of one table, so that two tables' times can be compared as steps. */
final class History {
    private static final Pattern INSTANT_TIME = Pattern.compile("\\d{17}");
    private static final Set<String> COMMIT_ACTIONS = Set.of(
            HoodieTimeline.COMMIT_ACTION, HoodieTimeline.DELTA_COMMIT_ACTION, HoodieTimeline.REPLACE_COMMIT_ACTION);

    private final Map<String, Integer> steps = new HashMap<>();
    private final Map<String, Commit> completed = new HashMap<>();
    private final Set<String> abandoned = new HashSet<>();
    private boolean anyRefusal;

    /**
     * The active timeline after a step.
     *
     * @param actions every instant as text, but for a refused write's and their rollbacks: how far a write gets before
     *     it is refused is up to the writer
     * @param fresh the commits that this step completed
     */
    record Timeline(List<String> actions, List<Commit> commits, List<Commit> fresh) {
        static final Timeline EMPTY = new Timeline(List.of(), List.of(), List.of());
    }

    Timeline advance(HoodieTableMetaClient table, int step, boolean refused) throws IOException {
        anyRefusal |= refused;
        Timeline timeline = new Timeline(new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
        for (HoodieInstant instant : table.getActiveTimeline().getInstants()) {
            String time = instant.requestedTime();
            if (steps.putIfAbsent(time, step) == null && refused && !instant.isCompleted()) {
                abandoned.add(time);
            }
            if (abandoned.contains(time)
                    || (anyRefusal && instant.getAction().equals(HoodieTimeline.ROLLBACK_ACTION))) {
                continue;
            }
            String action = "step " + steps.get(time) + " " + instant.getAction();
            if (!instant.isCompleted()) {
                action += " " + instant.getState();
            } else if (COMMIT_ACTIONS.contains(instant.getAction())) {
                Commit commit = completed.get(time);
                if (commit == null) {
                    commit = new Commit(
                            steps.get(time),
                            instant,
                            TimelineUtils.getCommitMetadata(instant, table.getActiveTimeline()));
                    completed.put(time, commit);
                    timeline.fresh().add(commit);
                }
                timeline.commits().add(commit);
                action += " " + commit.operation();
            }
            timeline.actions().add(action);
        }
        return timeline;
    }

    /** Replaces each of this table's instant times in the text with the number of its step. */
    String withSteps(String text) {
        return INSTANT_TIME.matcher(text).replaceAll(time -> {
            Integer step = steps.get(time.group());
            return step == null ? time.group() : step.toString();
        });
    }
}
