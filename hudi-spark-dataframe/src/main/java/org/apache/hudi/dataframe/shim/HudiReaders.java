package org.apache.hudi.dataframe.shim;

import java.io.IOException;
import java.io.Serializable;
import java.util.Arrays;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.apache.avro.Schema;
import org.apache.hadoop.conf.Configuration;
import org.apache.hudi.SparkAdapterSupport$;
import org.apache.hudi.SparkFileFormatInternalRowReaderContext;
import org.apache.hudi.client.utils.SparkInternalSchemaConverter;
import org.apache.hudi.common.config.HoodieMemoryConfig;
import org.apache.hudi.common.config.HoodieReaderConfig;
import org.apache.hudi.common.config.TypedProperties;
import org.apache.hudi.common.engine.HoodieReaderContext;
import org.apache.hudi.common.model.DeleteRecord;
import org.apache.hudi.common.model.FileSlice;
import org.apache.hudi.common.model.HoodieFileFormat;
import org.apache.hudi.common.model.HoodieLogFile;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.common.table.log.HoodieLogFileReader;
import org.apache.hudi.common.table.log.block.HoodieDeleteBlock;
import org.apache.hudi.common.table.read.HoodieFileGroupReader;
import org.apache.hudi.common.table.read.buffer.FileGroupRecordBufferLoader;
import org.apache.hudi.common.util.collection.ClosableIterator;
import org.apache.hudi.exception.HoodieIOException;
import org.apache.hudi.hadoop.fs.HadoopFSUtils;
import org.apache.hudi.internal.schema.utils.SerDeHelper;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.execution.datasources.FileFormat;
import org.apache.spark.sql.execution.datasources.SparkColumnarFileReader;
import org.apache.spark.sql.hudi.SparkAdapter;
import org.apache.spark.sql.internal.SQLConf;
import org.jspecify.annotations.Nullable;

