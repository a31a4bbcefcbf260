package org.apache.hudi.dataframe.table;

import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.hudi.common.model.FileSlice;
import org.apache.hudi.common.model.HoodieBaseFile;
import org.apache.hudi.common.model.HoodieFileGroupId;
import org.apache.hudi.common.model.HoodieTableType;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.common.table.timeline.HoodieInstant;
import org.apache.hudi.common.table.timeline.HoodieTimeline;
import org.apache.hudi.common.table.view.HoodieTableFileSystemView;
import org.apache.hudi.common.util.collection.Pair;
import org.apache.hudi.dataframe.plan.Layout;
import org.apache.hudi.dataframe.shim.HudiLine;
import org.apache.hudi.exception.HoodieIOException;
import org.apache.hudi.table.HoodieTable;
import org.jspecify.annotations.Nullable;

/** The table's files as of the write's start. The look-up, routing and merging all see this one state. */
public final class TableSnapshot implements AutoCloseable {
    private final HoodieTable<?, ?, ?, ?> table;
    private final boolean mergeOnRead;
    private final HoodieTableFileSystemView view;
    private final @Nullable String lastCommit;
    /** A log that was committed after a compaction was planned lies in that compaction's slice, even if it began earlier. */
    private final String lastSlice;

    private final Set<HoodieFileGroupId> clustering;
    private final Set<HoodieFileGroupId> compacting;

    public TableSnapshot(HoodieTable<?, ?, ?, ?> table) {
        this.table = table;
        this.mergeOnRead = table.getMetaClient().getTableType() == HoodieTableType.MERGE_ON_READ;
        HoodieTableMetaClient metaClient = table.getMetaClient();
        this.lastCommit = metaClient
                .getCommitsTimeline()
                .filterCompletedInstants()
                .lastInstant()
                .map(HoodieInstant::requestedTime)
                .orElse(null);
        HoodieTimeline visible = metaClient.getActiveTimeline().filterCompletedAndCompactionInstants();
        this.lastSlice = visible.getCommitsAndCompactionTimeline()
                .lastInstant()
                .map(HoodieInstant::requestedTime)
                .orElse(HoodieTimeline.INIT_INSTANT_TS);
        // A view of our own: the timeline server's moves on with other writers, and answers one partition at a time.
        this.view = new HoodieTableFileSystemView(HudiLine.metadata(table), metaClient, visible);
        this.clustering =
                view.getFileGroupsInPendingClustering().map(Pair::getKey).collect(Collectors.toSet());
        this.compacting = view.getPendingCompactionOperations()
                .map(plan -> plan.getValue().getFileGroupId())
                .collect(Collectors.toSet());
    }

    public HoodieTable<?, ?, ?, ?> table() {
        return table;
    }

    public boolean isEmpty() {
        return lastCommit == null;
    }

    public String lastCommit() {
        return Objects.requireNonNull(lastCommit);
    }

    public List<String> partitions() {
        try {
            return HudiLine.metadata(table).getAllPartitionPaths();
        } catch (IOException e) {
            throw new HoodieIOException(
                    "Cannot list the partitions of " + table.getMetaClient().getBasePath(), e);
        }
    }

    public FileGroups groupsOf(List<String> partitions, Layout layout) {
        load(partitions);
        return new FileGroups(this::latest, partition -> small(partition, layout));
    }

    /** Lists many partitions in one go. */
    public void load(List<String> partitions) {
        if (lastCommit != null && !partitions.isEmpty()) {
            view.loadPartitions(partitions);
        }
    }

    public List<FileSlice> latest(String partition) {
        if (lastCommit == null) {
            return List.of();
        }
        return view.getLatestMergedFileSlicesBeforeOrOn(partition, lastSlice)
                .map(slice -> asWritten(partition, slice))
                .toList();
    }

    public List<FileSlice> latest(List<String> partitions) {
        load(partitions);
        return partitions.stream()
                .flatMap(partition -> latest(partition).stream())
                .toList();
    }

    /**
     * The view drops a trailing slash from a partition path, where rows keep it. And on copy-on-write it lists the files
     * of change capture as logs, though they hold no part of the table.
     */
    private FileSlice asWritten(String partition, FileSlice slice) {
        return new FileSlice(
                new HoodieFileGroupId(partition, slice.getFileId()),
                slice.getBaseInstantTime(),
                slice.getBaseFile().orElse(null),
                mergeOnRead ? slice.getLogFiles().toList() : List.of());
    }

    /** As in Hudi: never a group that has logs or awaits a table service, and few on merge-on-read. */
    private List<FileSlice> small(String partition, Layout layout) {
        Set<String> hidingLogs =
                mergeOnRead && layout.listing() == Layout.Listing.STORAGE ? groupsThatHideLogs(partition) : Set.of();
        return latest(partition).stream()
                .filter(slice -> slice.getBaseFile().isPresent() && !slice.hasLogFiles())
                .filter(slice -> baseBytes(slice) < layout.smallFileBytes())
                .filter(slice ->
                        !compacting.contains(slice.getFileGroupId()) && !hidingLogs.contains(slice.getFileId()))
                .sorted(Comparator.comparingLong(TableSnapshot::baseBytes))
                .limit(layout.smallFiles())
                .filter(slice -> !awaitsClustering(slice.getFileGroupId()))
                .toList();
    }

    /** In a listing of storage, a failed write's base file takes the logs that others have committed after it. */
    private Set<String> groupsThatHideLogs(String partition) {
        if (lastCommit == null) {
            return Set.of();
        }
        return view.getAllFileGroups(partition)
                .filter(group -> group.getLatestFileSlicesIncludingInflight()
                        .map(FileSlice::hasLogFiles)
                        .orElse(false))
                .map(group -> group.getFileGroupId().getFileId())
                .collect(Collectors.toSet());
    }

    public boolean awaitsClustering(HoodieFileGroupId group) {
        return clustering.contains(group);
    }

    public static long baseBytes(FileSlice slice) {
        return slice.getBaseFile().map(HoodieBaseFile::getFileSize).orElse(0L);
    }

    @Override
    public void close() {
        view.close();
    }
}
