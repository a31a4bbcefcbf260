package org.apache.hudi.dataframe.parquet;

import static org.apache.hudi.dataframe.parquet.DamagedFileException.check;
import static org.apache.parquet.bytes.BytesUtils.getWidthFromMaxInt;

import java.io.IOException;
import java.util.Arrays;
import org.apache.hudi.dataframe.parquet.gzip.GzipEffort;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.ParquetDecodingException;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;

/** Turns rows into compressed pages and back. All columns of a file share one, and with it its buffers. */
final class PageCodec implements AutoCloseable {
    private enum Kind {
        VALUES,
        IDS,
        DICTIONARY
    }

    private final CompressionCodecName codec;
    private final Compression compression;
    private final Bytes buffer = new Bytes();
    private int[] numbers = new int[0];

    PageCodec(FileSettings settings) {
        this.codec = settings.codec();
        this.compression = new Compression(settings);
    }

    Page encode(ColumnRows rows) throws IOException {
        LeafColumn column = rows.column;
        buffer.size = 0;
        if (column.maxRepetition > 0) {
            encodeLevels(rows.repetitions, rows.entries, column.maxRepetition, false);
        }
        if (column.maxDefinition > 0) {
            encodeLevels(rows.definitions, rows.entries, column.maxDefinition, rows.valueCount() == rows.entries);
        }
        Dictionary dictionary = rows.dictionary;
        if (dictionary != null) {
            encodeIds(rows, dictionary);
        } else if (column.physical == PrimitiveTypeName.BOOLEAN) {
            encodeBooleans(rows.plain);
        } else {
            buffer.add(rows.plain.bytes.array, 0, rows.plain.bytes.size);
        }
        Page page =
                compress(dictionary == null ? Kind.VALUES : Kind.IDS, column, buffer.array, buffer.size, rows.entries);
        page.rows = rows.rows;
        page.dictionary = dictionary;
        page.idLimit = dictionary == null ? 0 : dictionary.size();
        return page;
    }

    /** The page of the first {@code size} values of a dictionary. */
    Page encode(LeafColumn column, Dictionary dictionary, int size) throws IOException {
        Page stored = dictionary.storedPage;
        if (stored != null && stored.entries == size && stored.codec == codec) {
            return stored;
        }
        return compress(Kind.DICTIONARY, column, dictionary.values.bytes.array, dictionary.values.start(size), size);
    }

    /** The uncompressed size of the rows' dictionary ids. */
    int idsSize(ColumnRows rows, Dictionary dictionary) {
        buffer.size = 0;
        encodeIds(rows, dictionary);
        return buffer.size;
    }

    private Page compress(Kind kind, LeafColumn column, byte[] bytes, int length, int entries) throws IOException {
        byte[] compressed = compression.compress(
                kind + " of " + column.name(),
                column.width == 0 && kind != Kind.IDS ? GzipEffort.Content.TEXT : GzipEffort.Content.NUMBERS,
                bytes,
                length);
        return new Page(codec, compressed, 0, compressed.length, length, entries);
    }

    private void encodeLevels(byte[] levels, int count, int maxLevel, boolean allHighest) {
        int lengthAt = buffer.extend(Integer.BYTES);
        int bitWidth = getWidthFromMaxInt(maxLevel);
        if (allHighest) {
            RunLengths.encodeRun(maxLevel, count, bitWidth, buffer);
        } else {
            int[] widened = numbers(count);
            for (int i = 0; i < count; i++) {
                widened[i] = levels[i];
            }
            RunLengths.encode(widened, count, bitWidth, buffer);
        }
        Bytes.putInt(buffer.array, lengthAt, buffer.size - lengthAt - Integer.BYTES);
    }

    private void encodeIds(ColumnRows rows, Dictionary dictionary) {
        int bitWidth = getWidthFromMaxInt(Math.max(dictionary.size() - 1, 0));
        buffer.addByte(bitWidth);
        RunLengths.encode(rows.ids, rows.idCount, bitWidth, buffer);
    }

