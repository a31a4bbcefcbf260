package org.apache.hudi.dataframe.table;

import java.io.IOException;
import java.io.Serializable;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;
import org.apache.hudi.HoodieSchemaConversionUtils;
import org.apache.hudi.SparkAdapterSupport$;
import org.apache.hudi.SparkFileFormatInternalRowReaderContext;
import org.apache.hudi.client.utils.SparkInternalSchemaConverter;
import org.apache.hudi.common.config.TypedProperties;
import org.apache.hudi.common.engine.HoodieReaderContext;
import org.apache.hudi.common.model.DeleteRecord;
import org.apache.hudi.common.model.FileSlice;
import org.apache.hudi.common.model.HoodieFileFormat;
import org.apache.hudi.common.model.HoodieLogFile;
import org.apache.hudi.common.schema.HoodieSchema;
import org.apache.hudi.common.schema.HoodieSchemaField;
import org.apache.hudi.common.schema.HoodieSchemaUtils;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.common.table.log.HoodieLogFileReader;
import org.apache.hudi.common.table.log.block.HoodieDeleteBlock;
import org.apache.hudi.common.table.read.HoodieFileGroupReader;
import org.apache.hudi.common.util.collection.ClosableIterator;
import org.apache.hudi.common.util.collection.CloseableMappingIterator;
import org.apache.hudi.dataframe.plan.StoredSchema;
import org.apache.hudi.dataframe.rows.schema.WriterSchemaProjection;
import org.apache.hudi.dataframe.shim.Scala;
import org.apache.hudi.dataframe.stages.WriteContext;
import org.apache.hudi.exception.HoodieIOException;
import org.apache.hudi.hadoop.fs.HadoopFSUtils;
import org.apache.hudi.internal.schema.utils.SerDeHelper;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.execution.datasources.FileFormat;
import org.apache.spark.sql.execution.datasources.SparkColumnarFileReader;
import org.apache.spark.sql.hudi.SparkAdapter;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.unsafe.types.UTF8String;

/**
 * Reads the rows of a file slice as a query of the table finds them, and then brings them into the write's schema with
 * every value kept. Made on the driver.
 */
public final class SliceReader implements Serializable {
    private static final long serialVersionUID = 1L;
    private static final int LOG_HEADER_BUFFER = 16 * 1024;

    private final HoodieTableMetaClient metaClient;
    private final TypedProperties props;
    private final String lastCommit;
    private final StoredSchema stored;
    private final HoodieSchema written;

    public SliceReader(WriteContext write, TableSnapshot snapshot) {
        this.metaClient = snapshot.table().getMetaClient();
        this.props = write.rules().props();
        this.lastCommit = snapshot.lastCommit();
        this.written = write.settings().fileSchema();
        this.stored = write.settings().storedSchema().orElseGet(() -> new StoredSchema(written, null));
    }

    /** The meta columns, and then those of the write. */
    public HoodieSchema schema() {
        return HoodieSchemaUtils.addMetadataFields(written);
    }

    /** Reads some of the columns of {@link #schema}. Each row holds until the next is taken. */
    public ClosableIterator<InternalRow> read(FileSlice slice, HoodieSchema wanted) {
        HoodieSchema table = only(HoodieSchemaUtils.addMetadataFields(stored.columns()), schema());
        HoodieSchema read = only(table, wanted);
        UnsafeProjection converted = WriterSchemaProjection.ofStoredRows(read, wanted);
        try {
            ClosableIterator<InternalRow> rows = HoodieFileGroupReader.<InternalRow>newBuilder()
                    .withReaderContext(context(table))
                    .withHoodieTableMetaClient(metaClient)
                    .withLatestCommitTime(lastCommit)
                    .withFileSlice(slice)
                    .withDataSchema(table)
                    .withRequestedSchema(read)
                    .withInternalSchema(SerDeHelper.fromJson(stored.history()))
                    .withProps(TypedProperties.copy(props))
                    .withShouldUseRecordPosition(true)
                    .build()
                    .getClosableIterator();
            return new CloseableMappingIterator<>(rows, converted::apply);
        } catch (IOException e) {
            throw new HoodieIOException("Cannot read file group " + slice.getFileGroupId(), e);
        }
    }

    /** The keys of some of the deletes in a slice's logs, whether or not they took effect. No row is read. */
    public Set<UTF8String> loggedDeletes(FileSlice slice, Predicate<DeleteRecord> wanted) {
        Set<UTF8String> keys = new HashSet<>();
        for (HoodieLogFile log : slice.getLogFiles().toList()) {
            try (HoodieLogFileReader blocks =
                    new HoodieLogFileReader(metaClient.getStorage(), log, written, LOG_HEADER_BUFFER)) {
                while (blocks.hasNext()) {
                    if (blocks.next() instanceof HoodieDeleteBlock block) {
                        Arrays.stream(block.getRecordsToDelete())
                                .filter(wanted)
                                .forEach(delete -> keys.add(UTF8String.fromString(delete.getRecordKey())));
                    }
                }
            } catch (IOException e) {
                throw new HoodieIOException("Cannot read " + log.getPath(), e);
            }
        }
        return keys;
    }

    private static HoodieSchema only(HoodieSchema schema, HoodieSchema names) {
        return HoodieSchemaUtils.generateProjectionSchema(
                schema,
                schema.getFields().stream()
                        .map(HoodieSchemaField::name)
                        .filter(name -> names.getField(name).isPresent())
                        .toList());
    }

    /** Hudi's factory of these would have to broadcast them, before any task knows whether it needs one. */
    private HoodieReaderContext<InternalRow> context(HoodieSchema table) {
        Configuration hadoop = metaClient.getStorageConf().unwrapCopyAs(Configuration.class);
        if (stored.history() != null) {
            hadoop.set(
                    SparkInternalSchemaConverter.HOODIE_TABLE_PATH,
                    metaClient.getBasePath().toString());
            hadoop.set(
                    SparkInternalSchemaConverter.HOODIE_VALID_COMMITS_LIST,
                    metaClient
                            .getCommitsAndCompactionTimeline()
                            .filterCompletedInstants()
                            .getInstantsAsStream()
                            .map(metaClient.getInstantFileNameGenerator()::getFileName)
                            .collect(Collectors.joining(",")));
        }
        SQLConf sql = new SQLConf();
        // For files that do not name their calendar: Hudi's own hold dates as they are.
        sql.setConfString(SQLConf.PARQUET_REBASE_MODE_IN_READ().key(), "CORRECTED");
        sql.setConfString(SQLConf.PARQUET_INT96_REBASE_MODE_IN_READ().key(), "CORRECTED");
        var options = Scala.map(Map.of(FileFormat.OPTION_RETURNING_BATCH(), "false"));
        SparkAdapter spark = SparkAdapterSupport$.MODULE$.sparkAdapter();
        SparkColumnarFileReader files = metaClient.getTableConfig().getBaseFileFormat() == HoodieFileFormat.ORC
                ? spark.createOrcFileReader(
                        false, sql, options, hadoop, HoodieSchemaConversionUtils.convertHoodieSchemaToStructType(table))
                : spark.createParquetFileReader(false, sql, options, hadoop);
        return new SparkFileFormatInternalRowReaderContext(
                files, Scala.seqOf(), Scala.seqOf(), HadoopFSUtils.getStorageConf(hadoop), metaClient.getTableConfig());
    }
}
