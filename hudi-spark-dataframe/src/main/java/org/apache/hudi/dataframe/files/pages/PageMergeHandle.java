package org.apache.hudi.dataframe.files.pages;

import java.io.IOException;
import java.io.OutputStream;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.LongFunction;
import java.util.function.Predicate;
import org.apache.hudi.client.WriteStatus;
import org.apache.hudi.common.model.HoodieBaseFile;
import org.apache.hudi.common.model.HoodieRecord;
import org.apache.hudi.dataframe.accounting.Count;
import org.apache.hudi.dataframe.accounting.Counts;
import org.apache.hudi.dataframe.files.statistics.BaseFileStatistics;
import org.apache.hudi.dataframe.files.statistics.IndexedColumns;
import org.apache.hudi.dataframe.parquet.BaseFile;
import org.apache.hudi.dataframe.parquet.ColumnProbe;
import org.apache.hudi.dataframe.parquet.MergingWriter;
import org.apache.hudi.dataframe.parquet.OpenResources;
import org.apache.hudi.dataframe.parquet.StoredRows;
import org.apache.hudi.dataframe.plan.PageFormat;
import org.apache.hudi.dataframe.reasons.Refusal;
import org.apache.hudi.dataframe.shim.ChangeRecords;
import org.apache.hudi.dataframe.shim.LogMerge;
import org.apache.hudi.exception.HoodieException;
import org.apache.hudi.exception.HoodieIOException;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/**
 * Writes one Parquet base file by pages: a new file group, or the next version of one. Updates and deletes are given by
 * row position, strictly ascending and before the first append. Keys and rows may be reused after each call.
 * A write's rows have the data columns alone, and those of a table service the meta columns too.
 */
public final class PageMergeHandle implements LogMerge.Target, AutoCloseable {
    private static final String KEY = HoodieRecord.RECORD_KEY_METADATA_FIELD;

    private final BaseFileHandle<?, ?, ?, ?> version;
    private final MergingWriter writer;
    private final IndexedColumns indexed;

    /** Null for rows that bring their meta columns. */
    private final @Nullable MetaRow metaRow;

    private final Map<String, String> footer;
    private final long footerBytes;

    /** Null without meta fields. */
    private final @Nullable ColumnProbe storedKeys;

    /** Null when the configuration asks for no bloom filter. */
    private final @Nullable KeyFooter keyFooter;

    /** Null unless changes are captured. Hudi's reader takes all rows of a write's new file for inserts. */
    private final @Nullable ChangeLog changeLog;

    private PageMergeHandle(
            BaseFileHandle<?, ?, ?, ?> version, MergingWriter writer, Destination to, @Nullable BaseFile stored) {
        FileSchema schema = to.schema();
        PageFormat format = schema.format();
        ColumnProbe keys = writer.probe(KEY).orElseThrow();
        this.version = version;
        this.indexed = to.indexed();
        this.writer = writer;
        this.metaRow = to.purpose() == Destination.Purpose.WRITE ? version.metaRow(format.metaColumns()) : null;
        this.footer = schema.footer();
        this.footerBytes = footer.values().stream().mapToLong(String::length).sum();
        this.storedKeys = format.metaColumns() == PageFormat.MetaColumns.FILLED ? keys : null;
        this.keyFooter = format.bloom() == null
                ? null
                : new KeyFooter(format.bloom(), stored == null ? Map.of() : stored.metadata(), version.rows(), keys);
        this.changeLog =
                format.changeLog() == null || (stored == null && to.purpose() != Destination.Purpose.COMPACTION)
                        ? null
                        : new ChangeLog(
                                new ChangeRecords(format.changeLog(), format.schema(), to.instant()),
                                version.changeLog(),
                                schema,
                                writer);
        version.watch(writer, format.schema());
        if (storedKeys != null) {
            writer.keep(KEY);
            version.constants().forEach(writer::fix);
        }
    }

    /** A file group's first base file. */
    public static PageMergeHandle create(Destination to, String partition, String fileId) {
        FileSchema schema = to.schema();
        BaseFileHandle<?, ?, ?, ?> version = BaseFileHandle.of(to, partition, fileId, null, 0);
        try (OpenResources opening = new OpenResources()) {
            OutputStream out = opening.own(version.createFile());
            MergingWriter writer =
                    opening.own(MergingWriter.create(schema.parquet(), schema.rowType(), schema.settings(), out));
            return opening.handOver(new PageMergeHandle(version, writer, to, null));
        } catch (IOException e) {
            throw failure(version.fileName(), e);
        }
    }

