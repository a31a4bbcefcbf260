package org.apache.hudi.dataframe.files.pages;

import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.apache.hudi.common.model.HoodieRecord;
import org.apache.hudi.common.table.cdc.HoodieCDCOperation;
import org.apache.hudi.common.table.log.HoodieLogFormat;
import org.apache.hudi.dataframe.parquet.MergingWriter;
import org.apache.hudi.dataframe.parquet.StoredRows;
import org.apache.hudi.dataframe.rows.schema.Columns;
import org.apache.hudi.dataframe.shim.ChangeRecords;
import org.apache.hudi.storage.StoragePath;
import org.apache.hudi.util.Lazy;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** What change capture records of the changes to one base file. It is written beside that file, in blocks that fit the heap. */
@SuppressWarnings("rawtypes") // As Hudi declares its records.
final class ChangeLog implements Closeable {
    /** A block is held as objects, and then about three times as bytes, in each running task. */
    private static final long BLOCK_BYTES =
            Math.min(8 << 20, Runtime.getRuntime().maxMemory() / 128);

    private static final int RECORD_BYTES = 100;

    private final ChangeRecords records;
    private final HoodieLogFormat.Writer log;
    private final Lazy<StoredRows> stored;
    private final UnsafeProjection before;
    private final UnsafeProjection after;
    private final Set<StoragePath> files = new LinkedHashSet<>();
    private List<HoodieRecord> block = new ArrayList<>();
    private long blockBytes;

    /** The writer must not have been given a change yet. */
    ChangeLog(ChangeRecords records, HoodieLogFormat.Writer log, FileSchema schema, MergingWriter writer) {
        StructType data = schema.format().dataType();
        this.records = records;
        this.log = log;
        this.stored = Lazy.lazily(() -> writer.storedRows(data, column -> true));
        this.before = UnsafeProjection.create(data);
        this.after = Columns.projection(schema.rowType(), data);
    }

    /** The row has its meta columns. */
    void inserted(UTF8String key, InternalRow row) throws IOException {
        add(HoodieCDCOperation.INSERT, key, null, after(row));
    }

    /** Must be called before the writer takes the change. */
    void updated(long position, UTF8String key, InternalRow row) throws IOException {
        add(HoodieCDCOperation.UPDATE, key, before(position), after(row));
    }

    /** Must be called before the writer takes the change. */
    void deleted(long position, UTF8String key) throws IOException {
        add(HoodieCDCOperation.DELETE, key, before(position), null);
    }

    /** Returns its files. There is one even without a change, since Hudi's reader asks for it. */
    Set<StoragePath> finish() throws IOException {
        if (!block.isEmpty() || files.isEmpty()) {
            flush();
        }
        close();
        return files;
    }

    private @Nullable UnsafeRow before(long position) throws IOException {
        return records.holdsBefore() ? before.apply(stored.get().at(position)) : null;
    }

    private @Nullable UnsafeRow after(InternalRow row) {
        return records.holdsAfter() ? after.apply(row) : null;
    }

    private void add(HoodieCDCOperation operation, UTF8String key, @Nullable UnsafeRow from, @Nullable UnsafeRow to)
            throws IOException {
        block.add(records.of(operation, key.toString(), from, to));
        blockBytes += RECORD_BYTES
                + key.numBytes()
                + (from == null ? 0 : from.getSizeInBytes())
                + (to == null ? 0 : to.getSizeInBytes());
        if (blockBytes >= BLOCK_BYTES) {
            flush();
        }
    }

    private void flush() throws IOException {
        files.add(records.append(log, block));
        block = new ArrayList<>();
        blockBytes = 0;
    }

    @Override
    public void close() throws IOException {
        ((Closeable) log).close();
    }
}
