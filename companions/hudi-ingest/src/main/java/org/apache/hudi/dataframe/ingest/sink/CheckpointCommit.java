package org.apache.hudi.dataframe.ingest.sink;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.apache.hudi.common.model.HoodieCommitMetadata;
import org.apache.hudi.common.model.HoodieWriteStat;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.common.table.timeline.HoodieInstant;
import org.apache.hudi.common.table.timeline.HoodieTimeline;
import org.apache.hudi.dataframe.ingest.timeline.Commits;

/** A commit of the target that has a checkpoint. */
public record CheckpointCommit(String instant, HoodieCommitMetadata metadata, Optional<Checkpoint> checkpoint) {
    /** The newest such commit, from the archive if need be. Its checkpoint is empty if it is damaged. */
    static Optional<CheckpointCommit> latest(HoodieTableMetaClient table) {
        HoodieTimeline active = table.getActiveTimeline().getCommitsTimeline();
        Optional<CheckpointCommit> found = newestFirst(active).findFirst();
        // A savepoint can keep a commit active while later ones are archived.
        if (found.isPresent() && !active.isBeforeTimelineStarts(found.get().instant())) {
            return found;
        }
        return Stream.concat(found.stream(), archived(table).stream())
                .max(Comparator.comparing(CheckpointCommit::instant));
    }

    /** Loads ever more of the archive's end, since all of it may not fit in memory. */
    private static Optional<CheckpointCommit> archived(HoodieTableMetaClient table) {
        List<HoodieInstant> instants =
                table.getArchivedTimeline("", false).getCommitsTimeline().getInstants();
        int from = instants.size();
        for (int step = 32; from > 0; step *= 4) {
            from = Math.max(0, from - step);
            Optional<CheckpointCommit> found = newestFirst(
                            table.getArchivedTimeline(instants.get(from).requestedTime(), false)
                                    .getCommitsTimeline())
                    .findFirst();
            if (found.isPresent()) {
                return found;
            }
        }
        return Optional.empty();
    }

    /** Hudi hands a write's keys on to the table services that it schedules, and those may complete after later rounds. */
    static Stream<CheckpointCommit> newestFirst(HoodieTimeline commits) {
        List<HoodieInstant> completed =
                new ArrayList<>(commits.filterCompletedInstants().getInstants());
        completed.sort(Comparator.comparing((HoodieInstant instant) ->
                        Objects.requireNonNullElse(instant.getCompletionTime(), instant.requestedTime()))
                .reversed());
        return completed.stream().flatMap(instant -> {
            HoodieCommitMetadata metadata = Commits.metadata(commits, instant);
            boolean isRound = !Commits.isService(metadata) && metadata.getMetadata(Checkpoint.MARK) != null;
            return Stream.ofNullable(isRound ? metadata.getMetadata(Checkpoint.KEY) : null)
                    .map(text -> new CheckpointCommit(instant.requestedTime(), metadata, Checkpoint.parse(text)));
        });
    }

    boolean holds(Checkpoint wanted) {
        return checkpoint.filter(stored -> stored.id().equals(wanted.id())).isPresent();
    }

    /** A sum over the files that the commit has written. */
    public long total(ToLongFunction<HoodieWriteStat> count) {
        return metadata.getWriteStats().stream().mapToLong(count).sum();
    }
}
