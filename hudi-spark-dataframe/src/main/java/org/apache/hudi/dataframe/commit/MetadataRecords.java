package org.apache.hudi.dataframe.commit;

import static org.apache.hudi.metadata.MetadataPartitionType.BLOOM_FILTERS;
import static org.apache.hudi.metadata.MetadataPartitionType.COLUMN_STATS;
import static org.apache.hudi.metadata.MetadataPartitionType.FILES;
import static org.apache.hudi.metadata.MetadataPartitionType.PARTITION_STATS;
import static org.apache.hudi.metadata.MetadataPartitionType.RECORD_INDEX;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hudi.common.fs.FSUtils;
import org.apache.hudi.common.model.HoodieBaseFile;
import org.apache.hudi.common.model.HoodieCommitMetadata;
import org.apache.hudi.common.model.HoodieFileGroupId;
import org.apache.hudi.common.model.HoodieLogFile;
import org.apache.hudi.common.model.HoodieRecord;
import org.apache.hudi.common.model.HoodieWriteStat;
import org.apache.hudi.common.table.HoodieTableConfig;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.common.table.HoodieTableVersion;
import org.apache.hudi.common.util.collection.Pair;
import org.apache.hudi.config.HoodieWriteConfig;
import org.apache.hudi.dataframe.plan.Layout;
import org.apache.hudi.dataframe.shim.PartitionRanges;
import org.apache.hudi.dataframe.table.TableSnapshot;
import org.apache.hudi.metadata.HoodieMetadataPayload;
import org.apache.hudi.metadata.HoodieTableMetadataUtil;
import org.apache.hudi.metadata.MetadataPartitionType;
import org.apache.hudi.stats.HoodieColumnRangeMetadata;
import org.apache.hudi.storage.StoragePath;
import org.apache.hudi.table.HoodieTable;

/**
 * What a commit adds to the metadata table's lists of files and to its statistics, worked out on the driver from what
 * the tasks have handed over. Hudi would run five jobs for it, read each footer three times, and look up each partition
 * on its own.
 *
 * @param table opened under the lock, and on an engine that runs no job
 */
@SuppressWarnings("rawtypes") // As Hudi declares its records and ranges.
record MetadataRecords(HoodieTable<?, ?, ?, ?> table, String instant, HoodieCommitMetadata commit) {
    /** Files times indexed columns. Each takes about a kilobyte on the driver, and more are left to Hudi's jobs. */
    private static final int MOST_RANGES = 100_000;

    private static final List<MetadataPartitionType> KNOWN = List.of(FILES, COLUMN_STATS, PARTITION_STATS);

    /** Whether the table has no other index, and none that Hudi is about to build or drop. */
    static boolean cover(HoodieTableMetaClient table, HoodieWriteConfig config) {
        HoodieTableConfig stored = table.getTableConfig();
        List<MetadataPartitionType> enabled = Stream.concat(KNOWN.stream(), Stream.of(BLOOM_FILTERS, RECORD_INDEX))
                .filter(type -> type.isMetadataPartitionEnabled(config.getMetadataConfig(), stored))
                .toList();
        return enabled.contains(FILES)
                && KNOWN.containsAll(enabled)
                && stored.getTableVersion().greaterThanOrEquals(HoodieTableVersion.EIGHT)
                && stored.getMetadataPartitionsInflight().isEmpty()
                && stored.getMetadataPartitions()
                        .equals(enabled.stream()
                                .map(MetadataPartitionType::getPartitionPath)
                                .collect(Collectors.toSet()));
    }

    /** Empty if this commit is one for Hudi's own writer of the metadata table. */
    Optional<List<HoodieRecord>> all(Layout layout) {
        if (!cover(table.getMetaClient(), table.getConfig())) {
            return Optional.empty();
        }
        List<HoodieRecord> records =
                new ArrayList<>(HoodieTableMetadataUtil.convertMetadataToFilesPartitionRecords(commit, instant));
        if (!has(COLUMN_STATS)) {
            return Optional.of(records);
        }
        PartitionRanges ranges = new PartitionRanges(table, commit);
        List<HoodieWriteStat> written = commit.getWriteStats();
        if (written.stream().anyMatch(file -> file.getColumnStats().isEmpty())
                || (has(PARTITION_STATS) && !ranges.sharesVersion())) {
            return Optional.empty();
        }
        List<Pair<String, String>> kept = has(PARTITION_STATS) ? keptFiles(layout) : List.of();
        if ((long) (written.size() + kept.size()) * ranges.columns().size() > MOST_RANGES) {
            return Optional.empty();
        }
        Map<String, List<HoodieColumnRangeMetadata<Comparable>>> byPartition = new HashMap<>();
        for (HoodieWriteStat file : written) {
            Collection<HoodieColumnRangeMetadata<Comparable>> own =
                    file.getColumnStats().get().values();
            HoodieMetadataPayload.createColumnStatsRecords(file.getPartitionPath(), own, false)
                    .forEach(records::add);
            byPartition
                    .computeIfAbsent(file.getPartitionPath(), partition -> new ArrayList<>())
                    .addAll(own);
        }
        if (has(PARTITION_STATS)) {
            if (!kept.isEmpty() && !ranges.columns().isEmpty()) {
                table.getTableMetadata()
                        .getColumnStats(kept, ranges.columns())
                        .forEach((file, stored) ->
                                stored.forEach(column -> Objects.requireNonNull(byPartition.get(file.getLeft()))
                                        .add(HoodieColumnRangeMetadata.fromColumnStats(column))));
            }
            byPartition.forEach(
                    (partition, files) -> ranges.records(partition, files).forEach(records::add));
        }
        return Optional.of(records);
    }

    /** The partitions and names of the stored files that queries will read beside the new ones. */
    private List<Pair<String, String>> keptFiles(Layout layout) {
        Set<HoodieFileGroupId> rewritten = commit.getWriteStats().stream()
                .filter(file -> FSUtils.isBaseFile(new StoragePath(file.getPath())))
                .map(file -> new HoodieFileGroupId(file.getPartitionPath(), file.getFileId()))
                .collect(Collectors.toSet());
        try (TableSnapshot now = new TableSnapshot(table, layout)) {
            return now
                    .latest(commit.getWriteStats().stream()
                            .map(HoodieWriteStat::getPartitionPath)
                            .distinct()
                            .toList())
                    .stream()
                    .filter(slice -> !rewritten.contains(slice.getFileGroupId()))
                    .flatMap(slice -> Stream.concat(
                                    slice.getBaseFile().toJavaOptional().map(HoodieBaseFile::getFileName).stream(),
                                    slice.getLogFiles().map(HoodieLogFile::getFileName))
                            .map(name -> Pair.of(slice.getPartitionPath(), name)))
                    .toList();
        }
    }

    private boolean has(MetadataPartitionType index) {
        return index.isMetadataPartitionAvailable(table.getMetaClient());
    }
}
