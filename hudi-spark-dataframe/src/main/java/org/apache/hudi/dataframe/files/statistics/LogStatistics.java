package org.apache.hudi.dataframe.files.statistics;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.avro.generic.GenericRecord;
import org.apache.hudi.AvroConversionUtils;
import org.apache.hudi.HoodieSchemaConversionUtils;
import org.apache.hudi.common.model.HoodieFileFormat;
import org.apache.hudi.common.model.HoodieRecord;
import org.apache.hudi.common.model.HoodieWriteStat;
import org.apache.hudi.common.schema.HoodieSchema;
import org.apache.hudi.common.schema.HoodieSchemaUtils;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.common.util.Option;
import org.apache.hudi.config.HoodieWriteConfig;
import org.apache.hudi.dataframe.plan.MergeRules;
import org.apache.hudi.metadata.HoodieIndexVersion;
import org.apache.hudi.metadata.HoodieTableMetadataUtil;
import org.apache.hudi.stats.HoodieColumnRangeMetadata;
import org.apache.hudi.util.Lazy;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;
import scala.Function1;

/** The column statistics of the log files of one append, from the rows of their blocks. */
@SuppressWarnings("rawtypes") // As Hudi declares its records and ranges.
public final class LogStatistics {
    private final HoodieSchema schema;
    private final StructType rowType;
    private final HoodieIndexVersion version;
    private final Map<String, HoodieSchema> indexed;
    private final boolean folds;

    private @Nullable Function1<GenericRecord, scala.Option<InternalRow>> toRow;
    private String file = "";
    private List<LogColumn> columns = List.of();

    public LogStatistics(HoodieWriteConfig config, HoodieTableMetaClient table, MergeRules rules) {
        this.schema = HoodieSchemaUtils.addMetadataFields(
                HoodieSchema.parse(config.getWriteSchema()), config.allowOperationMetadataField());
        this.rowType = HoodieSchemaConversionUtils.convertHoodieSchemaToStructType(schema);
        this.version = HoodieTableMetadataUtil.existingIndexVersionOrDefault(
                HoodieTableMetadataUtil.PARTITION_NAME_COLUMN_STATS, table);
        // Other base files have no statistics, so those of a partition would tell of its logs alone.
        boolean parquet = table.getTableConfig().getBaseFileFormat() == HoodieFileFormat.PARQUET;
        this.indexed = parquet && config.isMetadataColumnStatsIndexEnabled()
                ? HoodieTableMetadataUtil.getColumnsToIndex(
                        table.getTableConfig(),
                        config.getMetadataConfig(),
                        Lazy.eagerly(Option.of(schema)),
                        Option.of(StatisticsHook.recordTypeOfClient(table)),
                        version)
                : Map.of();
        this.folds = rules.folds();
    }

    /** Gives a log file's status the statistics of its blocks so far, of which the last has these records. */
    public void add(List<HoodieRecord> block, HoodieWriteStat stat) {
        if (!file.equals(stat.getPath())) {
            startFile(stat.getPath());
        }
        for (int i = 0; i < block.size() && !columns.isEmpty(); i++) {
            InternalRow row = row(block.get(i).getData());
            for (LogColumn column : columns) {
                column.add(row);
            }
        }
        Map<String, HoodieColumnRangeMetadata<Comparable>> entries = new HashMap<>();
        columns.forEach(column -> entries.put(column.name(), column.range().entry(file, version, 0, 0)));
        stat.setRecordsStats(entries);
    }

    private void startFile(String path) {
        file = path;
        columns = indexed.entrySet().stream()
                .flatMap(column -> LogColumn.of(column.getKey(), column.getValue(), rowType).stream())
                .toList();
        // Hudi's reader skips a file group unless one of its files fits the whole filter. A folded row is in none.
        if (folds) {
            columns.forEach(LogColumn::addAnyValue);
        }
    }

    private InternalRow row(Object data) {
        if (data instanceof InternalRow row) {
            return row;
        }
        if (toRow == null) {
            toRow = AvroConversionUtils.createAvroToInternalRowConverter(schema, rowType);
        }
        return toRow.apply((GenericRecord) data).get();
    }
}
