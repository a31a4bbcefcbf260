package org.apache.hudi.dataframe.config;

import java.util.Map;
import org.apache.hudi.DataSourceUtils;
import org.apache.hudi.DataSourceWriteOptions;
import org.apache.hudi.HoodieSchemaConversionUtils;
import org.apache.hudi.HoodieSparkSqlWriterInternal;
import org.apache.hudi.HoodieWriterUtils;
import org.apache.hudi.common.config.HoodieConfig;
import org.apache.hudi.common.config.HoodieMetadataConfig;
import org.apache.hudi.common.model.HoodieRecord;
import org.apache.hudi.common.model.HoodieTableType;
import org.apache.hudi.common.model.WriteOperationType;
import org.apache.hudi.common.schema.HoodieSchema;
import org.apache.hudi.common.schema.HoodieSchemaCache;
import org.apache.hudi.config.HoodieWriteConfig;
import org.apache.hudi.dataframe.compat.Scala;
import org.apache.hudi.index.HoodieIndex;
import org.apache.hudi.index.SparkHoodieIndexFactory;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.StructType;

/**
 * Everything that is decided about a write before it starts.
 *
 * @param rows the input, without meta columns unless it is prepped
 * @param writerSchema the columns that keys are built from: the evolved table schema, or a delete's own
 * @param prepped whether the rows were read from the table, and bring their key and file in their meta columns
 */
public record WriteSettings(
        WriteTarget target, Dataset<Row> rows, HoodieSchema writerSchema, HoodieWriteConfig config, boolean prepped) {

    /** What an insert does with a key that the table holds. */
    public enum KnownKeys {
        KEEP,
        DROP,
        FAIL
    }

    /** Refuses a schema that the table cannot evolve to, in Hudi's words. */
    public static WriteSettings of(WriteTarget target) {
        WriteRequest request = target.request();
        Map<String, String> parameters = target.parameters();
        HoodieConfig options = target.hoodieConfig();
        String tableName = options.getStringOrThrow(
                        HoodieWriteConfig.TBL_NAME, "'" + HoodieWriteConfig.TBL_NAME.key() + "' must be set.")
                .trim();
        boolean prepped = Boolean.parseBoolean(parameters.get(DataSourceWriteOptions.SPARK_SQL_WRITES_PREPPED_KEY()))
                || HoodieWriterUtils.canDoPreppedWrites(
                        options, Scala.map(parameters), target.operation(), request.rows());
        Dataset<Row> data = request.rows().drop(HoodieRecord.HOODIE_META_COLUMNS.toArray(String[]::new));

        SchemaEvolution schemas = new SchemaEvolution(target, tableName, data.schema());
        boolean delete = WriteOperationType.isDelete(target.operation());
        HoodieSchema writerSchema = delete ? schemas.incoming() : schemas.evolved();
        // Hudi's client gives a delete the table's schema when the write starts.
        String fileSchema = delete ? null : schemas.stored(writerSchema).toString();
        Map<String, String> all = schemas.parameters(delete ? null : writerSchema);
        // Hudi's default is a task for every file and partition, each of which opens the metadata table anew.
        String cores = Integer.toString(request.spark().sparkContext().defaultParallelism());
        all.putIfAbsent(HoodieMetadataConfig.COLUMN_STATS_INDEX_PARALLELISM.key(), cores);
        all.putIfAbsent(HoodieMetadataConfig.PARTITION_STATS_INDEX_PARALLELISM.key(), cores);
        HoodieWriteConfig config = DataSourceUtils.createHoodieConfig(fileSchema, target.path(), tableName, all);
        return new WriteSettings(target, prepped ? request.rows() : data, writerSchema, config, prepped);
    }

    public WriteRequest request() {
        return target.request();
    }

    public WriteOperationType operation() {
        return target.operation();
    }

    public boolean deletes() {
        return WriteOperationType.isDelete(operation());
    }

    /** Whether the write replaces file groups instead of adding to them. */
    public boolean overwrites() {
        return WriteOperationType.isOverwrite(operation());
    }

    /** Whether rows replace or delete stored rows with the same key. */
    public boolean changesRows() {
        return WriteOperationType.isChangingRecords(operation());
    }

    /** Whether the batch is first reduced to one row for each key. */
    public boolean deduplicates() {
        if (prepped) {
            return false;
        }
        if (deletes()) {
            return config.shouldCombineBeforeDelete();
        }
        return changesRows() ? config.shouldCombineBeforeUpsert() : config.shouldCombineBeforeInsert();
    }

    public KnownKeys knownKeys() {
        HoodieConfig options = target.hoodieConfig();
        if (operation() != WriteOperationType.INSERT
                || !HoodieSparkSqlWriterInternal.isDeduplicationRequired(options)) {
            return KnownKeys.KEEP;
        }
        return HoodieSparkSqlWriterInternal.shouldFailWhenDuplicatesFound(options) ? KnownKeys.FAIL : KnownKeys.DROP;
    }

    /** The columns of a data file, without the meta columns. */
    public HoodieSchema fileSchema() {
        return HoodieSchemaCache.intern(HoodieSchema.parse(config.getWriteSchema()));
    }

    public StructType fileType() {
        return HoodieSchemaConversionUtils.convertHoodieSchemaToStructType(fileSchema());
    }

    public boolean globalIndex() {
        return SparkHoodieIndexFactory.isGlobalIndex(config);
    }

    /** The index whose rules hold. As in Hudi, a record index that the metadata table lacks gives way to a simple one. */
    public HoodieIndex.IndexType index() {
        boolean recordIndexKept = config.isGlobalRecordLevelIndexEnabled() || config.isRecordLevelIndexEnabled();
        return switch (config.getIndexType()) {
            case RECORD_INDEX, GLOBAL_RECORD_LEVEL_INDEX ->
                recordIndexKept ? config.getIndexType() : HoodieIndex.IndexType.GLOBAL_SIMPLE;
            case RECORD_LEVEL_INDEX -> recordIndexKept ? config.getIndexType() : HoodieIndex.IndexType.SIMPLE;
            default -> config.getIndexType();
        };
    }

    /** Whether a row whose partition changed moves there, instead of staying where its key is. */
    public boolean movesRows() {
        if (prepped || !changesRows() || !target.tableConfig().isTablePartitioned()) {
            return false;
        }
        return switch (index()) {
            case GLOBAL_SIMPLE -> config.getGlobalSimpleIndexUpdatePartitionPath();
            case GLOBAL_BLOOM -> config.getGlobalBloomIndexUpdatePartitionPath();
            case RECORD_INDEX, GLOBAL_RECORD_LEVEL_INDEX -> config.getRecordIndexUpdatePartitionPath();
            default -> false;
        };
    }

    public boolean bucketed() {
        return config.getIndexType() == HoodieIndex.IndexType.BUCKET;
    }

    public boolean mergeOnRead() {
        return target.tableConfig().getTableType() == HoodieTableType.MERGE_ON_READ;
    }
}
