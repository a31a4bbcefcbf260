package org.apache.hudi.dataframe.write.statistics;

import static org.apache.hudi.metadata.HoodieTableMetadataUtil.PARTITION_NAME_COLUMN_STATS;

import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.hudi.common.schema.HoodieSchemaType;
import org.apache.hudi.common.model.HoodieRecord.HoodieRecordType;
import org.apache.hudi.common.config.HoodieMetadataConfig;
import org.apache.hudi.common.model.HoodieIndexDefinition;
import org.apache.hudi.common.schema.HoodieSchema;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.common.util.Option;
import org.apache.hudi.config.HoodieWriteConfig;
import org.apache.hudi.metadata.HoodieIndexVersion;
import org.apache.hudi.metadata.HoodieTableMetadataUtil;
import org.apache.hudi.util.Lazy;

/** Which columns a commit gives statistics. */
public final class IndexedColumns {
    private static final Set<HoodieSchemaType> BINARIES = Set.of(HoodieSchemaType.BYTES, HoodieSchemaType.FIXED);

    private IndexedColumns() {}

    /**
     * Lists the columns in a client's config, unless the user has. A table with commits keeps those that it has: its
     * files have no statistics of any other, for which Hudi's reader skips them and their partitions. A new table takes
     * Hudi's choice without binaries, whose bounds in version 2 of the index make the reader throw.
     */
    public static void choose(HoodieWriteConfig config, HoodieTableMetaClient table) {
        if (!config.isMetadataColumnStatsIndexEnabled()
                || !config.getMetadataConfig().getColumnsEnabledForColumnStatsIndex().isEmpty()) {
            return;
        }
        boolean isNew = table.getCommitsTimeline().filterCompletedInstants().empty();
        String columns = String.join(",", isNew ? readable(config, table) : stored(table));
        config.setValue(HoodieMetadataConfig.COLUMN_STATS_INDEX_FOR_COLUMNS, columns);
        config.getMetadataConfig().setValue(HoodieMetadataConfig.COLUMN_STATS_INDEX_FOR_COLUMNS, columns);
    }

    private static List<String> readable(HoodieWriteConfig config, HoodieTableMetaClient table) {
        if (config.getWriteSchema() == null || version(table).lowerThan(HoodieIndexVersion.V2)) {
            return List.of();
        }
        HoodieSchema schema = HoodieSchema.parse(config.getWriteSchema());
        if (schema.getType() != HoodieSchemaType.RECORD) {
            return List.of();
        }
        return byHudi(config, table, schema, HoodieRecordType.AVRO).entrySet().stream()
                .filter(column -> !BINARIES.contains(column.getValue().getNonNullType().getType()))
                .map(Map.Entry::getKey)
                .toList();
    }

    /** In version 1, the client's type of record decides whether decimals are indexed. A handle's may be another. */
    static Map<String, HoodieSchema> inLogs(HoodieWriteConfig config, HoodieTableMetaClient table, HoodieSchema schema) {
        Map<String, HoodieSchema> ofAvro = byHudi(config, table, schema, HoodieRecordType.AVRO);
        Map<String, HoodieSchema> ofRows = byHudi(config, table, schema, HoodieRecordType.SPARK);
        return stored(table).stream().anyMatch(column -> ofAvro.containsKey(column) && !ofRows.containsKey(column))
                ? ofAvro
                : ofRows;
    }

    private static List<String> stored(HoodieTableMetaClient table) {
        return table.getIndexForMetadataPartition(PARTITION_NAME_COLUMN_STATS)
                .map(HoodieIndexDefinition::getSourceFields)
                .orElse(List.of());
    }

    private static Map<String, HoodieSchema> byHudi(
            HoodieWriteConfig config, HoodieTableMetaClient table, HoodieSchema schema, HoodieRecordType records) {
        return HoodieTableMetadataUtil.getColumnsToIndex(
                table.getTableConfig(),
                config.getMetadataConfig(),
                Lazy.eagerly(Option.of(schema)),
                Option.of(records),
                version(table));
    }

    static HoodieIndexVersion version(HoodieTableMetaClient table) {
        return HoodieTableMetadataUtil.existingIndexVersionOrDefault(PARTITION_NAME_COLUMN_STATS, table);
    }
}
