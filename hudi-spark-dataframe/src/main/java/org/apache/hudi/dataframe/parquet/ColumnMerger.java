package org.apache.hudi.dataframe.parquet;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Walks one column of a stored row group, page by page, as changes arrive in row order. Nothing of a page is written
 * until a change really alters it, so a page whose updates all repeat the stored values is still copied.
 */
final class ColumnMerger {
    /** What follows the rows of a stored row group. */
    enum Then {
        APPENDS(2),
        ANOTHER_FILE(16),
        NO_APPENDS(Integer.MAX_VALUE);

        /** The last page is short if it fills less than one such part of a page. */
        private final int part;

        Then(int part) {
            this.part = part;
        }
    }

    private final LeafColumn column;
    private final FileSettings settings;
    private final PageCodec codec;
    private ChunkWriter output;

    private @Nullable ColumnSource source;
    private List<Page> pages = List.of();
    private int pageIndex;
    private int pageStart;
    private int pageEnd;
    private @Nullable ColumnRows decoded;

    /** Rows of the current page that are written or dropped; above 0 exactly when the page is altered. */
    private int rowsDone;

    private long bytesAhead;

    ColumnMerger(LeafColumn column, FileSettings settings, PageCodec codec) {
        this.column = column;
        this.settings = settings;
        this.codec = codec;
        this.output = new ChunkWriter(column, settings, codec);
    }

    ChunkWriter output() {
        return output;
    }

    void startGroup(ColumnSource stored, int group) throws IOException {
        source = stored;
        pages = stored.pages(group);
        pageIndex = 0;
        pageStart = 0;
        pageEnd = pages.get(0).rows;
        bytesAhead = pages.stream().mapToLong(page -> page.length).sum();
        if (output.rows() == 0) {
            output = new ChunkWriter(column, settings, codec);
            Dictionary dictionary = stored.dictionary(group);
            if (dictionary != null) {
                output.adopt(dictionary, pages.size());
            }
        }
    }

    /** Replaces a row of the group by row {@code index} of {@code changes}. */
    void update(int row, ColumnRows changes, int index) throws IOException {
        ColumnRows stored = seek(row);
        if (rowsDone > 0 || !stored.sameRow(row - pageStart, changes, index)) {
            dropRow(stored, row);
            output.add(changes, index, index + 1);
        }
    }

    void delete(int row) throws IOException {
        dropRow(seek(row), row);
    }

    /** Writes all rows before {@code row}, so that the output's row group can end there. */
    void writeUpTo(int row) throws IOException {
        output.add(seek(row), rowsDone, row - pageStart);
        rowsDone = row - pageStart;
    }

    /** A short last page stays open for the rows that follow, so that short pages do not pile up. */
    void endGroup(Then then) throws IOException {
        while (pageIndex < pages.size()) {
            Page page = pages.get(pageIndex);
            if (pageIndex == pages.size() - 1
                    && page.rows < settings.pageRows() / then.part
                    && page.uncompressedLength < settings.pageBytes() / then.part) {
                output.add(decoded(), rowsDone, page.rows);
                nextPage();
            } else {
                endPage();
            }
        }
        pages = List.of();
    }

    ChunkPages finishChunk() throws IOException {
        ChunkPages chunk = output.finish();
        output = new ChunkWriter(column, settings, codec);
        return chunk;
    }

    /** The chunk's size in the file if the rest of the stored row group stays as it is. */
    long estimatedBytes() throws IOException {
        long done = rowsDone == 0 ? 0 : (long) pages.get(pageIndex).length * rowsDone / (pageEnd - pageStart);
        return output.estimatedBytes() + bytesAhead - done;
    }

    private void dropRow(ColumnRows stored, int row) throws IOException {
        output.add(stored, rowsDone, row - pageStart);
        rowsDone = row - pageStart + 1;
    }

    private ColumnRows seek(int row) throws IOException {
        while (row >= pageEnd) {
            endPage();
        }
        return decoded();
    }

    private ColumnRows decoded() {
        if (decoded == null) {
            decoded = requireNonNull(source).decode(pages.get(pageIndex));
        }
        return decoded;
    }

    private void endPage() throws IOException {
        Page page = pages.get(pageIndex);
        if (rowsDone > 0 || !requireNonNull(source).isVerbatim() || !output.copy(page)) {
            output.add(decoded(), rowsDone, page.rows);
        }
        nextPage();
    }

    private void nextPage() {
        bytesAhead -= pages.get(pageIndex).length;
        decoded = null;
        rowsDone = 0;
        pageStart = pageEnd;
        if (++pageIndex < pages.size()) {
            pageEnd += pages.get(pageIndex).rows;
        }
    }
}
