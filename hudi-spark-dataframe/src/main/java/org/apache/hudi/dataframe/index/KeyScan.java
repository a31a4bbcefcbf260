package org.apache.hudi.dataframe.index;

import java.util.Iterator;
import java.util.List;
import org.apache.hudi.common.model.FileSlice;
import org.apache.hudi.dataframe.batch.BatchColumn;
import org.apache.hudi.dataframe.batch.KeyFilter;
import org.apache.hudi.dataframe.compat.Catalyst;
import org.apache.hudi.dataframe.plan.RowIterator;
import org.apache.hudi.dataframe.plan.RowSource;
import org.apache.hudi.dataframe.plan.WriteContext;
import org.apache.hudi.dataframe.table.StoredKeyReader;
import org.apache.spark.TaskContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;
import org.apache.spark.util.TaskCompletionListener;
import org.jspecify.annotations.Nullable;

/** Locates stored keys by reading them from the files: the simple and bloom indexes, global or not. */
final class KeyScan {
    /** Only a few narrow columns of these bytes are read. */
    private static final long FILE_BYTES_PER_TASK = 1L << 30;

    private KeyScan() {}

    /** @param live whether log files count, or only base files as in Hudi's simple index */
    static SparkPlan of(
            WriteContext write, StoredKeyReader reader, List<FileSlice> slices, KeyFilter filter, boolean live) {
        StructType type = StoredColumn.type(reader.orderingType());
        return new RowSource("HoodieKeyScan", Catalyst.attributes(type), List.of(), () -> {
            long bytes = slices.stream().mapToLong(FileSlice::getTotalFileSize).sum();
            long tasks = Math.max(2L * write.spark().defaultParallelism(), bytes / FILE_BYTES_PER_TASK);
            Broadcast<KeyFilter> shared = write.spark().broadcast(filter);
            return write.spark()
                    .parallelize(slices, (int) Math.min(tasks, slices.size()))
                    .mapPartitions(part -> new Locations(part, reader, shared.value(), live, type))
                    .rdd();
        });
    }

    private static final class Locations extends RowIterator<InternalRow> {
        private final Iterator<FileSlice> slices;
        private final StoredKeyReader reader;
        private final KeyFilter filter;
        private final boolean live;
        private final UnsafeProjection toUnsafe;
        private StoredKeyReader.@Nullable Cursor stored;
        private UTF8String partition = UTF8String.EMPTY_UTF8;
        private UTF8String fileId = UTF8String.EMPTY_UTF8;

        Locations(Iterator<FileSlice> slices, StoredKeyReader reader, KeyFilter filter, boolean live, StructType type) {
            this.slices = slices;
            this.reader = reader;
            this.filter = filter;
            this.live = live;
            this.toUnsafe = UnsafeProjection.create(type);
            TaskContext.get().addTaskCompletionListener((TaskCompletionListener) task -> closeFile());
        }

        @Override
        protected @Nullable InternalRow advance() {
            while (true) {
                StoredKeyReader.Cursor file = stored;
                while (file != null && file.next()) {
                    UTF8String key = file.key();
                    long hash = BatchColumn.hash(key);
                    if (filter.mayContain(hash)) {
                        return toUnsafe.apply(new GenericInternalRow(
                                new @Nullable Object[] {hash, key, partition, fileId, file.position(), file.ordering()
                                }));
                    }
                }
                closeFile();
                if (!slices.hasNext()) {
                    return null;
                }
                FileSlice slice = slices.next();
                partition = UTF8String.fromString(slice.getPartitionPath());
                fileId = UTF8String.fromString(slice.getFileId());
                stored = live ? reader.liveRows(slice, filter) : reader.baseFile(slice, filter);
            }
        }

        private void closeFile() {
            if (stored != null) {
                stored.close();
                stored = null;
            }
        }
    }
}