    private void encodeBooleans(Values values) {
        int at = buffer.extend((values.count + 7) / 8);
        byte[] packed = buffer.array;
        byte[] bytes = values.bytes.array;
        Arrays.fill(packed, at, buffer.size, (byte) 0);
        for (int i = 0; i < values.count; i++) {
            packed[at + (i >>> 3)] |= (byte) (bytes[i] << (i & 7));
        }
    }

    Dictionary decodeDictionary(Page page, LeafColumn column) {
        try {
            compression.decompress(page, buffer);
            Values values = new Values(column.width);
            values.load(buffer, 0, page.entries);
            return new Dictionary(values, page);
        } catch (IOException | ParquetDecodingException e) {
            throw new DamagedFileException(String.valueOf(page.origin), e);
        }
    }

    /** Replaces the content of {@code rows} and indexes them. */
    void decode(Page page, ColumnRows rows) {
        try {
            compression.decompress(page, buffer);
            decodeBuffer(page, rows);
        } catch (IOException | ParquetDecodingException e) {
            throw new DamagedFileException(String.valueOf(page.origin), e);
        }
        rows.index();
    }

    private void decodeBuffer(Page page, ColumnRows rows) {
        LeafColumn column = rows.column;
        int entries = page.entries;
        rows.clear();
        rows.reserveEntries(entries);
        rows.entries = entries;
        rows.rows = entries;
        rows.dictionary = page.dictionary;
        int at = 0;
        if (column.maxRepetition > 0) {
            at = decodeLevels(at, entries, column.maxRepetition);
            rows.rows = narrowLevels(rows.repetitions, entries, 0);
            check(rows.repetitions[0] == 0, "it starts inside a row");
        }
        check(rows.rows == page.rows, "its row count differs from the offset index");
        int valueCount = entries;
        if (column.maxDefinition > 0) {
            at = decodeLevels(at, entries, column.maxDefinition);
            valueCount = narrowLevels(rows.definitions, entries, column.maxDefinition);
        }
        if (page.dictionary != null) {
            rows.reserveIds(valueCount);
            rows.idCount = valueCount;
            if (valueCount > 0) {
                RunLengths.decode(
                        buffer, at + 1, buffer.size, buffer.array[at], page.idLimit - 1, rows.ids, valueCount);
            }
        } else if (column.physical == PrimitiveTypeName.BOOLEAN) {
            decodeBooleans(at, valueCount, rows.plain);
        } else {
            rows.plain.load(buffer, at, valueCount);
        }
    }

    /** Decodes into {@link #numbers} and returns the position after the levels. */
    private int decodeLevels(int lengthAt, int count, int maxLevel) {
        int from = lengthAt + Integer.BYTES;
        int length = Bytes.intAt(buffer.array, lengthAt);
        check(length >= 0 && length <= buffer.size - from, "its levels run past its end");
        RunLengths.decode(buffer, from, from + length, getWidthFromMaxInt(maxLevel), maxLevel, numbers(count), count);
        return from + length;
    }

    /** Moves {@link #numbers} into {@code levels} and returns how many of them are {@code counted}. */
    private int narrowLevels(byte[] levels, int count, int counted) {
        int[] decoded = numbers;
        int matches = 0;
        for (int i = 0; i < count; i++) {
            levels[i] = (byte) decoded[i];
            matches += ((decoded[i] ^ counted) - 1) >>> 31;
        }
        return matches;
    }

    private void decodeBooleans(int at, int count, Values values) {
        check((count + 7) / 8 <= buffer.size - at, "it is too short for its values");
        values.bytes.extend(count);
        values.count = count;
        byte[] packed = buffer.array;
        byte[] bytes = values.bytes.array;
        for (int i = 0; i < count; i++) {
            bytes[i] = (byte) ((packed[at + (i >>> 3)] >> (i & 7)) & 1);
        }
    }

    private int[] numbers(int count) {
        if (numbers.length < count) {
            numbers = new int[Bytes.grown(numbers.length, count)];
        }
        return numbers;
    }

    @Override
    public void close() {
        compression.close();
    }
}
