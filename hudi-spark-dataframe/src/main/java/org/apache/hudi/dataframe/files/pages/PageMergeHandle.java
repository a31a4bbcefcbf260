package org.apache.hudi.dataframe.files.pages;

import java.io.IOException;
import java.io.OutputStream;
import java.util.Map;
import java.util.Optional;
import org.apache.hudi.client.WriteStatus;
import org.apache.hudi.common.fs.FSUtils;
import org.apache.hudi.common.model.HoodieBaseFile;
import org.apache.hudi.common.model.HoodieRecord;
import org.apache.hudi.dataframe.files.statistics.BaseFileStatistics;
import org.apache.hudi.dataframe.files.statistics.IndexedColumns;
import org.apache.hudi.dataframe.parquet.BaseFile;
import org.apache.hudi.dataframe.parquet.ColumnProbe;
import org.apache.hudi.dataframe.parquet.MergingWriter;
import org.apache.hudi.dataframe.parquet.OpenResources;
import org.apache.hudi.dataframe.parquet.SchemaMatch;
import org.apache.hudi.dataframe.plan.PageFormat;
import org.apache.hudi.dataframe.reasons.Refusal;
import org.apache.hudi.dataframe.table.StoredColumns;
import org.apache.hudi.exception.HoodieException;
import org.apache.hudi.exception.HoodieIOException;
import org.apache.hudi.storage.HoodieStorage;
import org.apache.hudi.storage.StoragePath;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/**
 * Writes one Parquet base file by pages: a new file group, or the next version of one. Updates and deletes are given by
 * row position, strictly ascending and before the first append. Keys and rows may be reused after each call.
 */
public final class PageMergeHandle implements AutoCloseable {
    private final BaseFileHandle<?, ?, ?, ?> version;
    private final MergingWriter writer;
    private final IndexedColumns indexed;
    private final MetaRow metaRow;
    private final Map<String, String> footer;
    private final long footerBytes;

    /** Null without meta fields. */
    private final @Nullable ColumnProbe storedKeys;

    /** Null when the configuration asks for no bloom filter. */
    private final @Nullable KeyFooter keyFooter;

    private PageMergeHandle(
            BaseFileHandle<?, ?, ?, ?> version,
            MergingWriter writer,
            Destination to,
            Map<String, String> storedFooter) {
        FileSchema schema = to.schema();
        PageFormat format = schema.format();
        ColumnProbe keys = writer.probe(HoodieRecord.RECORD_KEY_METADATA_FIELD).orElseThrow();
        this.version = version;
        this.indexed = to.indexed();
        this.writer = writer;
        this.metaRow = version.metaRow(format.metaColumns());
        this.footer = schema.footer();
        this.footerBytes = footer.values().stream().mapToLong(String::length).sum();
        this.storedKeys = format.metaColumns() == PageFormat.MetaColumns.FILLED ? keys : null;
        this.keyFooter =
                format.bloom() == null ? null : new KeyFooter(format.bloom(), storedFooter, version.rows(), keys);
        if (storedKeys != null) {
            writer.keep(HoodieRecord.RECORD_KEY_METADATA_FIELD);
        }
        version.watch(writer, format.schema());
        if (storedKeys != null && !version.probes()) {
            version.constants().forEach(writer::fix);
        }
    }

    /** A new file group. */
    public static PageMergeHandle create(Destination to, String partition, String fileId) {
        FileSchema schema = to.schema();
        BaseFileHandle<?, ?, ?, ?> version = new BaseFileHandle<>(to.instant(), to.table(), partition, fileId, null, 0);
        try (OpenResources opening = new OpenResources()) {
            OutputStream out = opening.own(version.createFile());
            MergingWriter writer =
                    opening.own(MergingWriter.create(schema.parquet(), schema.rowType(), schema.settings(), out));
            return opening.handOver(new PageMergeHandle(version, writer, to, Map.of()));
        } catch (IOException e) {
            throw failure(version.fileName(), e);
        }
    }

    /** The next version of {@code base}; empty, with nothing created, when its pages cannot be copied. */
    public static Optional<PageMergeHandle> merge(Destination to, String partition, HoodieBaseFile base) {
        if (to.schema().namesHaveChanged(base, to.table().getMetaClient())) {
            return Optional.empty();
        }
        StoragePath folder =
                FSUtils.constructAbsolutePath(to.table().getMetaClient().getBasePath(), partition);
        return merge(
                to,
                partition,
                base.getFileId(),
                base,
                to.table().getStorage(),
                new StoragePath(folder, base.getFileName()));
    }

