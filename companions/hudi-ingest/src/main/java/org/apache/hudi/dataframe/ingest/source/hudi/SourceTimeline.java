package org.apache.hudi.dataframe.ingest.source.hudi;

import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.commons.lang3.ObjectUtils;
import org.apache.hudi.avro.model.HoodieCleanerPlan;
import org.apache.hudi.common.model.HoodieCommitMetadata;
import org.apache.hudi.common.model.HoodieFileGroupId;
import org.apache.hudi.common.model.HoodieReplaceCommitMetadata;
import org.apache.hudi.common.model.HoodieTableType;
import org.apache.hudi.common.model.HoodieWriteStat;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.common.table.timeline.HoodieInstant;
import org.apache.hudi.common.table.timeline.HoodieTimeline;
import org.apache.hudi.common.util.CleanerUtils;
import org.apache.hudi.common.util.ClusteringUtils;
import org.apache.hudi.common.util.Option;
import org.apache.hudi.dataframe.ingest.api.IngestException;
import org.apache.hudi.dataframe.ingest.timeline.Commits;
import org.apache.hudi.exception.HoodieIOException;
import org.apache.hudi.storage.StoragePath;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A source table's timeline at one moment. A "write" is an instant that may change rows, unlike a table service. */
final class SourceTimeline {
    private static final Logger LOG = LoggerFactory.getLogger(SourceTimeline.class);
    private static final Set<String> SERVICE_ACTIONS = Set.of(
            HoodieTimeline.COMPACTION_ACTION, HoodieTimeline.LOG_COMPACTION_ACTION, HoodieTimeline.CLUSTERING_ACTION);

    private final HoodieTableMetaClient table;
    private final HoodieTimeline active;
    private final NavigableMap<String, Step> steps = new TreeMap<>();
    private final String oldestSnapshot;

    /** One instant, whose metadata is read at most once. */
    private final class Step {
        private final HoodieInstant instant;
        private final HoodieTimeline timeline;
        private @Nullable HoodieCommitMetadata metadata;

        Step(HoodieInstant instant, HoodieTimeline timeline) {
            this.instant = instant;
            this.timeline = timeline;
        }

        HoodieCommitMetadata metadata() {
            if (metadata == null) {
                metadata = Commits.metadata(timeline, instant);
            }
            return metadata;
        }

        boolean isWrite() {
            return instant.isCompleted()
                    ? !Commits.isService(metadata())
                    : !SERVICE_ACTIONS.contains(instant.getAction())
                            && !ClusteringUtils.isClusteringInstant(timeline, instant, table.getInstantGenerator());
        }

        boolean isCompaction() {
            return table.getTableType() == HoodieTableType.MERGE_ON_READ
                    && List.of(HoodieTimeline.COMMIT_ACTION, HoodieTimeline.COMPACTION_ACTION)
                            .contains(instant.getAction());
        }
    }

    /** Has the archived instants too, back to the position. */
    SourceTimeline(HoodieTableMetaClient table, TablePosition from) {
        this.table = table;
        this.active = table.reloadActiveTimeline();
        HoodieTimeline writes = active.getWriteTimeline();
        if (!from.equals(TablePosition.BEGINNING) && writes.isBeforeTimelineStarts(from.instant())) {
            add(table.getArchivedTimeline(from.instant(), false)
                    .getCommitsTimeline()
                    .filterCompletedInstants());
        }
        add(writes);
        String firstActive = writes.getFirstNonSavepointCommit()
                .map(HoodieInstant::requestedTime)
                .orElse("");
        this.oldestSnapshot = ObjectUtils.max(firstActive, keptByCleaner());
    }

    private void add(HoodieTimeline timeline) {
        timeline.getInstants().forEach(instant -> steps.put(instant.requestedTime(), new Step(instant, timeline)));
    }

    /** A cleaner that counts file versions promises only the table as it then was. */
    private String keptByCleaner() {
        Option<HoodieInstant> clean = active.getCleanerTimeline().lastInstant();
        if (clean.isEmpty()) {
            return "";
        }
        try {
            HoodieCleanerPlan plan = CleanerUtils.getCleanerPlan(table, clean.get());
            return plan.getEarliestInstantToRetain() != null
                    ? plan.getEarliestInstantToRetain().getTimestamp()
                    : Objects.requireNonNullElse(plan.getLastCompletedCommitTimestamp(), "");
        } catch (IOException e) {
            throw new HoodieIOException("Cannot read the plan of " + clean.get(), e);
        }
    }

