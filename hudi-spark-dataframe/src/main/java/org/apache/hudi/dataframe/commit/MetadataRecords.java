package org.apache.hudi.dataframe.commit;

import static org.apache.hudi.metadata.MetadataPartitionType.BLOOM_FILTERS;
import static org.apache.hudi.metadata.MetadataPartitionType.COLUMN_STATS;
import static org.apache.hudi.metadata.MetadataPartitionType.FILES;
import static org.apache.hudi.metadata.MetadataPartitionType.PARTITION_STATS;
import static org.apache.hudi.metadata.MetadataPartitionType.RECORD_INDEX;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hudi.common.config.HoodieMetadataConfig;
import org.apache.hudi.common.fs.FSUtils;
import org.apache.hudi.common.model.FileSlice;
import org.apache.hudi.common.model.HoodieBaseFile;
import org.apache.hudi.common.model.HoodieCommitMetadata;
import org.apache.hudi.common.model.HoodieFileGroupId;
import org.apache.hudi.common.model.HoodieLogFile;
import org.apache.hudi.common.model.HoodieRecord;
import org.apache.hudi.common.model.HoodieReplaceCommitMetadata;
import org.apache.hudi.common.model.HoodieWriteStat;
import org.apache.hudi.common.model.WriteOperationType;
import org.apache.hudi.common.table.HoodieTableConfig;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.common.table.HoodieTableVersion;
import org.apache.hudi.common.util.collection.Pair;
import org.apache.hudi.dataframe.files.statistics.HandedStatistics;
import org.apache.hudi.dataframe.plan.WritePlan;
import org.apache.hudi.dataframe.services.Compaction;
import org.apache.hudi.dataframe.shim.HudiLine;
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

    private static final List<MetadataPartitionType> KNOWN =
            List.of(FILES, COLUMN_STATS, PARTITION_STATS, RECORD_INDEX);

    /** Whether a write's records are few enough, and follow from what its tasks have handed over. */
    static boolean fit(TableSnapshot before, WritePlan plan, List<HoodieWriteStat> written) {
        if (!RECORD_INDEX.isMetadataPartitionAvailable(before.table().getMetaClient())) {
            return fit(before, written, 0);
        }
        // Only Hudi finds the keys that an overwrite has removed.
        return !plan.overwrites()
                && !plan.files().indexesByBaseFiles()
                && fit(
                        before,
                        written,
                        written.stream()
                                .mapToLong(file -> file.getNumInserts() + file.getNumDeletes())
                                .sum());
    }

    /** The same for a commit that gives the record index so many entries. */
    static boolean fit(TableSnapshot before, List<HoodieWriteStat> written, long indexEntries) {
        HoodieTableMetaClient table = before.table().getMetaClient();
        if (!cover(before.table()) || written.stream().anyMatch(file -> file.getTotalWriteErrors() > 0)) {
            return false;
        }
        long records = written.size() + indexEntries;
        if (COLUMN_STATS.isMetadataPartitionAvailable(table)) {
            if (written.stream().anyMatch(file -> file.getColumnStats().isEmpty())) {
                return false;
            }
            long columns = written.stream()
                    .mapToInt(file -> file.getColumnStats().get().size())
                    .max()
                    .orElse(0);
            records += columns
                    * (written.size()
                            + before.latest(partitions(written)).stream()
                                    .flatMap(MetadataRecords::names)
                                    .count());
        }
        return records <= HandedStatistics.MOST_RECORDS;
    }

    /** Whether the table has no other index, and none that Hudi is about to build or drop. */
    static boolean cover(HoodieTable<?, ?, ?, ?> table) {
        HoodieTableConfig stored = table.getMetaClient().getTableConfig();
        HoodieMetadataConfig config = table.getConfig().getMetadataConfig();
        List<MetadataPartitionType> enabled = Stream.concat(KNOWN.stream(), Stream.of(BLOOM_FILTERS))
                .filter(type -> type.isMetadataPartitionEnabled(config, stored))
                .toList();
        return enabled.contains(FILES)
                && KNOWN.containsAll(enabled)
                // An index for each partition needs new file groups for a new one.
                && !config.isRecordLevelIndexEnabled()
                && stored.getTableVersion().greaterThanOrEquals(HoodieTableVersion.EIGHT)
                && stored.getMetadataPartitionsInflight().isEmpty()
                && stored.getMetadataPartitions()
                        .equals(enabled.stream()
                                .map(MetadataPartitionType::getPartitionPath)
                                .collect(Collectors.toSet()))
                && (!enabled.contains(PARTITION_STATS) || PartitionRanges.shareVersion(table.getMetaClient()));
    }

    /** All but those of the record index. */
    List<HoodieRecord> ofFiles() {
        List<HoodieRecord> records =
                new ArrayList<>(HoodieTableMetadataUtil.convertMetadataToFilesPartitionRecords(commit, instant));
        if (!COLUMN_STATS.isMetadataPartitionAvailable(table.getMetaClient())) {
            return records;
        }
        Map<String, List<HoodieColumnRangeMetadata<Comparable>>> byPartition = new HashMap<>();
        for (HoodieWriteStat file : commit.getWriteStats()) {
            Collection<HoodieColumnRangeMetadata<Comparable>> own =
                    file.getColumnStats().get().values();
            HoodieMetadataPayload.createColumnStatsRecords(file.getPartitionPath(), own, false)
                    .forEach(records::add);
            byPartition
                    .computeIfAbsent(file.getPartitionPath(), partition -> new ArrayList<>())
                    .addAll(own);
        }
        if (PARTITION_STATS.isMetadataPartitionAvailable(table.getMetaClient())) {
            PartitionRanges ranges = new PartitionRanges(table, instant, commit);
            List<Pair<String, String>> kept = keptFiles();
            if (!kept.isEmpty() && !ranges.columns().isEmpty()) {
                HudiLine.metadata(table)
                        .getColumnStats(kept, ranges.columns())
                        .forEach((file, stored) ->
                                stored.forEach(column -> Objects.requireNonNull(byPartition.get(file.getLeft()))
                                        .add(HoodieColumnRangeMetadata.fromColumnStats(column))));
            }
            byPartition.forEach(
                    (partition, files) -> ranges.records(partition, files).forEach(records::add));
        }
        return records;
    }

    /** The partitions and names of the stored files that queries will read beside the new ones. */
    private List<Pair<String, String>> keptFiles() {
        BiPredicate<FileSlice, String> replaced = replacedFiles();
        try (TableSnapshot now = new TableSnapshot(table)) {
            return now.latest(partitions(commit.getWriteStats())).stream()
                    .flatMap(slice -> names(slice)
                            .filter(name -> !replaced.test(slice, name))
                            .map(name -> Pair.of(slice.getPartitionPath(), name)))
                    .toList();
        }
    }

    private BiPredicate<FileSlice, String> replacedFiles() {
        if (commit.getOperationType() == WriteOperationType.COMPACT) {
            Set<String> compacted = Compaction.slices(table.getMetaClient(), instant).stream()
                    .flatMap(MetadataRecords::names)
                    .collect(Collectors.toSet());
            return (slice, name) -> compacted.contains(name);
        }
        Set<HoodieFileGroupId> groups = commit.getWriteStats().stream()
                .filter(file -> FSUtils.isBaseFile(new StoragePath(file.getPath())))
                .map(file -> new HoodieFileGroupId(file.getPartitionPath(), file.getFileId()))
                .collect(Collectors.toCollection(HashSet::new));
        if (commit instanceof HoodieReplaceCommitMetadata replacing) {
            replacing
                    .getPartitionToReplaceFileIds()
                    .forEach((partition, files) ->
                            files.forEach(file -> groups.add(new HoodieFileGroupId(partition, file))));
        }
        return (slice, name) -> groups.contains(slice.getFileGroupId());
    }

    private static List<String> partitions(List<HoodieWriteStat> written) {
        return written.stream()
                .map(HoodieWriteStat::getPartitionPath)
                .distinct()
                .toList();
    }

    private static Stream<String> names(FileSlice slice) {
        return Stream.concat(
                slice.getBaseFile().toJavaOptional().map(HoodieBaseFile::getFileName).stream(),
                slice.getLogFiles().map(HoodieLogFile::getFileName));
    }
}