    /** The next version of a file group, with the rows of the file at {@code path} as its stored ones. */
    static Optional<PageMergeHandle> merge(
            Destination to,
            String partition,
            String fileId,
            @Nullable HoodieBaseFile base,
            HoodieStorage storage,
            StoragePath path) {
        FileSchema schema = to.schema();
        try (OpenResources opening = new OpenResources()) {
            Optional<BaseFile> opened = StoredColumns.open(
                            storage, path, storage.getPathInfo(path).getLength())
                    .map(opening::own);
            Optional<SchemaMatch> match = opened.flatMap(schema::match);
            if (match.isEmpty()) {
                return Optional.empty();
            }
            BaseFile stored = opened.orElseThrow();
            // The stored row group and its next version.
            new TaskHeap("a row group of " + path, "cluster the table with a smaller hoodie.parquet.block.size")
                    .require(2 * stored.largestGroupBytes());
            BaseFileHandle<?, ?, ?, ?> version =
                    new BaseFileHandle<>(to.instant(), to.table(), partition, fileId, base, stored.rows());
            OutputStream out = opening.own(version.createFile());
            Map<String, String> constants = Map.of(HoodieRecord.FILENAME_METADATA_FIELD, version.fileName());
            MergingWriter writer = opening.own(
                    MergingWriter.merge(stored, match.get(), constants, schema.rowType(), schema.settings(), out));
            return Optional.of(opening.handOver(new PageMergeHandle(version, writer, to, stored.metadata())));
        } catch (IOException e) {
            throw failure("the next version of " + path, e);
        }
    }

    public void update(long position, UTF8String key, InternalRow data) {
        try {
            writer.update(position, metaRow.around(key, data, position - version.deletes()));
            checkStoredKey(position, key);
            version.updated(position, key);
        } catch (IOException e) {
            throw failure(version.fileName(), e);
        }
    }

    public void delete(long position, UTF8String key) {
        moveOut(position, key);
        version.unindexed(key);
    }

    /** Drops a row whose key lives on in another partition, and so stays in the record index. */
    public void moveOut(long position, UTF8String key) {
        try {
            writer.delete(position);
            checkStoredKey(position, key);
            version.deleted(position, key);
            if (keyFooter != null) {
                keyFooter.delete(position, key);
            }
        } catch (IOException e) {
            throw failure(version.fileName(), e);
        }
    }

    public void append(UTF8String key, InternalRow data) {
        try {
            writer.append(metaRow.around(key, data, version.rows()));
            version.appended(key);
            if (keyFooter != null) {
                keyFooter.append(key);
            }
        } catch (IOException e) {
            throw failure(version.fileName(), e);
        }
    }

    /** The size that the file would have if it were finished now. */
    public long estimatedBytes() {
        try {
            return writer.estimatedBytes()
                    + footerBytes
                    + (keyFooter == null ? 0 : keyFooter.estimatedBytes(version.rows()));
        } catch (IOException e) {
            throw failure(version.fileName(), e);
        }
    }

    public WriteStatus finish() {
        try (writer) {
            version.endStoredRows();
            if (keyFooter != null) {
                keyFooter.addTo(footer);
            }
            BaseFileStatistics.handOver(writer.finish(footer), indexed, version.stat());
        } catch (IOException e) {
            throw failure(version.fileName(), e);
        }
        return version.close().get(0);
    }

    /** Data pages taken from the base file still compressed. Complete after {@link #finish}. */
    public long pagesCopied() {
        return writer.pagesCopied();
    }

    /** All other data pages, those of appended rows included. */
    public long pagesRewritten() {
        return writer.pagesEncoded();
    }

    /** Releases everything. An unfinished file is left to Hudi, which removes it by its marker. */
    @Override
    public void close() {
        try {
            writer.close();
        } catch (IOException e) {
            throw failure(version.fileName(), e);
        }
    }

    private void checkStoredKey(long position, UTF8String key) throws IOException {
        Object stored = storedKeys == null ? key : storedKeys.stored(position);
        if (!key.equals(stored)) {
            writer.close();
            throw new HoodieException(Refusal.TABLE_CHANGED.message("Cannot change key '" + key + "' at row " + position
                    + " of file group " + version.getFileId() + ": that row holds key '" + stored + "'"));
        }
    }

    private static HoodieIOException failure(String file, IOException cause) {
        return new HoodieIOException("Cannot write " + file + ": " + cause.getMessage(), cause);
    }
}
