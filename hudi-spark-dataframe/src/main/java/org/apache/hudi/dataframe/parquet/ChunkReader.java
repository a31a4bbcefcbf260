package org.apache.hudi.dataframe.parquet;

import static org.apache.hudi.dataframe.parquet.DamagedFileException.check;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.CRC32;
import org.apache.hudi.dataframe.parquet.SchemaMatch.Origin;
import org.apache.parquet.column.statistics.BinaryStatistics;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.format.ColumnIndex;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.InvalidParquetMetadataException;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageLocation;
import org.apache.parquet.format.Util;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.io.ParquetDecodingException;
import org.apache.parquet.schema.PrimitiveType;
import org.jspecify.annotations.Nullable;

/**
 * Splits a stored column chunk into pages and verifies them. A checksum covers only a page's content, so the headers
 * are checked against the totals in the footer; a page without a checksum is decoded.
 */
final class ChunkReader {
    private final ColumnChunkMetaData chunk;
    private final LeafColumn column;
    private final PageCodec codec;
    private final String place;
    private final long rows;
    private final List<Page> pages = new ArrayList<>();
    private final List<Page> withoutChecksum = new ArrayList<>();
    private @Nullable Dictionary dictionary;

    private ChunkReader(BaseFile file, int group, int columnIndex, LeafColumn column, PageCodec codec) {
        this.chunk = file.group(group).getColumns().get(columnIndex);
        this.column = column;
        this.codec = codec;
        this.place = "column " + column.name() + " in row group " + group + " of " + file.name();
        this.rows = file.group(group).getRowCount();
    }

    /**
     * The data pages of a chunk, each with its dictionary and row count.
     *
     * @param copiedAs the type under which pages may be copied, for which they get the column index's statistics
     */
    static List<Page> read(BaseFile file, int group, Origin origin, @Nullable PrimitiveType copiedAs, PageCodec codec)
            throws IOException {
        return new ChunkReader(file, group, origin.columnIndex(), origin.column(), codec)
                .read(file, file.chunk(group, origin.columnIndex()), copiedAs);
    }

    private List<Page> read(BaseFile file, Span bytes, @Nullable PrimitiveType copiedAs) throws IOException {
        InputStream offsetIndex = file.index(chunk.getOffsetIndexReference());
        InputStream columnIndex = file.index(chunk.getColumnIndexReference());
        Page dictionaryPage;
        try {
            dictionaryPage = split(bytes);
            countRows(offsetIndex);
            if (columnIndex != null && copiedAs != null && !ChunkBounds.mayIgnoreNaN(copiedAs, file.createdBy())) {
                takeStatistics(Util.readColumnIndex(columnIndex), copiedAs);
            }
        } catch (IOException | ParquetDecodingException | InvalidParquetMetadataException e) {
            throw new DamagedFileException(place, e);
        }
        if (dictionaryPage != null) {
            dictionary = codec.decodeDictionary(dictionaryPage, column);
            pages.stream().filter(page -> page.idLimit > 0).forEach(page -> page.dictionary = dictionary);
        }
        ColumnRows content = new ColumnRows(column);
        withoutChecksum.forEach(page -> codec.decode(page, content));
        return pages;
    }

    /** Fills {@link #pages} and returns the dictionary page. */
    private @Nullable Page split(Span bytes) throws IOException {
        ByteArrayInputStream in = bytes.stream();
        Page dictionaryPage = null;
        long uncompressedSize = 0;
        while (in.available() > 0) {
            int headerStart = bytes.end() - in.available();
            PageHeader header = Util.readPageHeader(in);
            Page page = verifiedPage(header, bytes, bytes.end() - in.available());
            check(in.skip(page.length) == page.length, "a page runs past the end of the chunk");
            uncompressedSize += (long) page.offset - headerStart + page.uncompressedLength;
            if (header.isSetDictionary_page_header()) {
                check(headerStart == bytes.start(), "its dictionary is not its first page");
                dictionaryPage = page;
            } else {
                addDataPage(header, page, dictionaryPage);
            }
        }
        check(uncompressedSize == chunk.getTotalUncompressedSize(), "its page sizes differ from the footer");
        check(
                pages.stream().mapToLong(page -> page.entries).sum() == chunk.getValueCount(),
                "its value count differs from the footer");
        check(
                pages.stream().filter(page -> page.idLimit == 0).count()
                        == chunk.getEncodingStats().getNumDataPagesEncodedAs(org.apache.parquet.column.Encoding.PLAIN),
                "its encodings differ from the footer");
        return dictionaryPage;
    }

