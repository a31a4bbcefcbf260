package org.apache.hudi.dataframe.mirror.table;

import java.io.IOException;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hudi.common.model.HoodieCommitMetadata;
import org.apache.hudi.common.model.HoodieFileFormat;
import org.apache.hudi.common.model.HoodieReplaceCommitMetadata;
import org.apache.hudi.common.table.HoodieTableConfig;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.common.table.timeline.HoodieInstant;
import org.apache.hudi.common.table.timeline.HoodieTimeline;
import org.apache.hudi.common.table.timeline.TimelineUtils;
import org.apache.hudi.exception.HoodieException;
import org.apache.hudi.exception.TableNotFoundException;
import org.apache.hudi.hadoop.fs.HadoopFSUtils;

/** A Hudi table's properties and timeline, as they were when it was opened. */
public final class HudiTable {
    private static final Set<String> UNDOING = Set.of(HoodieTimeline.ROLLBACK_ACTION, HoodieTimeline.RESTORE_ACTION);

    private final Path folder;
    private final HoodieTableMetaClient meta;

    private HudiTable(Path folder, HoodieTableMetaClient meta) {
        this.folder = folder;
        this.meta = meta;
    }

    public static boolean exists(Configuration hadoop, String path) throws IOException {
        Path metadata = new Path(path, HoodieTableMetaClient.METAFOLDER_NAME);
        return metadata.getFileSystem(hadoop).exists(metadata);
    }

    public static HudiTable open(Configuration hadoop, String path) {
        try {
            Path folder = qualified(hadoop, path);
            return new HudiTable(
                    folder,
                    HoodieTableMetaClient.builder()
                            .setConf(HadoopFSUtils.getStorageConf(hadoop))
                            .setBasePath(folder.toString())
                            .build());
        } catch (TableNotFoundException e) {
            throw Refusal.NO_TABLE.of("There is no Hudi table at %s. Name the folder that holds .hoodie.", path);
        }
    }

    /** In one spelling, whichever way the path was given. */
    public static Path qualified(Configuration hadoop, String path) {
        Path given = new Path(path);
        return new Path(HadoopFSUtils.getFs(given, hadoop).makeQualified(given).toString());
    }

    HudiTable reopened() {
        return new HudiTable(folder, HoodieTableMetaClient.reload(meta));
    }

    public Path folder() {
        return folder;
    }

    public String name() {
        return meta.getTableConfig().getTableName();
    }

    public String database() {
        String stored = meta.getTableConfig().getDatabaseName();
        return stored == null || stored.isEmpty() ? "default" : stored;
    }

    HoodieTableMetaClient meta() {
        return meta;
    }

    /** Refuses a table whose rows are not all in plain Parquet files. */
    public void requireMirrorable() {
        HoodieTableConfig config = meta.getTableConfig();
        if (config.getBaseFileFormat() != HoodieFileFormat.PARQUET) {
            throw notParquet("Its base files are " + config.getBaseFileFormat());
        }
        if (config.getBootstrapBasePath().isPresent()) {
            throw Refusal.BOOTSTRAP.of(
                    "Cannot mirror %s: it was bootstrapped, so a row may be split over two files. Copy its rows to a new table.",
                    folder);
        }
        if (config.shouldDropPartitionColumns() && config.isTablePartitioned()) {
            throw Refusal.DROPPED_PARTITION_COLUMNS.of(
                    "Cannot mirror %s: with %s=true its files lack the partition columns. Copy its rows to a new table without that option.",
                    folder, HoodieTableConfig.DROP_PARTITION_COLUMNS.key());
        }
    }

    HoodieException notParquet(String evidence) {
        return Refusal.FILE_FORMAT.of(
                "Cannot mirror %s. %s, and only Parquet can be mirrored. Copy its rows to a new table with Parquet files.",
                folder, evidence);
    }

    /** The compactions and clusterings that are planned or running. */
    public Set<String> pendingServices() {
        HoodieTimeline timeline = meta.getActiveTimeline();
        return Stream.concat(
                        timeline.filterPendingCompactionTimeline().getInstantsAsStream(),
                        timeline.filterPendingReplaceOrClusteringTimeline().getInstantsAsStream())
                .map(HoodieInstant::requestedTime)
                .collect(Collectors.toSet());
    }

    Position position() {
        List<String> pending = writes().filter(write -> !write.isCompleted())
                .map(HoodieInstant::requestedTime)
                .toList();
        return commits()
                .max(Comparator.comparing(HoodieInstant::getCompletionTime).thenComparing(HoodieInstant::requestedTime))
                .map(last -> new Position(last.requestedTime(), last.getCompletionTime(), pending))
                .orElse(new Position("", "", pending));
    }

    /** Whether nothing was committed or undone between the opening of the two. */
    boolean standsLike(HudiTable other) {
        return commits().toList().equals(other.commits().toList())
                && undoings().toList().equals(other.undoings().toList());
    }

    /** The partitions whose files may have changed. Empty if the timeline cannot tell. */
    Optional<Set<String>> changedSince(Position past) throws IOException {
        if (!tellsAllSince(past)) {
            return Optional.empty();
        }
        Set<String> partitions = new HashSet<>();
        for (HoodieInstant commit :
                commits().filter(commit -> mayFollow(commit, past)).toList()) {
            HoodieCommitMetadata written = TimelineUtils.getCommitMetadata(commit, meta.getActiveTimeline());
            partitions.addAll(written.getPartitionToWriteStats().keySet());
            if (written instanceof HoodieReplaceCommitMetadata replacing) {
                partitions.addAll(replacing.getPartitionToReplaceFileIds().keySet());
            }
        }
        return Optional.of(partitions);
    }

    /** Not if commits have been archived or undone since, or the table has been replaced. */
    private boolean tellsAllSince(Position past) {
        Set<String> known = writes().map(HoodieInstant::requestedTime).collect(Collectors.toSet());
        return commits()
                        .anyMatch(commit -> commit.requestedTime().equals(past.instant())
                                && commit.getCompletionTime().equals(past.completed()))
                // A savepoint keeps its commit on the timeline while later ones are archived.
                && !meta.getActiveTimeline().getWriteTimeline().isBeforeTimelineStarts(past.instant())
                && known.containsAll(past.pending())
                && undoings().noneMatch(undoing -> !undoing.isCompleted() || mayFollow(undoing, past));
    }

    /** Completion times alone do not order writers whose clocks differ, or old tables, which take them from storage. */
    private static boolean mayFollow(HoodieInstant completed, Position past) {
        return !completed.requestedTime().equals(past.instant())
                && (completed.getCompletionTime().compareTo(past.completed()) >= 0
                        || completed.requestedTime().compareTo(past.instant()) > 0
                        || past.pending().contains(completed.requestedTime()));
    }

    private Stream<HoodieInstant> writes() {
        return meta.getActiveTimeline().getWriteTimeline().getInstantsAsStream();
    }

    private Stream<HoodieInstant> commits() {
        return writes().filter(HoodieInstant::isCompleted);
    }

    private Stream<HoodieInstant> undoings() {
        return meta.getActiveTimeline().getInstantsAsStream().filter(instant -> UNDOING.contains(instant.getAction()));
    }
}
