package org.apache.hudi.dataframe.parquet;

import java.io.IOException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Builds one column chunk from runs of rows and from pages that are taken as they are. As in Parquet's own writer, a
 * chunk starts with a dictionary and turns to plain pages for good when the dictionary does not pay on the first page
 * or outgrows a page.
 */
final class ChunkWriter {
    private final LeafColumn column;
    private final FileSettings settings;
    private final PageCodec codec;
    private final ChunkPages pages;
    private final SizeRatio dictionaryRatio = new SizeRatio();
    private SizeRatio pageRatio = new SizeRatio();

    /** The page being filled. Its dictionary is the chunk's, or null once pages are plain. */
    private ColumnRows open;

    private boolean dictionaryPays;
    private boolean dictionaryAdopted;

    /** The compressed size of a dictionary that has stopped growing; null until it is asked for. */
    private @Nullable Integer closedDictionaryBytes;

    ChunkWriter(LeafColumn column, FileSettings settings, PageCodec codec) {
        this.column = column;
        this.settings = settings;
        this.codec = codec;
        this.pages = new ChunkPages(column, codec);
        this.open = new ColumnRows(column);
        if (settings.dictionaries() && column.allowsDictionary()) {
            open.dictionary = new Dictionary(new Values(column.width), null);
        }
    }

    /**
     * Starts an empty chunk from a stored dictionary, so that pages and ids that refer to it stay valid.
     *
     * @param storedPages the length of the stored chunk; the dictionary of a single page has yet to prove its worth
     */
    void adopt(Dictionary stored, int storedPages) {
        if (open.dictionary != null) {
            open.dictionary = stored;
            dictionaryAdopted = true;
            dictionaryPays = storedPages > 1;
        }
    }

    long rows() {
        return pages.rows() + open.rows;
    }

    /** Adds rows of an indexed source. */
    void add(ColumnRows source, int fromRow, int toRow) throws IOException {
        int from = fromRow;
        while (from < toRow) {
            int count = Math.min(toRow - from, settings.pageRows() - open.rows);
            while (count > 1 && weightOf(source, from, from + count) > settings.pageBytes() - openWeight()) {
                count >>= 1;
            }
            addToOpenPage(source, from, from + count);
            from += count;
            if (open.rows >= settings.pageRows() || openWeight() >= settings.pageBytes()) {
                encodeOpenPage();
            }
        }
    }

    /** Takes a page still compressed, or returns false when its rows should be added instead. */
    boolean copy(Page page) throws IOException {
        if (page.codec != settings.codec() || fitsOpenPage(page)) {
            return false;
        }
        if (page.dictionary != null) {
            if (page.dictionary != open.dictionary) {
                return false;
            }
            endPage();
            if (page.dictionary != open.dictionary) {
                return false;
            }
            dictionaryPays = true;
        } else {
            if (!dictionaryPays) {
                endPage();
            }
            if (open.dictionary != null && dictionaryPays && !dictionaryAdopted) {
                return false;
            }
            endPage();
            turnPlain();
        }
        pages.add(page);
        return true;
    }

    /** Ends the chunk. If its dictionary holds values that no row has any more, or -0.0, it is encoded once more. */
    ChunkPages finish() throws IOException {
        endPage();
        boolean needsPlainPages = pages.hasNegativeZeroInDictionary();
        if (!needsPlainPages && (!dictionaryAdopted || !pages.hasDeadValues())) {
            return pages;
        }
        ChunkWriter fresh = new ChunkWriter(column, settings, codec);
        if (needsPlainPages) {
            fresh.turnPlain();
        }
        ColumnRows content = new ColumnRows(column);
        for (Page page : pages.list()) {
            if (!fresh.copy(page)) {
                codec.decode(page, content);
                fresh.add(content, 0, content.rows);
            }
        }
        return fresh.finish();
    }

    /** What the chunk holds in memory, counted as Parquet's writer counts it to end a row group. */
    long bufferedBytes() {
        return pages.bytes() + openWeight() + (open.dictionary == null ? 0 : open.dictionary.byteSize());
    }