/** Hudi's readers of a table's files, which give Spark rows as a query finds them. */
public record HudiReaders(
        HoodieTableMetaClient table, @Nullable String schemaHistory) implements Serializable {
    private static final int LOG_HEADER_BUFFER = 16 * 1024;

    /** Of the rows of a slice's logs, one task holds no more than this. The rest spill to its disk. */
    private static final long LOG_BYTES = Runtime.getRuntime().maxMemory() / 16;

    /** The columns of {@code wanted}, which are some of {@code columns}, with the slice's logs merged in. */
    public ClosableIterator<InternalRow> rows(
            FileSlice slice, Schema columns, Schema wanted, HudiMerger.Settings rules, String lastCommit) {
        try {
            return reader(
                            slice,
                            columns,
                            wanted,
                            options(rules, HoodieReaderConfig.REALTIME_PAYLOAD_COMBINE),
                            lastCommit,
                            FileGroupRecordBufferLoader.createDefault())
                    .getClosableIterator();
        } catch (IOException e) {
            throw new HoodieIOException("Cannot read file group " + slice.getFileGroupId(), e);
        }
    }

    /** Reads the slice's logs, and no row of its base file. */
    public LogMerge logs(FileSlice slice, Schema columns, HudiMerger.Settings rules, String lastCommit) {
        // A reader that is built to merge adds a column of positions, for which it then copies every record of the
        // logs.
        TypedProperties unmerged = options(rules, HoodieReaderConfig.REALTIME_SKIP_MERGE);
        return LogMerge.of(slice, buffers -> reader(slice, columns, columns, unmerged, lastCommit, buffers));
    }

    private static TypedProperties options(HudiMerger.Settings rules, String mergeType) {
        TypedProperties options = TypedProperties.copy(rules.props());
        String memory = HoodieMemoryConfig.MAX_MEMORY_FOR_MERGE.key();
        options.setProperty(memory, Long.toString(Math.min(LOG_BYTES, options.getLong(memory, LOG_BYTES))));
        options.setProperty(HoodieReaderConfig.MERGE_TYPE.key(), mergeType);
        return options;
    }

    private HoodieFileGroupReader<InternalRow> reader(
            FileSlice slice,
            Schema columns,
            Schema wanted,
            TypedProperties options,
            String lastCommit,
            FileGroupRecordBufferLoader<InternalRow> buffers) {
        Object builder = BoundCall.READER_BUILDER.on(null);
        Map.of(
                        BoundCall.READER_CONTEXT, context(columns),
                        BoundCall.READER_TABLE, table,
                        BoundCall.READER_LAST_COMMIT, lastCommit,
                        BoundCall.READER_PARTITION, slice.getPartitionPath(),
                        BoundCall.READER_BASE_FILE, slice.getBaseFile(),
                        BoundCall.READER_LOGS, slice.getLogFiles(),
                        BoundCall.READER_COLUMNS, Schemas.hudi(columns),
                        BoundCall.READER_WANTED, Schemas.hudi(wanted),
                        BoundCall.READER_HISTORY, SerDeHelper.fromJson(schemaHistory),
                        BoundCall.READER_OPTIONS, options)
                .forEach((setter, value) -> setter.on(builder, value));
        BoundCall.READER_BY_POSITION.on(
                builder, options.getBoolean(HoodieReaderConfig.MERGE_USE_RECORD_POSITIONS.key(), true));
        BoundCall.READER_BUFFER.on(builder, buffers);
        return BoundCall.READER_BUILD.on(builder);
    }

    /** The deletes in a log file, whether or not they took effect. No row is read. */
    public void forEachDelete(HoodieLogFile log, Schema columns, Consumer<DeleteRecord> action) {
        try (HoodieLogFileReader blocks =
                new HoodieLogFileReader(table.getStorage(), log, Schemas.hudi(columns), LOG_HEADER_BUFFER)) {
            while (blocks.hasNext()) {
                if (blocks.next() instanceof HoodieDeleteBlock block) {
                    Arrays.stream(block.getRecordsToDelete()).forEach(action);
                }
            }
        } catch (IOException e) {
            throw new HoodieIOException("Cannot read " + log.getPath(), e);
        }
    }

    /** Hudi's factory of these needs a session, and broadcasts them before any task knows whether it wants one. */
    HoodieReaderContext<InternalRow> context(Schema columns) {
        Configuration hadoop = table.getStorageConf().unwrapCopyAs(Configuration.class);
        if (schemaHistory != null) {
            hadoop.set(
                    SparkInternalSchemaConverter.HOODIE_TABLE_PATH,
                    table.getBasePath().toString());
            hadoop.set(
                    SparkInternalSchemaConverter.HOODIE_VALID_COMMITS_LIST,
                    table.getCommitsAndCompactionTimeline()
                            .filterCompletedInstants()
                            .getInstantsAsStream()
                            .map(table.getInstantFileNameGenerator()::getFileName)
                            .collect(Collectors.joining(",")));
        }
        SQLConf sql = new SQLConf();
        // For files that do not name their calendar: Hudi's own hold dates as they are.
        sql.setConfString(SQLConf.PARQUET_REBASE_MODE_IN_READ().key(), "CORRECTED");
        sql.setConfString(SQLConf.PARQUET_INT96_REBASE_MODE_IN_READ().key(), "CORRECTED");
        var options = Scala.map(Map.of(FileFormat.OPTION_RETURNING_BATCH(), "false"));
        SparkAdapter spark = SparkAdapterSupport$.MODULE$.sparkAdapter();
        SparkColumnarFileReader files = table.getTableConfig().getBaseFileFormat() == HoodieFileFormat.ORC
                ? spark.createOrcFileReader(false, sql, options, hadoop, Schemas.sparkRow(columns))
                : spark.createParquetFileReader(false, sql, options, hadoop);
        return new SparkFileFormatInternalRowReaderContext(
                files, Scala.seqOf(), Scala.seqOf(), HadoopFSUtils.getStorageConf(hadoop), table.getTableConfig());
    }
}
