package org.apache.hudi.dataframe.parquet;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.util.BitSet;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.apache.hudi.dataframe.parquet.ColumnMerger.Then;
import org.apache.parquet.hadoop.metadata.ParquetMetadata;
import org.apache.parquet.schema.MessageType;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * Writes one Parquet file: the rows of an optional base file, with updates and deletes given in ascending position, and
 * then appended rows. Rows are taken apart at once and reach the columns in small batches, so memory holds no more
 * than a stored row group and the one being written. Further base files may be joined on.
 */
public final class MergingWriter implements Closeable {
    private static final int BATCH_ROWS = 1024;
    private static final long BATCH_BYTES = 1 << 20;

    private final FileSettings settings;
    private final RowShredder batch;
    private final long batchBytes;
    private final PageCodec codec;
    private final RowGroups output;

    private @Nullable BaseFile base;
    private ColumnSource[] sources = new ColumnSource[0];

    /** The stored row group that the mergers are in; -1 before the first. */
    private int group = -1;

    private long groupEnd;
    private long lastPosition = -1;

    /** The batch's changes as rows of the group; a delete is the complement of its row. */
    private final int[] changes = new int[BATCH_ROWS];

    private int changeCount;
    private boolean appending;
    /** The columns that no update changes. */
    private final BitSet kept = new BitSet();

    /** False during each call, so that one that throws leaves a writer that cannot finish a file. */
    private boolean usable = true;

    private MergingWriter(MessageType schema, StructType rowType, FileSettings settings, OutputStream out)
            throws IOException {
        this.settings = settings;
        this.batch = new RowShredder(schema, rowType);
        this.batchBytes = Math.min(BATCH_BYTES, settings.rowGroupBytes() / 8);
        this.codec = new PageCodec(settings);
        this.output = new RowGroups(schema, settings, codec, out);
    }

    /** Why rows of this type cannot be written in this schema. */
    public static Optional<String> obstacle(MessageType schema, StructType rowType) {
        try {
            var unused = new RowShredder(schema, rowType);
            return Optional.empty();
        } catch (UnsupportedOperationException e) {
            return Optional.of(String.valueOf(e.getMessage()));
        }
    }

    /** A writer of appended rows alone. It closes {@code out}. */
    public static MergingWriter create(MessageType schema, StructType rowType, FileSettings settings, OutputStream out)
            throws IOException {
        return new MergingWriter(schema, rowType, settings, out);
    }

    /**
     * A writer of the next version of {@code base}. It closes {@code base} and {@code out}.
     *
     * @param constants top-level string columns whose stored values are all replaced, with the replacement
     */
    public static MergingWriter merge(
            BaseFile base,
            SchemaMatch match,
            Map<String, String> constants,
            StructType rowType,
            FileSettings settings,
            OutputStream out)
            throws IOException {
        MergingWriter writer = new MergingWriter(match.output(), rowType, settings, out);
        writer.start(base, match, constants);
        return writer;
    }

    /** Goes on with the rows of another file, until {@link #endJoin}. The match's output must be this file's schema. */
    public void join(BaseFile next, SchemaMatch match, Map<String, String> constants) throws IOException {
        enter();
        endRows(Then.ANOTHER_FILE);
        if (base != null) {
            base.close();
        }
        start(next, match, constants);
        usable = true;
    }

    /** Takes the rest of the joined file's rows, and closes it. */
    public void endJoin() throws IOException {
        enter();
        endRows(Then.ANOTHER_FILE);
        requireNonNull(base, "No file is joined").close();
        base = null;
        usable = true;
    }

    private void start(BaseFile stored, SchemaMatch match, Map<String, String> constants) {
        base = stored;
        sources = ColumnSource.of(stored, match, constants, codec);
        group = -1;
        groupEnd = 0;
        lastPosition = -1;
        appending = false;
    }

    /**
     * Some columns of the current base file's rows, as they are before any change. A row must be read before it is
     * changed, and no row that comes before it can be changed afterwards.
     *
     * @param type of the rows, which leave null the columns that are not wanted or that the file lacks
     */
    public StoredRows storedRows(StructType type, Predicate<String> wanted) {
        BaseFile stored = requireNonNull(base, "There is no base file");
        RowAssembler rows = new RowAssembler(
                stored,
                batch.shapes(),
                leaf -> {
                    sources[leaf].shareDecodedPages();
                    return sources[leaf].fork();
                },
                type,
                wanted);
        return position -> {
            enter();
            // The reader and the merge then share one stored row group.
            reach(stored, position);
            usable = true;
            return rows.row(position);
        };
    }

    /** A view of the column with this dotted path; empty if there is none, or it is in a list or map. */
    public Optional<ColumnProbe> probe(String path) {
        ColumnRows[] columns = batch.columns();
        for (int i = 0; i < columns.length; i++) {
            if (columns[i].column.maxRepetition == 0 && columns[i].column.name().equals(path)) {
                return Optional.of(new ColumnProbe(columns[i], base, base == null ? null : sources[i].fork()));
            }
        }
        return Optional.empty();
    }

    /** Gives a top-level string this value in every row from now on, whatever the rows hold. No probe sees it. */
    public void fix(String name, String value) {
        batch.fix(name, value.getBytes(UTF_8));
    }

    /** Spares a column the comparison with its stored values, for a caller that checks each update by a probe. */
    public void keep(String path) {
        ColumnRows[] columns = batch.columns();
        IntStream.range(0, columns.length)
                .filter(i -> columns[i].column.name().equals(path))
                .forEach(kept::set);
    }

    public void update(long position, InternalRow row) throws IOException {
        enter();
        int rowInGroup = moveTo(position);
        changes[changeCount++] = rowInGroup;
        batch.add(row);
        usable = true;
    }

