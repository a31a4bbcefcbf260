package org.apache.hudi.dataframe.parquet;

import static org.apache.hudi.dataframe.parquet.DamagedFileException.check;

import java.io.ByteArrayInputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.parquet.column.EncodingStats;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.Util;
import org.apache.parquet.format.converter.ParquetMetadataConverter;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.hadoop.metadata.ParquetMetadata;
import org.apache.parquet.internal.hadoop.metadata.IndexReference;
import org.apache.parquet.io.ParquetDecodingException;
import org.apache.parquet.io.SeekableInputStream;
import org.apache.parquet.schema.MessageType;
import org.jspecify.annotations.Nullable;

/** A Parquet file whose pages can be merged into a new one. */
public final class BaseFile implements Closeable {
    private static final int MAGIC_LENGTH = ParquetFileWriter.MAGIC.length;
    private static final int TRAILER_LENGTH = Integer.BYTES + MAGIC_LENGTH;
    private static final int LARGEST_CHUNK = Integer.MAX_VALUE - 64;
    private static final Set<String> KNOWN_ENCODINGS =
            Set.of("PLAIN", "PLAIN_DICTIONARY", "RLE_DICTIONARY", "RLE", "BIT_PACKED");

    private final String name;
    private final SeekableInputStream in;
    private final long length;
    private final ParquetMetadata footer;

    /** The position of each row group's first row, and then the row count. */
    private final long[] firstRows;

    /** All page indexes, fetched in one read because they are small and adjacent. */
    private byte @Nullable [] indexes;

    private long indexesOffset;

    private BaseFile(String name, SeekableInputStream in, long length, ParquetMetadata footer) {
        this.name = name;
        this.in = in;
        this.length = length;
        this.footer = footer;
        List<BlockMetaData> groups = footer.getBlocks();
        this.firstRows = new long[groups.size() + 1];
        for (int i = 0; i < groups.size(); i++) {
            firstRows[i + 1] = firstRows[i] + groups.get(i).getRowCount();
        }
    }

    /**
     * Reads the footer. The stream is closed with the result, or at once if there is none.
     *
     * @return empty if the file is encrypted, or has pages or encodings beyond version 1 of the format
     */
    public static Optional<BaseFile> open(String name, SeekableInputStream in, long length) throws IOException {
        Optional<BaseFile> file = Optional.empty();
        try {
            file = readFooter(name, in, length)
                    .filter(BaseFile::isMergeable)
                    .map(footer -> new BaseFile(name, in, length, footer));
            return file;
        } finally {
            if (file.isEmpty()) {
                in.close();
            }
        }
    }

    private static Optional<ParquetMetadata> readFooter(String name, SeekableInputStream in, long length)
            throws IOException {
        try {
            check(length >= MAGIC_LENGTH + TRAILER_LENGTH, "it is too short for a Parquet file");
            byte[] trailer = read(in, length - TRAILER_LENGTH, TRAILER_LENGTH);
            byte[] magic = Arrays.copyOfRange(trailer, Integer.BYTES, TRAILER_LENGTH);
            if (Arrays.equals(magic, ParquetFileWriter.EFMAGIC)) {
                return Optional.empty();
            }
            int footerLength = Bytes.intAt(trailer, 0);
            check(
                    Arrays.equals(magic, ParquetFileWriter.MAGIC)
                            && footerLength > 0
                            && footerLength <= length - TRAILER_LENGTH - MAGIC_LENGTH,
                    "it does not end in a Parquet footer");
            FileMetaData stored = Util.readFileMetaData(
                    new ByteArrayInputStream(read(in, length - TRAILER_LENGTH - footerLength, footerLength)));
            return stored.isSetEncryption_algorithm()
                    ? Optional.empty()
                    : Optional.of(new ParquetMetadataConverter().fromParquetMetadata(stored));
        } catch (ParquetDecodingException e) {
            throw new DamagedFileException(name, e);
        }
    }

    private static boolean isMergeable(ParquetMetadata footer) {
        MessageType schema = footer.getFileMetaData().getSchema();
        return footer.getBlocks().stream()
                .allMatch(group -> group.getRowCount() > 0
                        && group.getRowCount() <= Integer.MAX_VALUE
                        && group.getColumns().stream().allMatch(chunk -> isMergeable(chunk, schema)));
    }

    private static boolean isMergeable(ColumnChunkMetaData chunk, MessageType schema) {
        EncodingStats pages = chunk.getEncodingStats();
        // Only an offset index promises that no row of a repeated column spans two pages.
        return pages != null
                && !pages.usesV2Pages()
                && chunk.getTotalSize() <= LARGEST_CHUNK
                && chunk.getEncodings().stream().allMatch(encoding -> KNOWN_ENCODINGS.contains(encoding.name()))
                && (chunk.getOffsetIndexReference() != null
                        || schema.getMaxRepetitionLevel(chunk.getPath().toArray()) == 0);
    }

    public MessageType schema() {
        return footer.getFileMetaData().getSchema();
    }

    public Map<String, String> metadata() {
        return footer.getFileMetaData().getKeyValueMetaData();
    }

    public long rows() {
        return firstRows[groupCount()];
    }

    public long largestGroupBytes() {
        return footer.getBlocks().stream()
                .mapToLong(BlockMetaData::getCompressedSize)
                .max()
                .orElse(0);
    }

    String name() {
        return name;
    }

    int groupCount() {
        return firstRows.length - 1;
    }

    BlockMetaData group(int group) {
        return footer.getBlocks().get(group);
    }

    long firstRow(int group) {
        return firstRows[group];
    }

    int groupOf(long position) {
        int found = Arrays.binarySearch(firstRows, position);
        return found >= 0 ? found : -found - 2;
    }

    byte[] read(long offset, long size) throws IOException {
        if (offset < 0 || size < 0 || size > LARGEST_CHUNK || offset > length - size) {
            throw new DamagedFileException(name, new IOException("its footer points outside the file"));
        }
        return read(in, offset, (int) size);
    }

    InputStream index(IndexReference reference) throws IOException {
        if (indexes == null) {
            List<IndexReference> all = footer.getBlocks().stream()
                    .flatMap(group -> group.getColumns().stream())
                    .flatMap(chunk -> Stream.concat(
                            Stream.ofNullable(chunk.getColumnIndexReference()),
                            Stream.ofNullable(chunk.getOffsetIndexReference())))
                    .toList();
            indexesOffset =
                    all.stream().mapToLong(IndexReference::getOffset).min().orElseThrow();
            long end = all.stream()
                    .mapToLong(index -> index.getOffset() + index.getLength())
                    .max()
                    .orElseThrow();
            indexes = read(indexesOffset, end - indexesOffset);
        }
        return new ByteArrayInputStream(indexes, (int) (reference.getOffset() - indexesOffset), reference.getLength());
    }

    private static byte[] read(SeekableInputStream in, long offset, int size) throws IOException {
        byte[] bytes = new byte[size];
        in.seek(offset);
        in.readFully(bytes);
        return bytes;
    }

    @Override
    public void close() throws IOException {
        in.close();
    }
}
