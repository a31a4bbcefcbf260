package org.apache.hudi.dataframe.parquet;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.parquet.HadoopReadOptions;
import org.apache.parquet.ParquetReadOptions;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.ColumnReader;
import org.apache.parquet.column.impl.ColumnReadStoreImpl;
import org.apache.parquet.column.page.DictionaryPage;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.example.data.simple.convert.GroupRecordConverter;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.Util;
import org.apache.parquet.format.converter.ParquetMetadataConverter;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.internal.column.columnindex.ColumnIndex;
import org.apache.parquet.internal.column.columnindex.ColumnIndexBuilder;
import org.apache.parquet.internal.column.columnindex.OffsetIndex;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.PrimitiveType;

/** Reads a file with Parquet's own reader, and recomputes everything that the file says about its values. */
public final class FileAudit {
    private static final ParquetReadOptions OPTIONS = HadoopReadOptions.builder(TestFiles.HADOOP)
            .usePageChecksumVerification(true)
            .build();

    /** A value, or null, with its levels. */
    public record Entry(int repetition, int definition, Object value) {}

    private FileAudit() {}

    public static ParquetFileReader open(Path file) throws IOException {
        return ParquetFileReader.open(TestFiles.input(file), OPTIONS);
    }

    /** The entries of each column, after checking checksums, statistics, page indexes and dictionaries. */
    public static Map<String, List<Entry>> audit(Path file) throws IOException {
        return read(file, true);
    }

    public static Map<String, List<Entry>> entries(Path file) throws IOException {
        return read(file, false);
    }

    private static Map<String, List<Entry>> read(Path file, boolean audit) throws IOException {
        Map<String, List<Entry>> columns = new LinkedHashMap<>();
        byte[] bytes = Files.readAllBytes(file);
        try (ParquetFileReader reader = open(file)) {
            MessageType schema = reader.getFileMetaData().getSchema();
            for (BlockMetaData group : reader.getRowGroups()) {
                PageReadStore pages = reader.readNextRowGroup();
                ColumnReadStoreImpl store = new ColumnReadStoreImpl(
                        pages,
                        new GroupRecordConverter(schema).getRootConverter(),
                        schema,
                        reader.getFileMetaData().getCreatedBy());
                for (ColumnChunkMetaData chunk : group.getColumns()) {
                    ColumnDescriptor column =
                            schema.getColumnDescription(chunk.getPath().toArray());
                    List<Entry> entries = entries(store.getColumnReader(column), chunk.getValueCount());
                    columns.computeIfAbsent(chunk.getPath().toDotString(), unused -> new ArrayList<>())
                            .addAll(entries);
                    if (audit) {
                        assertThat(rowsIn(entries)).isEqualTo(group.getRowCount());
                        checkStatistics(chunk, entries);
                        checkPages(
                                reader,
                                chunk,
                                entries,
                                bytes,
                                pages.getPageReader(column).readDictionaryPage());
                    }
                }
            }
        }
        return columns;
    }

    private static List<Entry> entries(ColumnReader column, long count) {
        List<Entry> entries = new ArrayList<>();
        for (long i = 0; i < count; i++) {
            int definition = column.getCurrentDefinitionLevel();
            Object value = definition < column.getDescriptor().getMaxDefinitionLevel() ? null : value(column);
            entries.add(new Entry(column.getCurrentRepetitionLevel(), definition, value));
            column.consume();
        }
        return entries;
    }

    private static Object value(ColumnReader column) {
        return switch (column.getDescriptor().getPrimitiveType().getPrimitiveTypeName()) {
            case BOOLEAN -> column.getBoolean();
            case INT32 -> column.getInteger();
            case INT64 -> column.getLong();
            case FLOAT -> column.getFloat();
            case DOUBLE -> column.getDouble();
            default -> Binary.fromConstantByteArray(column.getBinary().getBytes());
        };
    }