    /** The next version of {@code base}; empty, with nothing created, when its pages cannot be copied. */
    public static Optional<PageMergeHandle> merge(Destination to, String partition, HoodieBaseFile base) {
        return StoredFile.open(to, partition, base).map(stored -> merge(stored, partition, base.getFileId(), base));
    }

    /** The next version of a file group, with the rows of {@code stored} as its stored ones. */
    static PageMergeHandle merge(StoredFile stored, String partition, String fileId, @Nullable HoodieBaseFile base) {
        Destination to = stored.to();
        try (OpenResources opening = new OpenResources()) {
            BaseFile file = opening.own(stored.file());
            stored.requireHeap();
            BaseFileHandle<?, ?, ?, ?> version = BaseFileHandle.of(to, partition, fileId, base, file.rows());
            OutputStream out = opening.own(version.createFile());
            Map<String, String> constants = Map.of(HoodieRecord.FILENAME_METADATA_FIELD, version.fileName());
            MergingWriter writer = opening.own(MergingWriter.merge(
                    file,
                    stored.match(),
                    constants,
                    to.schema().rowType(),
                    to.schema().settings(),
                    out));
            return opening.handOver(new PageMergeHandle(version, writer, to, file));
        } catch (IOException e) {
            throw failure("the next version of " + stored.path(), e);
        }
    }

    /** Appends all rows of another file group by their pages, to a file that a clustering has created. It closes the file. */
    public void join(StoredFile other) {
        try {
            writer.join(other.file(), other.match(), storedKeys == null ? Map.of() : version.constants());
            StoredRows keys =
                    writer.storedRows(new StructType().add(KEY, DataTypes.StringType), column -> storedKeys != null);
            for (long position = 0; position < other.file().rows(); position++) {
                appended(Objects.requireNonNullElse(keys.at(position).getUTF8String(0), UTF8String.EMPTY_UTF8));
            }
            writer.endJoin();
        } catch (IOException e) {
            throw failure(version.fileName(), e);
        }
    }

    @Override
    public long rows() {
        return version.rows();
    }

    @Override
    public LongFunction<InternalRow> storedRows(StructType type, Predicate<String> wanted) {
        StoredRows rows = writer.storedRows(type, wanted);
        return position -> {
            try {
                return rows.at(position);
            } catch (IOException e) {
                throw failure(version.fileName(), e);
            }
        };
    }

    @Override
    public void update(long position, UTF8String key, InternalRow data) {
        try {
            InternalRow row = whole(key, data, position - version.deletes());
            if (changeLog != null) {
                changeLog.updated(position, key, row);
            }
            writer.update(position, row);
            checkStoredKey(position, key);
            version.updated(position, key);
        } catch (IOException e) {
            throw failure(version.fileName(), e);
        }
    }

    @Override
    public void delete(long position, UTF8String key) {
        moveOut(position, key);
        version.unindexed(key);
    }

    /** Drops a row whose key lives on in another partition, and so stays in the record index. */
    public void moveOut(long position, UTF8String key) {
        try {
            if (changeLog != null) {
                changeLog.deleted(position, key);
            }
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

    @Override
    public void append(UTF8String key, InternalRow data) {
        try {
            InternalRow row = whole(key, data, version.rows());
            if (changeLog != null) {
                changeLog.inserted(key, row);
            }
            writer.append(row);
            appended(key);
        } catch (IOException e) {
            throw failure(version.fileName(), e);
        }
    }

    private void appended(UTF8String key) throws IOException {
        version.appended(key);
        if (keyFooter != null) {
            keyFooter.append(key);
        }
    }

    private InternalRow whole(UTF8String key, InternalRow data, long position) {
        return metaRow == null ? data : metaRow.around(key, data, position);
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

    /** Also counts the data pages: those that were taken from a base file still compressed, and all others. */
    public WriteStatus finish(Counts counts) {
        try (writer) {
            version.endStoredRows();
            if (keyFooter != null) {
                keyFooter.addTo(footer);
            }
            BaseFileStatistics.handOver(writer.finish(footer), indexed, version.stat());
            if (changeLog != null) {
                version.addChangeLogs(changeLog.finish());
            }
        } catch (IOException e) {
            throw failure(version.fileName(), e);
        }
        counts.add(Count.PAGES_COPIED, writer.pagesCopied());
        counts.add(Count.PAGES_REWRITTEN, writer.pagesEncoded());
        return version.close().get(0);
    }

    /** Releases everything. An unfinished file is left to Hudi, which removes it by its marker. */
    @Override
    public void close() {
        try (changeLog) {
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
