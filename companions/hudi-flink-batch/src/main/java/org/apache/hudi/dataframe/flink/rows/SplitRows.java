package org.apache.hudi.dataframe.flink.rows;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.avro.generic.IndexedRecord;
import org.apache.flink.configuration.MemorySize;
import org.apache.flink.runtime.execution.SuppressRestartsException;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.util.Preconditions;
import org.apache.hudi.common.config.HoodieMemoryConfig;
import org.apache.hudi.common.config.RecordMergeMode;
import org.apache.hudi.common.config.TypedProperties;
import org.apache.hudi.common.model.HoodieBaseFile;
import org.apache.hudi.common.model.HoodieLogFile;
import org.apache.hudi.common.schema.HoodieSchema;
import org.apache.hudi.common.schema.HoodieSchemaField;
import org.apache.hudi.common.schema.HoodieSchemaUtils;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.common.table.read.HoodieFileGroupReader;
import org.apache.hudi.common.util.Option;
import org.apache.hudi.common.util.collection.ClosableIterator;
import org.apache.hudi.common.util.collection.CloseableMappingIterator;
import org.apache.hudi.dataframe.flink.table.FileGroupSplit;
import org.apache.hudi.dataframe.flink.table.PinnedTable;
import org.apache.hudi.storage.StoragePath;
import org.jspecify.annotations.Nullable;

/** Reads splits with Hudi's file group reader. A split gives the same rows in the same order every time. */
public final class SplitRows {
    private final PinnedTable table;
    private final RowType rowType;
    private final HoodieTableMetaClient client;
    private final TypedProperties properties;

    public SplitRows(PinnedTable table, RowType rowType, MemorySize mergeMemory) {
        this.table = table;
        this.rowType = rowType;
        this.client = table.connect();
        this.properties = TypedProperties.copy(client.getTableConfig().getProps());
        properties.setProperty(HoodieMemoryConfig.MAX_MEMORY_FOR_MERGE.key(), String.valueOf(mergeMemory.getBytes()));
    }

    public ClosableIterator<RowData> open(FileGroupSplit split) throws IOException {
        try {
            return read(split);
        } catch (IOException | RuntimeException e) {
            for (String file : Stream.concat(Stream.ofNullable(split.baseFile()), split.logFiles().stream())
                    .toList()) {
                if (!client.getStorage().exists(new StoragePath(file))) {
                    throw new SuppressRestartsException(new IllegalStateException(
                            "The file " + file + " of the instant "
                                    + split.snapshot().instant() + " is gone. The cleaner may have removed it.",
                            e));
                }
            }
            throw e;
        }
    }

    private ClosableIterator<RowData> read(FileGroupSplit split) throws IOException {
        MergeContext context = new MergeContext(client, properties);
        Map<String, @Nullable Object> folder = table.folders().values(split.partition());
        // Under a payload class, Hudi fails on a key that only a log holds unless all columns are asked for.
        HoodieSchema requested = !split.logFiles().isEmpty() && context.getMergeMode() == RecordMergeMode.CUSTOM
                ? table.schema()
                : columnsInFiles(folder.keySet());
        List<Function<IndexedRecord, @Nullable Object>> columns = rowType.getFields().stream()
                .map(field -> column(field, requested, folder, split))
                .toList();
        ClosableIterator<IndexedRecord> records = HoodieFileGroupReader.<IndexedRecord>newBuilder()
                .withReaderContext(context)
                .withHoodieTableMetaClient(client)
                .withProps(properties)
                .withLatestCommitTime(split.snapshot().instant())
                .withPartitionPath(split.partition())
                .withBaseFileOption(Option.ofNullable(split.baseFile()).map(HoodieBaseFile::new))
                .withLogFiles(split.logFiles().stream().map(HoodieLogFile::new))
                .withRecordBufferLoader(new RepeatableLogs(split.snapshot()))
                // As in Spark. A merge by key would change only the first copy of a key that is stored twice.
                .withShouldUseRecordPosition(true)
                .withDataSchema(table.schema())
                .withRequestedSchema(requested)
                .withInternalSchema(Option.ofNullable(table.columnIds()))
                .build()
                .getClosableIterator();
        return new CloseableMappingIterator<>(records, record -> {
            GenericRowData row = new GenericRowData(columns.size());
            for (int i = 0; i < columns.size(); i++) {
                Object value = columns.get(i).apply(record);
                if (value == null && !rowType.getTypeAt(i).isNullable()) {
                    throw new IllegalStateException("The column '"
                            + rowType.getFieldNames().get(i) + "' is declared NOT NULL, but holds a null.");
                }
                row.setField(i, value);
            }
            return row;
        });
    }

    private HoodieSchema columnsInFiles(Set<String> inFolder) {
        List<HoodieSchemaField> fields = table.schema().getFields();
        List<String> wanted = rowType.getFieldNames();
        List<String> names = fields.stream()
                .map(HoodieSchemaField::name)
                .filter(name -> wanted.contains(name) && !inFolder.contains(name))
                .toList();
        // Parquet needs a column even to count rows.
        return HoodieSchemaUtils.generateProjectionSchema(
                table.schema(), names.isEmpty() ? List.of(fields.get(0).name()) : names);
    }

    private Function<IndexedRecord, @Nullable Object> column(
            RowType.RowField field,
            HoodieSchema requested,
            Map<String, @Nullable Object> folder,
            FileGroupSplit split) {
        String name = field.getName();
        FlinkValues.Converter converter = FlinkValues.to(field.getType());
        if (folder.containsKey(name)) {
            Object value = converter.orNull(folder.get(name));
            return record -> value;
        }
        Preconditions.checkState(
                !table.folders().dropped() || !table.folders().fields().contains(name),
                "The partition column '%s' is not in the files, and the folder '%s' does not tell its value. Leave it out.",
                name,
                split.partition());
        int position = requested.getField(name).get().pos();
        return record -> converter.orNull(record.get(position));
    }
}
