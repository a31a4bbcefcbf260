package org.apache.hudi.dataframe.shim;

import java.io.IOException;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.PrimitiveIterator;
import java.util.Set;
import java.util.function.Function;
import java.util.function.LongFunction;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.apache.hudi.common.config.HoodieReaderConfig;
import org.apache.hudi.common.config.RecordMergeMode;
import org.apache.hudi.common.engine.HoodieReaderContext;
import org.apache.hudi.common.engine.RecordContext;
import org.apache.hudi.common.model.FileSlice;
import org.apache.hudi.common.model.HoodieOperation;
import org.apache.hudi.common.model.HoodieRecord;
import org.apache.hudi.common.model.HoodieWriteStat;
import org.apache.hudi.common.table.HoodieTableConfig;
import org.apache.hudi.common.table.read.BufferedRecord;
import org.apache.hudi.common.table.read.HoodieFileGroupReader;
import org.apache.hudi.common.table.read.HoodieReadStats;
import org.apache.hudi.common.table.read.buffer.FileGroupRecordBufferLoader;
import org.apache.hudi.common.table.read.buffer.HoodieFileGroupRecordBuffer;
import org.apache.hudi.common.table.read.buffer.KeyBasedFileGroupRecordBuffer;
import org.apache.hudi.common.util.collection.ClosableIterator;
import org.apache.hudi.dataframe.reasons.Refusal;
import org.apache.hudi.exception.HoodieException;
import org.apache.hudi.exception.HoodieIOException;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/**
 * Turns a slice's logs into changes of its base file, by position. Hudi's own reader folds the logs and merges each result
 * with its stored row, as it does for a query. But it is shown only the stored rows that the logs name.
 */
public final class LogMerge implements AutoCloseable {
    /** The next version of a base file. Changes come by rising position, and appends last. */
    public interface Target {
        /** Before any change, those of the stored file. */
        long rows();

        /** The rows leave null the columns that are not wanted or that the file lacks. Each holds until the next is read. */
        LongFunction<InternalRow> storedRows(StructType type, Predicate<String> wanted);

        void update(long position, UTF8String key, InternalRow row);

        void delete(long position, UTF8String key);

        void append(UTF8String key, InternalRow row);
    }

    /** What Hudi's reader holds once it has read the logs. */
    private record Loaded(
            HoodieFileGroupRecordBuffer<InternalRow> buffer,
            HoodieReaderContext<InternalRow> context,
            HoodieTableConfig table,
            List<String> orderingFields,
            HoodieReadStats stats) {}

    private final HoodieFileGroupReader<InternalRow> reader;

    /** Null if no log holds rows of the table. */
    private @Nullable Loaded logs;

    private LogMerge(Function<FileGroupRecordBufferLoader<InternalRow>, HoodieFileGroupReader<InternalRow>> readers) {
        this.reader =
                readers.apply((context, storage, split, ordering, table, options, parameters, stats, callback) -> {
                    options.setProperty(
                            HoodieReaderConfig.MERGE_TYPE.key(), HoodieReaderConfig.REALTIME_PAYLOAD_COMBINE);
                    BoundCall.CONTEXT_BY_POSITION.on(context, true);
                    var loaded = FileGroupRecordBufferLoader.<InternalRow>createDefault()
                            .getRecordBuffer(
                                    context, storage, split, ordering, table, options, parameters, stats, callback);
                    logs = new Loaded(loaded.getLeft(), context, table.getTableConfig(), ordering, stats);
                    return loaded;
                });
    }

    static LogMerge of(
            FileSlice slice,
            Function<FileGroupRecordBufferLoader<InternalRow>, HoodieFileGroupReader<InternalRow>> readers) {
        LogMerge merge = new LogMerge(readers);
        try {
            // Asking for the rows makes it read the logs.
            var unused = merge.reader.getClosableBufferedRecordIterator();
            return merge;
        } catch (IOException | RuntimeException e) {
            merge.close();
            throw new HoodieException("Cannot read the logs of file group " + slice.getFileGroupId(), e);
        }
    }

    public void applyTo(Target file) {
        if (logs == null) {
            return;
        }
        HoodieFileGroupRecordBuffer<InternalRow> buffer = logs.buffer();
        NamedRows stored = new NamedRows(logs, file);
        buffer.setBaseFileIterator(stored);
        try {
            while (buffer.hasNext()) {
                BufferedRecord<InternalRow> merged = buffer.next();
                if (merged.getHoodieOperation() == HoodieOperation.INSERT) {
                    file.append(UTF8String.fromString(merged.getRecordKey()), stored.requireWhole(merged));
                } else if (merged.getHoodieOperation() == HoodieOperation.UPDATE_AFTER) {
                    file.update(
                            stored.position, UTF8String.fromString(merged.getRecordKey()), stored.requireWhole(merged));
                }
                stored.waiting = null;
            }
        } catch (IOException e) {
            throw new HoodieIOException("Cannot merge the logs", e);
        }
    }