    public void delete(long position) throws IOException {
        enter();
        int rowInGroup = moveTo(position);
        changes[changeCount++] = ~rowInGroup;
        usable = true;
    }

    public void append(InternalRow row) throws IOException {
        enter();
        if (!appending) {
            endBase(Then.APPENDS);
        } else if (batch.rows() == BATCH_ROWS || batch.bytes() >= batchBytes) {
            flushBatch();
        }
        batch.add(row);
        usable = true;
    }

    /** The size of the file if it ended now, apart from the metadata given to {@link #finish}. */
    public long estimatedBytes() throws IOException {
        enter();
        long bytes = output.estimatedBytes();
        // Short batches are slow, so one that is too small to matter is guessed at.
        if (appending && batch.bytes() < bytes / 32) {
            bytes += batch.bytes() / 2;
        } else {
            flushBatch();
            bytes = output.estimatedBytes();
        }
        for (int ahead = group + 1; base != null && ahead < base.groupCount(); ahead++) {
            bytes += base.group(ahead).getCompressedSize();
        }
        usable = true;
        return bytes;
    }

    /** Writes the rest of the file, with the given key-value metadata in its footer, which it returns. */
    public ParquetMetadata finish(Map<String, String> metadata) throws IOException {
        enter();
        endRows(Then.NO_APPENDS);
        return output.finish(metadata);
    }

    /** Data pages written so far that were taken from the base file still compressed. */
    public long pagesCopied() {
        return output.pagesCopied();
    }

    /** All other data pages written so far. */
    public long pagesEncoded() {
        return output.pagesEncoded();
    }

    /** Without {@link #finish} before it, leaves a file that has no footer. */
    @Override
    public void close() throws IOException {
        usable = false;
        try (codec;
                output) {
            if (base != null) {
                base.close();
            }
        }
    }

    private void enter() {
        if (!usable) {
            throw new IllegalStateException("Cannot use a writer that is finished, closed or has failed");
        }
        usable = false;
    }

    /** Makes room in the batch for a change at {@code position} and returns its row in the current group. */
    private int moveTo(long position) throws IOException {
        if (base == null || appending || position <= lastPosition || position >= base.rows()) {
            throw new IllegalArgumentException("Cannot change row " + position + " after "
                    + (appending ? "an append" : "row " + lastPosition) + ": positions must ascend, lie within the "
                    + (base == null ? 0 : base.rows()) + " stored rows and come before all appends");
        }
        if (changeCount == BATCH_ROWS || batch.bytes() >= batchBytes) {
            flushBatch();
        }
        reach(base, position);
        lastPosition = position;
        return (int) (position - base.firstRow(group));
    }

    private void reach(BaseFile stored, long position) throws IOException {
        if (position >= groupEnd) {
            flushBatch();
        }
        while (position >= groupEnd) {
            nextGroup(stored);
        }
    }

    /** Small neighbours become one row group, so that deletes do not leave a file in crumbs. */
    private void nextGroup(BaseFile stored) throws IOException {
        if (group >= 0) {
            endStoredGroup(Then.NO_APPENDS);
        }
        if (output.bufferedBytes() + stored.group(group + 1).getCompressedSize() > settings.rowGroupBytes()) {
            output.endGroup();
        }
        group++;
        groupEnd = stored.firstRow(group + 1);
        for (int i = 0; i < sources.length; i++) {
            output.mergers[i].startGroup(sources[i], group);
        }
    }

    private void endStoredGroup(Then then) throws IOException {
        for (ColumnMerger merger : output.mergers) {
            merger.endGroup(then);
        }
    }

    private void endRows(Then then) throws IOException {
        if (appending) {
            flushBatch();
        } else {
            endBase(then);
        }
    }

    private void endBase(Then then) throws IOException {
        flushBatch();
        appending = true;
        if (base != null && base.groupCount() > 0) {
            while (group + 1 < base.groupCount()) {
                nextGroup(base);
            }
            endStoredGroup(then);
            endGroupIfFull();
        }
    }

    private void flushBatch() throws IOException {
        if (batch.rows() == 0 && changeCount == 0) {
            return;
        }
        ColumnRows[] columns = batch.columns();
        batch.complete();
        for (int i = 0; i < columns.length; i++) {
            if (appending) {
                output.mergers[i].output().add(columns[i], 0, batch.rows());
            } else {
                applyChanges(i, columns[i]);
            }
        }
        batch.clear();
        changeCount = 0;
        if (appending) {
            endGroupIfFull();
        } else {
            splitGroupIfSwollen(requireNonNull(base));
        }
    }

    private void applyChanges(int column, ColumnRows rows) throws IOException {
        ColumnMerger merger = output.mergers[column];
        for (int i = 0, update = 0; i < changeCount; i++) {
            if (changes[i] < 0) {
                merger.delete(~changes[i]);
            } else if (!kept.get(column)) {
                merger.update(changes[i], rows, update++);
            }
        }
    }

    private void endGroupIfFull() throws IOException {
        if (output.bufferedBytes() >= settings.rowGroupBytes()) {
            output.endGroup();
        }
    }

    /** Updates can make rows larger without limit, and the row group is held in memory. */
    private void splitGroupIfSwollen(BaseFile stored) throws IOException {
        long limit = settings.rowGroupBytes() + stored.group(group).getTotalByteSize();
        if (lastPosition + 1 < groupEnd && output.bufferedBytes() > limit) {
            for (ColumnMerger merger : output.mergers) {
                merger.writeUpTo((int) (lastPosition + 1 - stored.firstRow(group)));
            }
            output.endGroup();
        }
    }
}
