package org.apache.hudi.dataframe.history;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import org.apache.hudi.common.model.HoodieCommitMetadata;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.common.table.timeline.HoodieArchivedTimeline;
import org.apache.hudi.common.table.timeline.HoodieInstant;
import org.apache.hudi.common.table.timeline.HoodieTimeline;
import org.apache.hudi.common.table.timeline.TimelineUtils;
import org.apache.hudi.exception.HoodieIOException;

/** Reads a table's completed commits from its active and its archived timeline. */
record Commits(HoodieTableMetaClient table) {
    /** The archived commits whose metadata is in memory at once. */
    private static final int BATCH = 500;

    /** Oldest first. Only the wanted commits are opened. */
    <T> List<T> read(Predicate<HoodieInstant> wanted, BiFunction<HoodieInstant, HoodieCommitMetadata, T> summary) {
        Map<String, T> found = new TreeMap<>();
        // The archive comes second, and so has the commits that move there meanwhile.
        HoodieTimeline active = table.getActiveTimeline();
        for (HoodieInstant commit : commits(active, wanted)) {
            try {
                found.put(commit.requestedTime(), summary.apply(commit, metadata(active, commit)));
            } catch (HoodieIOException unreadable) {
                if (table.reloadActiveTimeline().containsInstant(commit)) {
                    throw unreadable;
                }
            }
        }
        HoodieArchivedTimeline archive = table.getArchivedTimeline();
        List<HoodieInstant> archived = commits(archive, wanted);
        for (int from = 0; from < archived.size(); from += BATCH) {
            List<HoodieInstant> batch = archived.subList(from, Math.min(archived.size(), from + BATCH));
            // Hudi's range leaves its start out, and a time without its last digit sorts just before it.
            String first = batch.get(0).requestedTime();
            String start = first.substring(0, first.length() - 1);
            String end = batch.get(batch.size() - 1).requestedTime();
            archive.loadInstantDetailsInMemory(start, end);
            batch.forEach(
                    commit -> found.put(commit.requestedTime(), summary.apply(commit, metadata(archive, commit))));
            archive.clearInstantDetailsFromMemory(start, end);
        }
        return new ArrayList<>(found.values());
    }

    private static List<HoodieInstant> commits(HoodieTimeline timeline, Predicate<HoodieInstant> wanted) {
        return timeline.getCommitsTimeline()
                .filterCompletedInstants()
                .getInstantsAsStream()
                .filter(wanted)
                .toList();
    }

    private HoodieCommitMetadata metadata(HoodieTimeline timeline, HoodieInstant commit) {
        try {
            return TimelineUtils.getCommitMetadata(commit, timeline);
        } catch (IOException e) {
            throw new HoodieIOException(
                    "Cannot read commit " + commit.requestedTime() + " of " + table.getBasePath(), e);
        }
    }
}