    /** Whether a query as of the instant still finds all of its files. */
    boolean keeps(String instant) {
        return instant.compareTo(oldestSnapshot) >= 0;
    }

    boolean has(String instant) {
        return steps.containsKey(instant);
    }

    private Stream<Step> writesAfter(String instant) {
        return steps.tailMap(instant, false).values().stream().filter(Step::isWrite);
    }

    /** The last instant at which the table has the rows of the position. Empty before the first instant. */
    Optional<String> snapshotAt(String position) {
        Optional<Step> next = writesAfter(position).findFirst();
        return Optional.ofNullable(
                next.isPresent()
                        ? steps.lowerKey(next.get().instant.requestedTime())
                        : steps.isEmpty() ? null : steps.lastKey());
    }

    /**
     * The end of the next round. Hudi reads a table as of the time at which a write began, so a position never passes a
     * pending write. It passes the limit only to reach a state that Hudi can read.
     */
    TablePosition next(TablePosition from, long limit) {
        List<HoodieInstant> writes =
                writesAfter(from.instant()).map(step -> step.instant).toList();
        TablePosition end = from;
        String completed = from.completed();
        for (int i = 0; i < writes.size(); i++) {
            HoodieInstant write = writes.get(i);
            if (!write.isCompleted()) {
                if (writes.stream().skip(i).anyMatch(HoodieInstant::isCompleted)) {
                    LOG.warn(
                            "Later commits of {} wait until {} completes or is rolled back.",
                            table.getTableConfig().getTableName(),
                            write);
                }
                break;
            }
            completed = ObjectUtils.max(completed, write.getCompletionTime());
            String snapshot = snapshotAt(write.requestedTime()).orElseThrow();
            if (keeps(snapshot) && !compactionBegan(snapshot, completed)) {
                end = new TablePosition(write.requestedTime(), completed);
                if (i + 1 >= limit) {
                    break;
                }
            }
        }
        if (end.equals(from) && !writes.isEmpty() && writes.stream().allMatch(HoodieInstant::isCompleted)) {
            throw new IngestException("Hudi reads the table only as of " + oldestSnapshot
                    + " or later, and has no such commit, as after a rollback. Run again after its next commit.");
        }
        return end;
    }

    /** A log that completes after a compaction began belongs to that compaction's file slice, which an earlier snapshot lacks. */
    private boolean compactionBegan(String after, String until) {
        return after.compareTo(until) < 0
                && steps.subMap(after, false, until, true).values().stream().anyMatch(Step::isCompaction);
    }

    /** A write that was not on the timeline when the position passed its time, as after a jump of its writer's clock. */
    Optional<String> overtaken(TablePosition from) {
        return steps.headMap(from.instant(), false).values().stream()
                .filter(step -> step.instant.isCompleted()
                        && step.instant.getCompletionTime().compareTo(from.completed()) > 0)
                .filter(Step::isWrite)
                .map(step -> step.instant.requestedTime())
                .findFirst();
    }

    /** The first write after the position that has lost a file to the cleaner. */
    Optional<String> cleanedAfter(String position) {
        return writesAfter(position)
                .filter(step -> step.instant.isCompleted() && !keeps(step.instant.requestedTime()))
                .filter(step -> step.metadata().getWriteStats().stream()
                        .map(HoodieWriteStat::getPath)
                        .filter(Objects::nonNull)
                        .anyMatch(this::isGone))
                .map(step -> step.instant.requestedTime())
                .findFirst();
    }

    private boolean isGone(String file) {
        try {
            return !table.getStorage().exists(new StoragePath(table.getBasePath(), file));
        } catch (IOException e) {
            throw new HoodieIOException("Cannot look for " + file, e);
        }
    }

    /** The file groups that completed instants have written or replaced between two times. */
    Set<HoodieFileGroupId> touched(String after, String until) {
        Set<HoodieFileGroupId> groups = new HashSet<>();
        for (Step step : steps.subMap(after, false, until, true).values()) {
            if (step.instant.isCompleted()) {
                step.metadata()
                        .getPartitionToWriteStats()
                        .forEach((partition, files) ->
                                files.forEach(file -> groups.add(new HoodieFileGroupId(partition, file.getFileId()))));
                if (step.metadata() instanceof HoodieReplaceCommitMetadata replace) {
                    replace.getPartitionToReplaceFileIds()
                            .forEach((partition, ids) ->
                                    ids.forEach(id -> groups.add(new HoodieFileGroupId(partition, id))));
                }
            }
        }
        return groups;
    }
}