    /** Gives a compacted file's statistics those of its logs. */
    public void describe(HoodieWriteStat file) {
        if (logs != null) {
            HoodieReadStats read = logs.stats();
            file.setTotalLogReadTimeMs(read.getTotalLogReadTimeMs());
            file.setTotalUpdatedRecordsCompacted(read.getTotalUpdatedRecordsCompacted());
            file.setTotalLogFilesCompacted(read.getTotalLogFilesCompacted());
            file.setTotalLogSizeCompacted(read.getTotalLogSizeCompacted());
            file.setTotalLogRecords(read.getTotalLogRecords());
            file.setTotalLogBlocks(read.getTotalLogBlocks());
            file.setTotalCorruptLogBlock(read.getTotalCorruptLogBlock());
            file.setTotalRollbackBlocks(read.getTotalRollbackBlocks());
            file.getRuntimeStats().setTotalScanTime(read.getTotalLogReadTimeMs());
        }
    }

    @Override
    public void close() {
        try {
            reader.close();
        } catch (IOException e) {
            throw new HoodieIOException("Cannot close the logs", e);
        }
    }

    /** The stored rows that the logs name. Hudi asks for the next without giving a result if it has deleted the last. */
    private static final class NamedRows implements ClosableIterator<InternalRow> {
        private final Target file;
        private final HudiSchema schema;
        private final RecordContext<InternalRow> records;
        private final int columns;
        private final Map<Serializable, BufferedRecord<InternalRow>> logged;
        private final boolean byPosition;
        private final LongFunction<InternalRow> rows;
        private final PrimitiveIterator.OfLong positions;
        long position;

        /** The row that Hudi has taken and given no result for. */
        @Nullable
        InternalRow waiting;

        NamedRows(Loaded logs, Target file) {
            this.file = file;
            this.schema = new HudiSchema(logs.context().getSchemaHandler().getRequiredSchema());
            this.records = logs.context().getRecordContext();
            StructType type = Schemas.sparkRow(Schemas.avro(schema.get()));
            this.columns = type.size();
            this.logged = logs.buffer().getLogRecords();
            this.byPosition =
                    logs.buffer().getBufferType() == HoodieFileGroupRecordBuffer.BufferType.POSITION_BASED_MERGE;
            BoundCall.CONTEXT_BY_POSITION.on(logs.context(), false);
            if (file.rows() == 0) {
                this.rows = none -> InternalRow.empty();
                this.positions = LongStream.empty().iterator();
                return;
            }
            Set<String> key = columnsOf(keyFields(logs.table()));
            Set<String> ordering = columnsOf(logs.orderingFields());
            boolean combines = logs.context().getMergeMode() == RecordMergeMode.CUSTOM
                    || logs.table().getPartialUpdateMode().isPresent()
                    || ((KeyBasedFileGroupRecordBuffer<InternalRow>) logs.buffer()).isPartialMergingEnabled();
            this.rows = file.storedRows(type, column -> combines || key.contains(column) || ordering.contains(column));
            long stored = file.rows();
            if (byPosition) {
                this.positions = logged.keySet().stream()
                        .mapToLong(Long.class::cast)
                        .filter(at -> at < stored)
                        .sorted()
                        .iterator();
            } else {
                LongFunction<InternalRow> keys = file.storedRows(type, key::contains);
                this.positions = LongStream.range(0, stored)
                        .filter(at -> logged.containsKey(records.getRecordKey(keys.apply(at), schema.get())))
                        .iterator();
            }
        }

        private static List<String> keyFields(HoodieTableConfig table) {
            return table.populateMetaFields()
                    ? List.of(HoodieRecord.RECORD_KEY_METADATA_FIELD)
                    : List.of(table.getRecordKeyFields().orElse(new String[0]));
        }

        private static Set<String> columnsOf(List<String> fields) {
            return fields.stream()
                    .map(field -> field.trim().split("\\.", -1)[0])
                    .collect(Collectors.toSet());
        }

        @Override
        public boolean hasNext() {
            if (waiting != null) {
                file.delete(position, UTF8String.fromString(records.getRecordKey(waiting, schema.get())));
                waiting = null;
            }
            return positions.hasNext();
        }

        @Override
        public InternalRow next() {
            position = positions.nextLong();
            InternalRow row = rows.apply(position);
            if (byPosition) {
                // The buffer now looks by key, and so finds what the logs hold for this very copy of it.
                logged.put(records.getRecordKey(row, schema.get()), logged.remove(position));
            }
            waiting = row;
            return row;
        }

        InternalRow requireWhole(BufferedRecord<InternalRow> merged) {
            if (merged.getRecord().numFields() < columns) {
                throw new HoodieException(Refusal.DAMAGED_FILE.message("Cannot compact key " + merged.getRecordKey()
                        + ": a log holds some of its columns, and no file holds the others"));
            }
            return merged.getRecord();
        }

        @Override
        public void close() {}
    }
}
