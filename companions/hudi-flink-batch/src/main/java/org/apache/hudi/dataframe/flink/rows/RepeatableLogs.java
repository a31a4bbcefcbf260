package org.apache.hudi.dataframe.flink.rows;

import java.io.IOException;
import java.io.Serializable;
import java.util.Comparator;
import java.util.List;
import org.apache.avro.generic.IndexedRecord;
import org.apache.hudi.common.config.HoodieMemoryConfig;
import org.apache.hudi.common.config.TypedProperties;
import org.apache.hudi.common.engine.HoodieReaderContext;
import org.apache.hudi.common.model.HoodieBaseFile;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.common.table.log.HoodieMergedLogRecordReader;
import org.apache.hudi.common.table.log.InstantRange;
import org.apache.hudi.common.table.read.BaseFileUpdateCallback;
import org.apache.hudi.common.table.read.BufferedRecord;
import org.apache.hudi.common.table.read.HoodieReadStats;
import org.apache.hudi.common.table.read.InputSplit;
import org.apache.hudi.common.table.read.ReaderParameters;
import org.apache.hudi.common.table.read.UpdateProcessor;
import org.apache.hudi.common.table.read.buffer.FileGroupRecordBufferLoader;
import org.apache.hudi.common.table.read.buffer.HoodieFileGroupRecordBuffer;
import org.apache.hudi.common.table.read.buffer.PositionBasedFileGroupRecordBuffer;
import org.apache.hudi.common.util.Option;
import org.apache.hudi.common.util.collection.ExternalSpillableMap;
import org.apache.hudi.common.util.collection.Pair;
import org.apache.hudi.dataframe.flink.table.Snapshot;
import org.apache.hudi.storage.HoodieStorage;

/**
 * Loads logs so that a checkpoint can name a row by its number. With Hudi's own loader, the order of keys that only
 * logs hold depends on which of them fit the heap, and before table version 8 a write shows as soon as it finishes.
 */
record RepeatableLogs(Snapshot snapshot) implements FileGroupRecordBufferLoader<IndexedRecord> {
    @Override
    public Pair<HoodieFileGroupRecordBuffer<IndexedRecord>, List<String>> getRecordBuffer(
            HoodieReaderContext<IndexedRecord> context,
            HoodieStorage storage,
            InputSplit split,
            List<String> orderingFields,
            HoodieTableMetaClient table,
            TypedProperties properties,
            ReaderParameters parameters,
            HoodieReadStats stats,
            Option<BaseFileUpdateCallback<IndexedRecord>> callback) {
        HoodieFileGroupRecordBuffer<IndexedRecord> buffer =
                new PositionBasedFileGroupRecordBuffer<>(
                        context,
                        table,
                        context.getMergeMode(),
                        table.getTableConfig().getPartialUpdateMode(),
                        split.getBaseFileOption()
                                .map(HoodieBaseFile::getCommitTime)
                                .orElse(""),
                        properties,
                        orderingFields,
                        UpdateProcessor.create(stats, context, false, callback, properties)) {
                    @Override
                    protected ExternalSpillableMap<Serializable, BufferedRecord<IndexedRecord>> initializeRecordsMap(
                            String folder) throws IOException {
                        return new LogRecords(
                                context, properties.getLong(HoodieMemoryConfig.MAX_MEMORY_FOR_MERGE.key()), folder);
                    }

                    @Override
                    protected void initializeLogRecordIterator() {
                        List<Serializable> keys = records.keySet().stream()
                                .sorted(Comparator.comparing(Object::toString))
                                .toList();
                        logRecordIterator = keys.stream().map(records::get).iterator();
                    }
                };
        try (HoodieMergedLogRecordReader<IndexedRecord> logs = HoodieMergedLogRecordReader.<IndexedRecord>newBuilder()
                .withHoodieReaderContext(context)
                .withMetaClient(table)
                .withStorage(storage)
                .withPartition(split.getPartitionPath())
                .withLogFiles(split.getLogFiles())
                .withInstantRange(Option.of(commitsSeen()))
                .withBufferSize(HoodieMemoryConfig.MAX_DFS_STREAM_BUFFER_SIZE.defaultValue())
                .withRecordBuffer(buffer)
                .build()) {
            return Pair.of(buffer, logs.getValidBlockInstants());
        } catch (RuntimeException e) {
            buffer.close();
            throw e;
        }
    }

    private InstantRange commitsSeen() {
        return new InstantRange(null, snapshot.instant()) {
            private static final long serialVersionUID = 1L;

            @Override
            public boolean isInRange(String commit) {
                return snapshot.sees(commit);
            }

            @Override
            public RangeType getRangeType() {
                return RangeType.COMPOSITION;
            }
        };
    }
}
