package org.apache.hudi.dataframe.table;

import java.io.IOException;
import java.io.Serializable;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.generic.IndexedRecord;
import org.apache.hadoop.conf.Configuration;
import org.apache.hudi.AvroConversionUtils;
import org.apache.hudi.HoodieSchemaConversionUtils;
import org.apache.hudi.avro.HoodieAvroReaderContext;
import org.apache.hudi.common.bloom.BloomFilter;
import org.apache.hudi.common.config.TypedProperties;
import org.apache.hudi.common.model.FileSlice;
import org.apache.hudi.common.model.HoodieBaseFile;
import org.apache.hudi.common.model.HoodieFileFormat;
import org.apache.hudi.common.model.HoodieLogFile;
import org.apache.hudi.common.model.HoodieRecord;
import org.apache.hudi.common.model.WriteOperationType;
import org.apache.hudi.common.schema.HoodieSchema;
import org.apache.hudi.common.schema.HoodieSchemaUtils;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.common.table.read.HoodieFileGroupReader;
import org.apache.hudi.common.util.Option;
import org.apache.hudi.common.util.collection.ClosableIterator;
import org.apache.hudi.common.util.collection.CloseableMappingIterator;
import org.apache.hudi.config.HoodieWriteConfig;
import org.apache.hudi.dataframe.config.Columns;
import org.apache.hudi.dataframe.keys.KeyExpressions;
import org.apache.hudi.dataframe.plan.WriteContext;
import org.apache.hudi.exception.HoodieIOException;
import org.apache.hudi.internal.schema.utils.SerDeHelper;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** Reads the keys, positions and ordering values of stored rows, and no other column. Made on the driver. */
public final class StoredKeyReader implements Serializable {
    private static final long serialVersionUID = 1L;

    /** Decides from a base file's footer whether its keys are worth reading. */
    public interface FileFilter {
        boolean overlaps(byte[] minKey, byte[] maxKey);

        boolean passes(Supplier<BloomFilter> storedKeys);
    }

    private final HoodieTableMetaClient metaClient;
    private final TypedProperties props;
    private final @Nullable String schemaHistory;
    private final String lastCommit;
    private final HoodieSchema tableSchema;
    private final HoodieSchema readSchema;
    private final StructType readType;
    private final Expression key;
    private final Expression ordering;
    private final boolean keyIsStored;

    public StoredKeyReader(WriteContext write, TableSnapshot snapshot) {
        HoodieWriteConfig config = write.config();
        this.metaClient = snapshot.table().getMetaClient();
        this.props = write.rules().props();
        this.schemaHistory = config.getInternalSchema();
        this.lastCommit = snapshot.lastCommit();
        this.tableSchema = HoodieSchemaUtils.addMetadataFields(write.settings().fileSchema());
        this.keyIsStored = metaClient.getTableConfig().populateMetaFields();

        Optional<KeyExpressions> virtualKeys = keyIsStored
                ? Optional.empty()
                : Optional.of(
                        KeyExpressions.of(config.getProps(), write.settings().fileSchema()));
        Set<String> columns = new LinkedHashSet<>(
                virtualKeys.map(KeyExpressions::keyColumns).orElse(List.of(HoodieRecord.RECORD_KEY_METADATA_FIELD)));
        boolean ordered = write.settings().operation() == WriteOperationType.UPSERT;
        if (ordered) {
            write.rules()
                    .orderingFields()
                    .forEach(field -> columns.add(field.trim().split("\\.", -1)[0]));
        }
        this.readSchema = HoodieSchemaUtils.generateProjectionSchema(tableSchema, List.copyOf(columns));
        this.readType = HoodieSchemaConversionUtils.convertHoodieSchemaToStructType(readSchema);

        Function<String, Optional<Expression>> read = Columns.of(readType);
        this.key = virtualKeys
                .map(keys -> keys.recordKey(name -> read.apply(name).orElseThrow()))
                .orElseGet(
                        () -> read.apply(HoodieRecord.RECORD_KEY_METADATA_FIELD).orElseThrow());
        this.ordering = ordered ? write.rules().ordering(read) : new Literal(null, DataTypes.IntegerType);
    }

    public DataType orderingType() {
        return ordering.dataType();
    }

    /** The rows of a slice's base file; none if the filter rules the file out. */
    public Cursor baseFile(FileSlice slice, @Nullable FileFilter filter) {
        HoodieBaseFile base = slice.getBaseFile().get();
        Optional<ClosableIterator<InternalRow>> columns =
                base.getFileName().endsWith(HoodieFileFormat.PARQUET.getFileExtension())
                        ? ParquetColumns.read(
                                metaClient.getStorageConf().unwrapAs(Configuration.class),
                                base,
                                readType,
                                keyIsStored ? filter : null)
                        : Optional.empty();
        return new Cursor(columns.orElseGet(() -> throughHudi(slice, Stream.empty())), true);
    }

    /** The rows that a query would find in the slice. With log files to merge they have no position. */
    public Cursor liveRows(FileSlice slice, @Nullable FileFilter filter) {
        return slice.hasLogFiles()
                ? new Cursor(throughHudi(slice, slice.getLogFiles()), false)
                : baseFile(slice, filter);
    }

    private ClosableIterator<InternalRow> throughHudi(FileSlice slice, Stream<HoodieLogFile> logs) {
        var toRow = AvroConversionUtils.createAvroToInternalRowConverter(readSchema, readType);
        try {
            ClosableIterator<IndexedRecord> records = HoodieFileGroupReader.<IndexedRecord>newBuilder()
                    .withReaderContext(new HoodieAvroReaderContext(
                            metaClient.getStorageConf().newInstance(),
                            metaClient.getTableConfig(),
                            Option.empty(),
                            Option.empty()))
                    .withHoodieTableMetaClient(metaClient)
                    .withLatestCommitTime(lastCommit)
                    .withPartitionPath(slice.getPartitionPath())
                    .withBaseFileOption(slice.getBaseFile())
                    .withLogFiles(logs)
                    .withDataSchema(tableSchema)
                    .withRequestedSchema(readSchema)
                    .withInternalSchema(SerDeHelper.fromJson(schemaHistory))
                    .withProps(TypedProperties.copy(props))
                    .build()
                    .getClosableIterator();
            return new CloseableMappingIterator<>(
                    records, record -> toRow.apply((GenericRecord) record).get());
        } catch (IOException e) {
            throw new HoodieIOException("Cannot read the keys of file group " + slice.getFileGroupId(), e);
        }
    }

    /** Steps through stored rows. Its values hold until the next step. */
    public final class Cursor implements AutoCloseable {
        private final ClosableIterator<InternalRow> rows;
        private final boolean positioned;
        private InternalRow row = InternalRow.empty();
        private long position = -1;

        private Cursor(ClosableIterator<InternalRow> rows, boolean positioned) {
            this.rows = rows;
            this.positioned = positioned;
        }

        public boolean next() {
            if (!rows.hasNext()) {
                return false;
            }
            row = rows.next();
            position++;
            return true;
        }

        public UTF8String key() {
            return (UTF8String) key.eval(row);
        }

        /** The row's position in the base file, or -1. */
        public long position() {
            return positioned ? position : -1;
        }

        public @Nullable Object ordering() {
            return ordering.eval(row);
        }

        @Override
        public void close() {
            rows.close();
        }
    }
}
