package org.apache.hudi.dataframe.stages.locate;

import java.util.Iterator;
import java.util.List;
import java.util.Set;
import org.apache.hudi.common.model.FileSlice;
import org.apache.hudi.dataframe.plan.Locator.KeyScan.Rows;
import org.apache.hudi.dataframe.rows.RowIterator;
import org.apache.hudi.dataframe.stages.WriteContext;
import org.apache.hudi.dataframe.stages.input.BatchColumn;
import org.apache.hudi.dataframe.stages.input.KeyFilter;
import org.apache.hudi.dataframe.table.StoredKeyReader;
import org.apache.hudi.util.Lazy;
import org.apache.spark.TaskContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;
import org.apache.spark.util.TaskCompletionListener;
import org.jspecify.annotations.Nullable;

/** Locates stored keys by reading them from the files: the simple and bloom indexes, global or not. */
final class KeyScan {
    /** Only a few narrow columns of these bytes are read. */
    private static final long FILE_BYTES_PER_TASK = 1L << 30;

    private KeyScan() {}

    static RDD<InternalRow> of(
            WriteContext write, List<FileSlice> slices, KeyFilter filter, Rows rows, StructType type) {
        StoredKeyReader reader =
                StoredKeyReader.of(write.plan().files(), write.table().get());
        long bytes = slices.stream().mapToLong(FileSlice::getTotalFileSize).sum();
        long tasks = Math.max(2L * write.spark().defaultParallelism(), bytes / FILE_BYTES_PER_TASK);
        Broadcast<KeyFilter> shared = write.spark().broadcast(filter);
        return write.spark()
                .parallelize(slices, (int) Math.min(tasks, slices.size()))
                .mapPartitions(part -> new Locations(part, reader, shared.value(), rows, type))
                .rdd();
    }

    private static final class Locations extends RowIterator<InternalRow> {
        private final Iterator<FileSlice> slices;
        private final StoredKeyReader reader;
        private final KeyFilter filter;
        private final Rows rows;
        private final UnsafeProjection toUnsafe;
        private StoredKeyReader.@Nullable Cursor stored;
        private Lazy<Set<UTF8String>> deleted = Lazy.eagerly(Set.of());
        private UTF8String partition = UTF8String.EMPTY_UTF8;
        private UTF8String fileId = UTF8String.EMPTY_UTF8;

        Locations(Iterator<FileSlice> slices, StoredKeyReader reader, KeyFilter filter, Rows rows, StructType type) {
            this.slices = slices;
            this.reader = reader;
            this.filter = filter;
            this.rows = rows;
            this.toUnsafe = UnsafeProjection.create(type);
            TaskContext.get().addTaskCompletionListener((TaskCompletionListener) task -> closeFile());
        }

        @Override
        protected @Nullable InternalRow advance() {
            while (true) {
                StoredKeyReader.Cursor file = stored;
                while (file != null && file.next()) {
                    UTF8String key = file.key();
                    if (!filter.mayContain(BatchColumn.hash(key))) {
                        continue;
                    }
                    boolean gone = !deleted.get().isEmpty() && deleted.get().contains(key);
                    if (!gone || rows == Rows.BASE) {
                        return toUnsafe.apply(StoredColumn.row(
                                key,
                                partition,
                                fileId,
                                file.position(),
                                file.ordering(),
                                gone ? StoredColumn.State.DELETED : StoredColumn.State.SCANNED));
                    }
                }
                closeFile();
                if (!slices.hasNext()) {
                    return null;
                }
                FileSlice slice = slices.next();
                partition = UTF8String.fromString(slice.getPartitionPath());
                fileId = UTF8String.fromString(slice.getFileId());
                stored = rows == Rows.LIVE
                        ? reader.liveRows(slice, filter::mayMatch)
                        : reader.baseFile(slice, filter::mayMatch);
                deleted = Lazy.lazily(() -> rows == Rows.LIVE
                        ? Set.of()
                        : reader.deletedKeys(slice, key -> filter.mayContain(BatchColumn.hash(key))));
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
