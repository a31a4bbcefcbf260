package org.apache.hudi.dataframe.parquet;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.page.DictionaryPage;
import org.apache.parquet.column.statistics.BinaryStatistics;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.api.Binary;
import org.jspecify.annotations.Nullable;

/** The finished pages of an output column chunk, with their statistics and the part of the dictionary they use. */
final class ChunkPages {
    /** A page's header and its lines in the two indexes, roughly. */
    private static final int PAGE_OVERHEAD = 64;

    private final LeafColumn column;
    private final PageCodec codec;
    private final List<Page> pages = new ArrayList<>();
    private long bytes;
    private long rows;

    private @Nullable Dictionary dictionary;
    private int dictionarySize;

    /** For each id, the number of the last survey that met it, or 0. */
    private int[] lastSurvey = new int[0];

    private int surveys;
    private int idsMet;

    ChunkPages(LeafColumn column, PageCodec codec) {
        this.column = column;
        this.codec = codec;
    }

    List<Page> list() {
        return pages;
    }

    long bytes() {
        return bytes;
    }

    long rows() {
        return rows;
    }

    int dictionarySize() {
        return dictionarySize;
    }

    Page encode(ColumnRows content) throws IOException {
        Page page = codec.encode(content);
        survey(page, content);
        add(page);
        return page;
    }

    void add(Page page) {
        pages.add(page);
        bytes += page.length + PAGE_OVERHEAD;
        rows += page.rows;
        if (page.dictionary != null) {
            dictionary = page.dictionary;
            dictionarySize = Math.max(dictionarySize, page.idLimit);
        }
    }

    /** Whether the dictionary holds a value that no row has. Decodes copied pages until that is ruled out. */
    boolean hasDeadValues() {
        ColumnRows content = new ColumnRows(column);
        for (Page page : pages) {
            if (idsMet < dictionarySize && page.dictionary != null && page.origin != null) {
                decodeAndSurvey(page, content);
            }
        }
        return idsMet < dictionarySize;
    }

    /** Parquet's reader looks for a filter's 0.0 in the dictionary bit by bit, and would skip the rows with -0.0. */
    boolean hasNegativeZeroInDictionary() {
        if (dictionary == null || !ChunkBounds.isFloating(column.type)) {
            return false;
        }
        byte[] values = dictionary.values.bytes.array;
        return IntStream.range(0, dictionarySize)
                .anyMatch(id -> column.width == Float.BYTES
                        ? Bytes.intAt(values, id * Float.BYTES) == Float.floatToRawIntBits(-0.0f)
                        : Bytes.longAt(values, id * Double.BYTES) == Double.doubleToRawLongBits(-0.0));
    }

    @SuppressWarnings("deprecation") // The encodings that version 1 files name.
    void writeTo(ParquetFileWriter file, CompressionCodecName codecName) throws IOException {
        completeStatistics();
        file.startColumn(
                column.descriptor,
                pages.stream().mapToLong(page -> page.entries).sum(),
                codecName);
        if (dictionary != null) {
            Page page = codec.encode(column, dictionary, dictionarySize);
            file.writeDictionaryPage(new DictionaryPage(
                    page.content(), page.uncompressedLength, page.entries, Encoding.PLAIN_DICTIONARY));
        }
        for (Page page : pages) {
            file.writeDataPage(
                    page.entries,
                    page.uncompressedLength,
                    page.content(),
                    requireNonNull(page.statistics),
                    page.rows,
                    column.maxRepetition > 0 ? Encoding.RLE : Encoding.BIT_PACKED,
                    column.maxDefinition > 0 ? Encoding.RLE : Encoding.BIT_PACKED,
                    page.dictionary == null ? Encoding.PLAIN : Encoding.PLAIN_DICTIONARY);
        }
        file.endColumn();
    }

    /** Gives every page statistics, and exact ones to the pages that decide the bounds of the chunk. */
    private void completeStatistics() {
        ColumnRows content = new ColumnRows(column);
        for (Page page : pages) {
            if (page.statistics == null) {
                decodeAndSurvey(page, content);
            }
        }
        if (pages.stream().anyMatch(page -> page.looseBounds)) {
            Comparator<Binary> order = column.type.comparator();
            tightenFirst(Comparator.comparing(page -> bounds(page).genericGetMin(), order), content);
            tightenFirst(Comparator.comparing(page -> bounds(page).genericGetMax(), order.reversed()), content);
        }
    }

    private void tightenFirst(Comparator<Page> order, ColumnRows content) {
        while (true) {
            Page first = pages.stream()
                    .filter(page -> bounds(page).hasNonNullValue())
                    .min(order.thenComparing(page -> page.looseBounds))
                    .orElse(null);
            if (first == null || !first.looseBounds) {
                return;
            }
            decodeAndSurvey(first, content);
        }
    }

    private static BinaryStatistics bounds(Page page) {
        return (BinaryStatistics) requireNonNull(page.statistics);
    }

    private void decodeAndSurvey(Page page, ColumnRows content) {
        codec.decode(page, content);
        survey(page, content);
    }

    private void survey(Page page, ColumnRows content) {
        Values values = content.dictionary == null ? content.plain : distinctValues(content, content.dictionary);
        page.statistics = Bounds.of(column, values, content.entries - content.valueCount());
        page.looseBounds = false;
    }

    private Values distinctValues(ColumnRows content, Dictionary source) {
        if (lastSurvey.length < source.size()) {
            lastSurvey = Arrays.copyOf(lastSurvey, Bytes.grown(lastSurvey.length, source.size()));
        }
        int survey = ++surveys;
        Values distinct = new Values(column.width);
        int[] ids = content.ids;
        for (int i = 0; i < content.idCount; i++) {
            int id = ids[i];
            if (lastSurvey[id] != survey) {
                idsMet += lastSurvey[id] == 0 ? 1 : 0;
                lastSurvey[id] = survey;
                distinct.add(source.values, id, id + 1);
            }
        }
        return distinct;
    }
}
