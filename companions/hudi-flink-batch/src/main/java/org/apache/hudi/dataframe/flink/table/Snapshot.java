package org.apache.hudi.dataframe.flink.table;

import java.io.IOException;
import java.io.Serializable;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.flink.runtime.execution.SuppressRestartsException;
import org.apache.flink.util.Preconditions;
import org.apache.hudi.avro.model.HoodieActionInstant;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.common.table.timeline.HoodieInstant;
import org.apache.hudi.common.table.timeline.HoodieTimeline;
import org.apache.hudi.common.util.CleanerUtils;
import org.apache.hudi.common.util.Option;
import org.jspecify.annotations.Nullable;

/**
 * The commits that a read sees: those up to an instant, except the ones that were unfinished when it was pinned.
 * These may finish at any time, and would otherwise show in some file groups and not in others.
 */
public record Snapshot(String instant, List<String> unfinished) implements Serializable {
    static Snapshot pin(HoodieTableMetaClient table, @Nullable String asOf) {
        Preconditions.checkArgument(
                asOf == null || asOf.matches("\\d{14}(\\d{3})?"),
                "'as.of.instant' must be written yyyyMMddHHmmssSSS or yyyyMMddHHmmss, but is '%s'.",
                asOf);
        HoodieTimeline writes = table.getCommitsAndCompactionTimeline();
        HoodieTimeline upTo = asOf == null ? writes : writes.findInstantsBeforeOrEquals(asOf);
        // A planned compaction counts, since logs that were finished after it belong to its file slice.
        HoodieTimeline visible = upTo.filterCompletedAndCompactionInstants();
        Preconditions.checkArgument(
                asOf == null || !visible.empty(),
                "The active timeline of %s has no commit up to 'as.of.instant' %s.",
                table.getBasePath(),
                asOf);
        return new Snapshot(
                visible.lastInstant().map(HoodieInstant::requestedTime).orElse(HoodieTimeline.INIT_INSTANT_TS),
                upTo.getInstantsAsStream()
                        .filter(write ->
                                !write.isCompleted() && !write.getAction().equals(HoodieTimeline.COMPACTION_ACTION))
                        .map(HoodieInstant::requestedTime)
                        .toList());
    }

    public boolean sees(String commit) {
        return commit.compareTo(instant) <= 0 && !unfinished.contains(commit);
    }

    boolean isEmpty() {
        return instant.equals(HoodieTimeline.INIT_INSTANT_TS);
    }

    /** A listing silently lacks the file groups whose files of this instant are gone. */
    void requireIntact(HoodieTableMetaClient table) throws IOException {
        HoodieTimeline writes = table.getCommitsAndCompactionTimeline();
        if (!writes.filterCompletedAndCompactionInstants().containsInstant(instant)) {
            throw lost(
                    "The instant " + instant + " is no longer on the active timeline of " + table.getBasePath() + ".");
        }
        Optional<String> unseen = firstFinishedUnseen(writes);
        Option<HoodieInstant> clean =
                table.getActiveTimeline().getCleanerTimeline().lastInstant();
        if (unseen.isPresent()
                && clean.isPresent()
                && clean.get().requestedTime().compareTo(unseen.get()) > 0) {
            HoodieActionInstant retained =
                    CleanerUtils.getCleanerPlan(table, clean.get()).getEarliestInstantToRetain();
            if (retained == null
                    || retained.getTimestamp().compareTo(instant) > 0
                    || retained.getTimestamp().compareTo(unseen.get()) > 0) {
                throw lost("The cleaner may have removed files that " + table.getBasePath() + " had at the instant "
                        + instant + ".");
            }
        }
    }

    /** The earliest write that may have replaced files of this snapshot. One that was unfinished may be archived by now. */
    private Optional<String> firstFinishedUnseen(HoodieTimeline writes) {
        return Stream.concat(
                        unfinished.stream()
                                .filter(writes::isBeforeTimelineStarts)
                                .filter(write -> !writes.containsInstant(write)),
                        writes.filterCompletedInstants()
                                .getInstantsAsStream()
                                .map(HoodieInstant::requestedTime)
                                .filter(write -> !sees(write)))
                .min(Comparator.naturalOrder());
    }

    /** With checkpoints on, Flink would otherwise restart the job without end. */
    private static SuppressRestartsException lost(String message) {
        return new SuppressRestartsException(new IllegalStateException(message));
    }
}
