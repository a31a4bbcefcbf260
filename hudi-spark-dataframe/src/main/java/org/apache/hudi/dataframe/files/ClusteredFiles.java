package org.apache.hudi.dataframe.files;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.apache.hudi.client.WriteStatus;
import org.apache.hudi.common.fs.FSUtils;
import org.apache.hudi.common.model.FileSlice;
import org.apache.hudi.common.model.HoodieRecord;
import org.apache.hudi.common.util.collection.ClosableIterator;
import org.apache.hudi.common.util.collection.MappingIterator;
import org.apache.hudi.dataframe.accounting.Count;
import org.apache.hudi.dataframe.accounting.Counts;
import org.apache.hudi.dataframe.files.pages.Destination;
import org.apache.hudi.dataframe.files.pages.PageMergeHandle;
import org.apache.hudi.dataframe.files.pages.StoredFile;
import org.apache.hudi.dataframe.files.pages.TaskHeap;
import org.apache.hudi.dataframe.files.statistics.HandedStatistics;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** Writes the new file groups of one task of a clustering, each up to the size that was asked for. */
public final class ClusteredFiles implements AutoCloseable {
    /** How far beyond that size a whole stored file may take the file that it joins. */
    private static final double TOLERANCE = 1.1;

    private final ServiceContext service;
    private final Destination to;
    private final String partition;
    private final String filePrefix;
    private final long targetBytes;
    private final Counts counts;
    private final FileSizer sizer;
    private final List<WriteStatus> written = new ArrayList<>();
    private @Nullable PageMergeHandle file;

    /** @param filePrefix of the files' ids: another for each task, and the same when a task runs again */
    public ClusteredFiles(
            ServiceContext service, String partition, String filePrefix, long targetBytes, Counts counts) {
        this.service = service;
        this.to = service.destination();
        this.partition = partition;
        this.filePrefix = filePrefix;
        this.targetBytes = targetBytes;
        this.counts = counts;
        this.sizer = new FileSizer(targetBytes);
    }

    /** Takes a slice's rows by their pages, unless it has logs or must be split. Returns their number. */
    public long add(FileSlice slice) {
        Optional<StoredFile> pages = SliceRows.pages(to, slice);
        if (pages.isPresent() && pages.get().file().compressedBytes() <= targetBytes * TOLERANCE) {
            try (StoredFile stored = pages.get()) {
                join(stored);
                return stored.file().rows();
            }
        }
        try (ClosableIterator<InternalRow> rows =
                pages.map(StoredFile::rows).orElseGet(() -> service.slices().read(slice))) {
            return add(new MappingIterator<>(
                    rows, UnsafeProjection.create(to.schema().rowType())::apply));
        }
    }

    /** Takes {@code UnsafeRow}s that have their meta columns. Returns their number. */
    public long add(Iterator<InternalRow> rows) {
        long count = 0;
        for (; rows.hasNext(); count++) {
            UnsafeRow row = (UnsafeRow) rows.next();
            if (file != null && sizer.isFull(file::estimatedBytes)) {
                finishFile();
            }
            UTF8String key = row.getUTF8String(HoodieRecord.RECORD_KEY_META_FIELD_ORD);
            file().append(Objects.requireNonNullElse(key, UTF8String.EMPTY_UTF8), row);
            sizer.add(row.getSizeInBytes());
        }
        return count;
    }

    public List<WriteStatus> finish() {
        finishFile();
        HandedStatistics.withholdSurplus(written);
        return written;
    }

    private void join(StoredFile stored) {
        long bytes = stored.file().compressedBytes();
        if (stored.file().rows() == 0) {
            return;
        }
        if (file != null && file.estimatedBytes() + bytes > targetBytes * TOLERANCE) {
            finishFile();
        }
        try {
            stored.requireHeap();
            file().join(stored);
        } finally {
            TaskHeap.release();
        }
        sizer.add((int) Math.min(Integer.MAX_VALUE, bytes));
    }

    private PageMergeHandle file() {
        if (file == null) {
            file = PageMergeHandle.create(to, partition, FSUtils.createNewFileId(filePrefix, written.size()));
            sizer.startFile();
            counts.increment(Count.FILES_CREATED);
        }
        return file;
    }

    private void finishFile() {
        try (PageMergeHandle finished = file) {
            file = null;
            if (finished != null) {
                written.add(finished.finish(counts));
            }
        }
    }

    @Override
    public void close() {
        if (file != null) {
            file.close();
        }
    }
}
