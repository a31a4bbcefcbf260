package org.apache.hudi.dataframe.shim;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hudi.common.model.HoodieCommitMetadata;
import org.apache.hudi.common.model.HoodieRecord;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.common.table.timeline.HoodieTimeline;
import org.apache.hudi.common.util.FileFormatUtils;
import org.apache.hudi.common.util.Option;
import org.apache.hudi.config.HoodieWriteConfig;
import org.apache.hudi.metadata.HoodieIndexVersion;
import org.apache.hudi.metadata.HoodieMetadataPayload;
import org.apache.hudi.metadata.HoodieTableMetadataUtil;
import org.apache.hudi.metadata.MetadataPartitionType;
import org.apache.hudi.stats.HoodieColumnRangeMetadata;
import org.apache.hudi.table.HoodieTable;

/** Joins the statistics of a partition's files by Hudi's own rules, for the columns that a commit indexes. */
@SuppressWarnings({"rawtypes", "unchecked"}) // As Hudi declares its records and ranges.
public final class PartitionRanges {

    private final Map<String, ?> columns;
    private final HoodieIndexVersion version;
    private final boolean replaces;

    public PartitionRanges(HoodieTable<?, ?, ?, ?> table, String instant, HoodieCommitMetadata commit) {
        HoodieWriteConfig config = table.getConfig();
        this.replaces = !hasEarlierWriter(table.getMetaClient(), instant);

        this.columns = HoodieTableMetadataUtil.getColumnsToIndex(
                commit,
                table.getMetaClient(),
                config.getMetadataConfig(),
                Option.of(config.getRecordMerger().getRecordType()));
        this.version = versionOf(MetadataPartitionType.PARTITION_STATS, table.getMetaClient());
    }

    /** The index applies its records by instant, so ours would replace those of a write that began earlier and ends later. */
    private static boolean hasEarlierWriter(HoodieTableMetaClient table, String instant) {
        Set<String> addNoValues = Set.of(HoodieTimeline.COMPACTION_ACTION, HoodieTimeline.CLUSTERING_ACTION);
        return table.getActiveTimeline()
                .getWriteTimeline()
                .filterInflightsAndRequested()
                .findInstantsBefore(instant)
                .getInstantsAsStream()
                .anyMatch(write -> !addNoValues.contains(write.getAction()));
    }

    public List<String> columns() {
        return List.copyOf(columns.keySet());
    }

    /** Whether the statistics of files are in the form that those of partitions take. */
    public static boolean shareVersion(HoodieTableMetaClient table) {
        return versionOf(MetadataPartitionType.PARTITION_STATS, table)
                == versionOf(MetadataPartitionType.COLUMN_STATS, table);
    }

    /** The ranges must be those of all the partition's files, since the records usually replace what the index holds. */
    public Stream<HoodieRecord> records(String partition, List<HoodieColumnRangeMetadata<Comparable>> ranges) {
        List<HoodieColumnRangeMetadata<Comparable>> joined = new ArrayList<>();
        ranges.stream()
                // Another writer's schema may have changed the indexed columns since the files were written.
                .filter(range -> columns.containsKey(range.getColumnName()))
                .collect(Collectors.groupingBy(HoodieColumnRangeMetadata::getColumnName))
                .forEach((column, files) -> joined.add(
                        FileFormatUtils.getColumnRangeInPartition(partition, column, files, (Map) columns, version)));
        return HoodieMetadataPayload.createPartitionStatsRecords(
                partition, joined, /* isDeleted= */ false, /* isTightBound= */ replaces, Option.empty());
    }

    private static HoodieIndexVersion versionOf(MetadataPartitionType index, HoodieTableMetaClient table) {
        return HoodieTableMetadataUtil.existingIndexVersionOrDefault(index.getPartitionPath(), table);
    }
}