    private static void checkStatistics(ColumnChunkMetaData chunk, List<Entry> entries) {
        PrimitiveType type = chunk.getPrimitiveType();
        Statistics<?> expected = new ParquetMetadataConverter()
                .fromParquetStatistics(
                        "parquet-mr version 1.13.1 (build 0)",
                        ParquetMetadataConverter.toParquetStatistics(
                                statistics(type, entries), RowGroups.LONGEST_BOUND),
                        type);
        Statistics<?> actual = chunk.getStatistics();
        assertThat(actual.getNumNulls()).as("nulls of %s", chunk.getPath()).isEqualTo(expected.getNumNulls());
        assertThat(actual.getMinBytes()).as("min of %s", chunk.getPath()).isEqualTo(expected.getMinBytes());
        assertThat(actual.getMaxBytes()).as("max of %s", chunk.getPath()).isEqualTo(expected.getMaxBytes());
    }

    private static void checkPages(
            ParquetFileReader reader,
            ColumnChunkMetaData chunk,
            List<Entry> entries,
            byte[] file,
            DictionaryPage dictionary)
            throws IOException {
        OffsetIndex offsets = reader.readOffsetIndex(chunk);
        ColumnIndexBuilder recomputed = ColumnIndexBuilder.getBuilder(chunk.getPrimitiveType(), 64);
        Set<Object> dictionaryValues = new HashSet<>();
        boolean plain = false;
        int entry = 0;
        long row = 0;
        for (int page = 0; page < offsets.getPageCount(); page++) {
            ByteArrayInputStream in =
                    new ByteArrayInputStream(file, (int) offsets.getOffset(page), offsets.getCompressedPageSize(page));
            PageHeader header = Util.readPageHeader(in);
            List<Entry> content =
                    entries.subList(entry, entry + header.getData_page_header().getNum_values());
            assertThat(header.isSetCrc()).isTrue();
            assertThat(header.getCompressed_page_size()).isEqualTo(in.available());
            assertThat(offsets.getFirstRowIndex(page)).isEqualTo(row);
            assertThat(content.get(0).repetition()).isZero();
            if (header.getData_page_header().getEncoding().name().equals("PLAIN")) {
                plain = true;
            } else {
                assertThat(plain)
                        .as("a dictionary page after a plain one in %s", chunk.getPath())
                        .isFalse();
                content.stream().map(Entry::value).filter(Objects::nonNull).forEach(dictionaryValues::add);
            }
            recomputed.add(statistics(chunk.getPrimitiveType(), content));
            entry += content.size();
            row += rowsIn(content);
        }
        assertThat(entry).isEqualTo(entries.size());
        assertThat(dictionary == null ? 0 : dictionary.getDictionarySize())
                .as("dictionary of %s", chunk.getPath())
                .isEqualTo(dictionaryValues.size());
        ColumnIndex actual = reader.readColumnIndex(chunk);
        if (recomputed.getMinMaxSize() <= recomputed.getPageCount() * ParquetMetadataConverter.MAX_STATS_SIZE) {
            assertThat(ParquetMetadataConverter.toParquetColumnIndex(chunk.getPrimitiveType(), actual))
                    .as("column index of %s", chunk.getPath())
                    .isEqualTo(ParquetMetadataConverter.toParquetColumnIndex(
                            chunk.getPrimitiveType(), recomputed.build()));
        }
    }

    private static long rowsIn(List<Entry> entries) {
        return entries.stream().filter(entry -> entry.repetition() == 0).count();
    }

    private static Statistics<?> statistics(PrimitiveType type, List<Entry> entries) {
        Statistics<?> statistics = Statistics.createStats(type);
        for (Entry entry : entries) {
            if (entry.value() == null) {
                statistics.incrementNumNulls();
                continue;
            }
            switch (type.getPrimitiveTypeName()) {
                case BOOLEAN -> statistics.updateStats((boolean) entry.value());
                case INT32 -> statistics.updateStats((int) entry.value());
                case INT64 -> statistics.updateStats((long) entry.value());
                case FLOAT -> statistics.updateStats((float) entry.value());
                case DOUBLE -> statistics.updateStats((double) entry.value());
                default -> statistics.updateStats((Binary) entry.value());
            }
        }
        return statistics;
    }
}