    /** What the chunk would take in the file if it ended now. */
    long estimatedBytes() throws IOException {
        Dictionary dictionary = open.dictionary;
        if (dictionary == null) {
            return pages.bytes() + estimatedOpenBytes() + closedDictionaryBytes();
        }
        if (dictionaryRatio.isStaleAt(dictionary.byteSize())) {
            dictionaryRatio.measured(dictionary.byteSize(), codec.encode(column, dictionary, dictionary.size()).length);
        }
        long dictionaryBytes = dictionaryRatio.apply(dictionary.byteSize());
        // A dictionary of nearly all the values will give way to a plain page of its own size.
        boolean willTurnPlain = !dictionaryPays && dictionary.size() > 0.9 * open.idCount && open.idCount > 0;
        return pages.bytes() + dictionaryBytes + (willTurnPlain ? 0 : estimatedOpenBytes());
    }

    private long estimatedOpenBytes() throws IOException {
        long weight = openWeight();
        if (pageRatio.isStaleAt(weight)) {
            pageRatio.measured(weight, codec.encode(open).length);
        }
        return pageRatio.apply(weight);
    }

    private long closedDictionaryBytes() throws IOException {
        if (closedDictionaryBytes == null) {
            Dictionary used = pages.dictionarySize() == 0 ? null : pages.list().get(0).dictionary;
            closedDictionaryBytes = used == null ? 0 : codec.encode(column, used, pages.dictionarySize()).length;
        }
        return closedDictionaryBytes;
    }

    private void addToOpenPage(ColumnRows source, int fromRow, int toRow) throws IOException {
        open.addLevels(source, fromRow, toRow);
        int from = source.firstValue(fromRow);
        int to = source.firstValue(toRow);
        Dictionary dictionary = open.dictionary;
        if (dictionary == null) {
            addPlain(source, from, to);
            return;
        }
        open.reserveIds(to - from);
        if (source.dictionary == dictionary) {
            System.arraycopy(source.ids, from, open.ids, open.idCount, to - from);
            open.idCount += to - from;
            return;
        }
        int sizeBefore = dictionary.size();
        Values values = source.values();
        if (values.count == 1 && from < to) {
            Arrays.fill(open.ids, open.idCount, open.idCount + to - from, dictionary.idOf(values, 0));
            open.idCount += to - from;
        } else {
            for (int value = from; value < to; value++) {
                open.ids[open.idCount++] = dictionary.idOf(values, source.slot(value));
            }
        }
        if (dictionary.size() > sizeBefore && dictionary.byteSize() > settings.pageBytes()) {
            turnPlain();
        }
    }

    private void addPlain(ColumnRows source, int from, int to) {
        Dictionary dictionary = source.dictionary;
        if (dictionary == null) {
            open.plain.add(source.plain, from, to);
            return;
        }
        for (int value = from; value < to; value++) {
            open.plain.add(dictionary.values, source.ids[value], source.ids[value] + 1);
        }
    }

    private void turnPlain() throws IOException {
        if (open.dictionary != null) {
            ColumnRows pending = open;
            pending.index();
            open = new ColumnRows(column);
            pageRatio = new SizeRatio();
            add(pending, 0, pending.rows);
        }
    }

    private void endPage() throws IOException {
        while (open.rows > 0) {
            encodeOpenPage();
        }
    }

    /** Leaves rows open only when it finds that the dictionary does not pay. */
    private void encodeOpenPage() throws IOException {
        Dictionary dictionary = open.dictionary;
        if (dictionary != null && !dictionaryPays) {
            if ((long) codec.idsSize(open, dictionary) + dictionary.byteSize() >= open.plainSize(0, open.idCount)) {
                turnPlain();
                return;
            }
            dictionaryPays = true;
        }
        pageRatio.measured(openWeight(), pages.encode(open).length);
        open.clear();
    }

    private boolean fitsOpenPage(Page page) {
        return open.rows > 0
                && open.rows + page.rows <= settings.pageRows()
                && openWeight() + page.uncompressedLength <= settings.pageBytes();
    }

    /** A page's weight is its values as they are buffered, and a byte for eight entries' levels. */
    private long openWeight() {
        return open.plain.bytes.size + (long) open.idCount * Integer.BYTES + (open.entries >> 3);
    }

    private long weightOf(ColumnRows source, int fromRow, int toRow) {
        int from = source.firstValue(fromRow);
        int to = source.firstValue(toRow);
        long values = open.dictionary == null ? source.plainSize(from, to) : (long) (to - from) * Integer.BYTES;
        return values + ((source.firstEntry(toRow) - source.firstEntry(fromRow)) >> 3);
    }
}
