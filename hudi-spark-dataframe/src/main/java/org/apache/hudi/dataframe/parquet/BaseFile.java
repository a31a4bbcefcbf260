package org.apache.hudi.dataframe.parquet;

import static org.apache.hudi.dataframe.parquet.DamagedFileException.check;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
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
    private static final int RUN_BYTES = 32 << 20;
    private static final Set<String> KNOWN_ENCODINGS =
            Set.of("PLAIN", "PLAIN_DICTIONARY", "RLE_DICTIONARY", "RLE", "BIT_PACKED");

    private final String name;
    private final FileBytes bytes;
    private final ParquetMetadata footer;

    /** The position of each row group's first row, and then the row count. */
    private final long[] firstRows;

    /** All page indexes, fetched in one read because they are small and adjacent. */
    private @Nullable Span indexes;

    /** The runs of adjacent chunks read so far from the latest row group. */
    private final List<Span> runs = new ArrayList<>();

    private int latestGroup;

    private BaseFile(String name, FileBytes bytes, ParquetMetadata footer) {
        this.name = name;
        this.bytes = bytes;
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
            FileBytes bytes = new FileBytes(in, length);
            file = readFooter(name, bytes)
                    .filter(BaseFile::isMergeable)
                    .map(footer -> new BaseFile(name, bytes, footer));
            return file;
        } finally {
            if (file.isEmpty()) {
                in.close();
            }
        }
    }

    private static Optional<ParquetMetadata> readFooter(String name, FileBytes file) throws IOException {
        long length = file.length();
        try {
            check(length >= MAGIC_LENGTH + TRAILER_LENGTH, "it is too short for a Parquet file");
            byte[] trailer =
                    file.read(length - TRAILER_LENGTH, TRAILER_LENGTH).stream().readAllBytes();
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
            FileMetaData stored =
                    Util.readFileMetaData(file.read(length - TRAILER_LENGTH - footerLength, footerLength).stream());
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

    public ParquetMetadata footer() {
        return footer;
    }

    /** From here on a read takes one chunk, and not its neighbours too. */
    void expectFewColumns() {
        latestGroup = Integer.MAX_VALUE;
    }

    public MessageType schema() {
        return footer.getFileMetaData().getSchema();
    }

    public Map<String, String> metadata() {
        return footer.getFileMetaData().getKeyValueMetaData();
    }

    @Nullable
    String createdBy() {
        return footer.getFileMetaData().getCreatedBy();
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

    /** Of the data, without the footer. */
    public long compressedBytes() {
        return footer.getBlocks().stream()
                .mapToLong(BlockMetaData::getCompressedSize)
                .sum();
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

    /** A merge wants all of a row group's chunks, so neighbours come in one read. Only a probe looks back. */
    Span chunk(int group, int column) throws IOException {
        List<ColumnChunkMetaData> chunks = group(group).getColumns();
        long offset = chunks.get(column).getStartingPos();
        long size = chunks.get(column).getTotalSize();
        if (group < latestGroup || size < 0) {
            return read(offset, size);
        }
        if (group > latestGroup) {
            latestGroup = group;
            runs.clear();
        }
        Span run = runs.stream()
                .filter(held -> held.holds(offset, (int) size))
                .findFirst()
                .orElse(null);
        if (run == null) {
            run = readRun(chunks, column);
            runs.add(run);
        }
        return run.part(offset, (int) size);
    }

    /** Runs are counted from the first chunk, so none overlap, whatever the order in which columns are asked for. */
    private Span readRun(List<ColumnChunkMetaData> chunks, int column) throws IOException {
        long start = 0;
        long end = 0;
        for (int i = 0; i < chunks.size(); i++) {
            ColumnChunkMetaData chunk = chunks.get(i);
            if (chunk.getStartingPos() != end
                    || chunk.getTotalSize() < 0
                    || end - start + chunk.getTotalSize() > RUN_BYTES) {
                if (i > column) {
                    break;
                }
                start = chunk.getStartingPos();
            }
            end = chunk.getStartingPos() + chunk.getTotalSize();
        }
        return read(start, end - start);
    }

    private Span read(long offset, long size) throws IOException {
        if (offset < 0 || size < 0 || size > LARGEST_CHUNK || offset > bytes.length() - size) {
            throw new DamagedFileException(name, new IOException("its footer points outside the file"));
        }
        return bytes.read(offset, (int) size);
    }

    @Nullable
    InputStream index(@Nullable IndexReference reference) throws IOException {
        if (reference == null) {
            return null;
        }
        if (indexes == null) {
            List<IndexReference> all = footer.getBlocks().stream()
                    .flatMap(group -> group.getColumns().stream())
                    .flatMap(chunk -> Stream.of(chunk.getColumnIndexReference(), chunk.getOffsetIndexReference()))
                    .filter(Objects::nonNull)
                    .toList();
            long start = all.stream().mapToLong(IndexReference::getOffset).min().orElseThrow();
            long end = all.stream()
                    .mapToLong(index -> index.getOffset() + index.getLength())
                    .max()
                    .orElseThrow();
            indexes = read(start, end - start);
        }
        return indexes.part(reference.getOffset(), reference.getLength()).stream();
    }

    @Override
    public void close() throws IOException {
        bytes.close();
    }
}