    private Page verifiedPage(PageHeader header, Span bytes, int offset) {
        int length = header.getCompressed_page_size();
        check(
                length >= 0 && length <= bytes.end() - offset && header.getUncompressed_page_size() >= 0,
                "a page runs past the end of the chunk");
        check(header.isSetDictionary_page_header() != header.isSetData_page_header(), "a page is of no known kind");
        if (header.isSetCrc()) {
            CRC32 crc = new CRC32();
            crc.update(bytes.array(), offset, length);
            check((int) crc.getValue() == header.getCrc(), "a page fails its CRC check");
        }
        int entries = header.isSetData_page_header()
                ? header.getData_page_header().getNum_values()
                : header.getDictionary_page_header().getNum_values();
        Page page =
                new Page(chunk.getCodec(), bytes.array(), offset, length, header.getUncompressed_page_size(), entries);
        page.origin = place;
        return page;
    }

    private void addDataPage(PageHeader header, Page page, @Nullable Page dictionaryPage) {
        DataPageHeader data = header.getData_page_header();
        check(page.entries > 0, "a page is empty");
        check(
                (column.maxRepetition == 0 || data.getRepetition_level_encoding() == Encoding.RLE)
                        && (column.maxDefinition == 0 || data.getDefinition_level_encoding() == Encoding.RLE),
                "a page's levels are not run-length encoded");
        if (data.getEncoding() != Encoding.PLAIN) {
            check(
                    data.getEncoding() == Encoding.PLAIN_DICTIONARY || data.getEncoding() == Encoding.RLE_DICTIONARY,
                    "its encodings differ from the footer");
            page.idLimit = dictionaryPage == null ? 0 : dictionaryPage.entries;
            check(page.idLimit > 0, "a page refers to a missing dictionary");
        }
        pages.add(page);
        if (!header.isSetCrc()) {
            withoutChecksum.add(page);
        }
    }

    private void countRows(@Nullable InputStream offsetIndex) throws IOException {
        if (column.maxRepetition == 0 || offsetIndex == null) {
            pages.forEach(page -> page.rows = page.entries);
        } else {
            List<PageLocation> locations = Util.readOffsetIndex(offsetIndex).getPage_locations();
            check(locations.size() == pages.size(), "its page count differs from the offset index");
            for (int i = 0; i < pages.size(); i++) {
                long end = i + 1 < pages.size() ? locations.get(i + 1).getFirst_row_index() : rows;
                long count = end - locations.get(i).getFirst_row_index();
                check(count > 0 && count <= pages.get(i).entries, "its row counts differ from the offset index");
                pages.get(i).rows = (int) count;
            }
        }
        check(pages.stream().mapToLong(page -> page.rows).sum() == rows, "its row count differs from the footer");
    }

    private void takeStatistics(ColumnIndex index, PrimitiveType type) {
        if (!index.isSetNull_counts()) {
            return;
        }
        int count = pages.size();
        check(
                index.getNull_pagesSize() == count
                        && index.getNull_countsSize() == count
                        && index.getMin_valuesSize() == count
                        && index.getMax_valuesSize() == count,
                "its page count differs from the column index");
        for (int i = 0; i < count; i++) {
            Page page = pages.get(i);
            long nulls = index.getNull_counts().get(i);
            check(index.getNull_pages().get(i) == (nulls == page.entries), "its nulls differ from the column index");
            Statistics.Builder statistics =
                    Statistics.getBuilderForReading(type).withNumNulls(nulls);
            if (nulls < page.entries) {
                statistics.withMin(ChunkBounds.bytesOf(index.getMin_values().get(i)));
                statistics.withMax(ChunkBounds.bytesOf(index.getMax_values().get(i)));
            }
            Statistics<?> built = statistics.build();
            // Bounds that Parquet refuses, as it does NaN, are computed from the page instead.
            if (nulls == page.entries || built.hasNonNullValue()) {
                page.statistics = built;
                page.looseBounds = built instanceof BinaryStatistics && built.hasNonNullValue();
            }
        }
        if (!agreeWithFooter(type)) {
            pages.forEach(page -> {
                page.statistics = null;
                page.looseBounds = false;
            });
        }
    }

    /** A column index has no checksum, and wrong bounds in the new footer would make filters skip rows. */
    private boolean agreeWithFooter(PrimitiveType type) {
        Statistics<?> footer = chunk.getStatistics();
        if (footer == null || !footer.isNumNullsSet() || pages.stream().anyMatch(page -> page.statistics == null)) {
            return false;
        }
        Statistics<?> indexed = Statistics.createStats(type);
        pages.forEach(page -> indexed.mergeStatistics(page.statistics));
        if (indexed.getNumNulls() != footer.getNumNulls() || indexed.hasNonNullValue() != footer.hasNonNullValue()) {
            return false;
        }
        if (!indexed.hasNonNullValue()) {
            return true;
        }
        Statistics<?> both = indexed.copy();
        both.mergeStatistics(Statistics.getBuilderForReading(type)
                .withMin(footer.getMinBytes())
                .withMax(footer.getMaxBytes())
                .withNumNulls(0)
                .build());
        return both.equals(indexed);
    }
}
