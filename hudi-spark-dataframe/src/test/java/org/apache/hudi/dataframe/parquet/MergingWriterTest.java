package org.apache.hudi.dataframe.parquet;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.apache.parquet.hadoop.metadata.CompressionCodecName.GZIP;
import static org.apache.parquet.hadoop.metadata.CompressionCodecName.SNAPPY;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hudi.dataframe.reasons.Refusal;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.DelegatingSeekableInputStream;
import org.apache.parquet.io.SeekableInputStream;
import org.apache.parquet.schema.MessageTypeParser;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class MergingWriterTest {
    private static final StructType TYPE = StructType.fromDDL("id long not null, city string, note string");
    private static final FileSettings SETTINGS = TestFiles.settings(SNAPPY, 1 << 27, 1 << 20, 100);

    @TempDir
    Path directory;

    @Test
    void copiesEveryPageWhoseValuesStay() throws IOException {
        List<Map<String, Object>> rows = base(1000, SETTINGS);

        try (MergingWriter writer = merge(TYPE, SETTINGS)) {
            for (int position = 0; position < rows.size(); position += 10) {
                if (position == 250) {
                    rows.get(position).put("city", "Lima");
                }
                writer.update(position, TestFiles.row(TYPE, rows.get(position)));
            }
            writer.finish(Map.of());

            assertThat(writer.pagesEncoded()).isEqualTo(1);
            assertThat(writer.pagesCopied()).isEqualTo(29);
        }
        assertHolds(TYPE, rows);
    }

    @Test
    void convertsAPromotedColumnAndCopiesTheOthers() throws IOException {
        StructType promoted = StructType.fromDDL("id string not null, city string, note string");
        List<Map<String, Object>> rows = base(1000, SETTINGS);

        try (MergingWriter writer = merge(promoted, SETTINGS)) {
            writer.finish(Map.of());

            assertThat(writer.pagesEncoded()).isEqualTo(10);
            assertThat(writer.pagesCopied()).isEqualTo(20);
        }
        rows.forEach(row -> row.put("id", row.get("id").toString()));
        assertHolds(promoted, rows);
    }

    @Test
    void joinsFilesByCopyingAllButThePagesOfASecondDictionary() throws IOException {
        List<Map<String, Object>> rows = base(1000, SETTINGS);

        try (MergingWriter writer = merge(TYPE, SETTINGS)) {
            BaseFile again = TestFiles.open(base());
            writer.join(again, TestFiles.match(again, TYPE, false), Map.of());
            writer.endJoin();
            writer.finish(Map.of());

            assertThat(writer.pagesEncoded()).isEqualTo(10);
            assertThat(writer.pagesCopied()).isEqualTo(50);
        }
        assertHolds(TYPE, Stream.concat(rows.stream(), rows.stream()).toList());
    }

    @ParameterizedTest
    @ValueSource(strings = {"id long not null, city string, note string", "note string, city string, id long not null"})
    void readsEachRowGroupOnceInAnyColumnOrder(String columns) throws IOException {
        StructType type = StructType.fromDDL(columns);
        FileSettings settings = TestFiles.settings(SNAPPY, 1 << 20, 1 << 16, 1000);
        Random random = new Random(4);
        List<Map<String, Object>> rows = rows(6000);
        rows.forEach(row -> row.put("note", noise(random, 1000)));
        TestFiles.writeWithAvro(base(), TYPE, false, settings, true, rows);
        List<Long> reads = new ArrayList<>();
        FileChannel channel = FileChannel.open(base());
        SeekableInputStream in = new DelegatingSeekableInputStream(Channels.newInputStream(channel)) {
            @Override
            public long getPos() throws IOException {
                return channel.position();
            }

            @Override
            public void seek(long position) throws IOException {
                reads.add(position);
                channel.position(position);
            }
        };
        BaseFile stored = BaseFile.open("base", in, Files.size(base())).orElseThrow();
        SchemaMatch match =
                SchemaMatch.of(stored.schema(), TestFiles.schema(type, false)).orElseThrow();

        try (MergingWriter writer =
                MergingWriter.merge(stored, match, Map.of(), type, settings, Files.newOutputStream(merged()))) {
            writer.delete(0);
            writer.finish(Map.of());
        }

        assertThat(reads)
                .doesNotHaveDuplicates()
                .hasSizeBetween(3, groups(base()).size());
        assertHolds(type, rows.subList(1, rows.size()));
    }

    @Test
    void recompressesPagesOfAnotherCodec() throws IOException {
        List<Map<String, Object>> rows = base(300, SETTINGS);

        try (MergingWriter writer = merge(TYPE, TestFiles.settings(GZIP, 1 << 27, 1 << 20, 100))) {
            writer.finish(Map.of());
        }

        assertThat(groups(merged()).get(0).getColumns())
                .extracting(ColumnChunkMetaData::getCodec)
                .containsOnly(GZIP);
        assertHolds(TYPE, rows);
    }

    @Test
    void aDeletedValueDoesNotLingerInTheDictionary() throws IOException {
        FileSettings uncompressed = TestFiles.settings(CompressionCodecName.UNCOMPRESSED, 1 << 27, 1 << 20, 100);
        List<Map<String, Object>> rows = rows(500);
        rows.get(321).put("city", "Atlantis");
        TestFiles.writeByPages(base(), TYPE, false, uncompressed, rows);

        try (MergingWriter writer = merge(TYPE, uncompressed)) {
            writer.delete(321);
            writer.finish(Map.of());
        }

        assertThat(Files.readString(base(), ISO_8859_1)).contains("Atlantis");
        assertThat(Files.readString(merged(), ISO_8859_1)).doesNotContain("Atlantis");
    }

    @Test
    void splitsARowGroupThatUpdatesSwell() throws IOException {
        FileSettings settings = TestFiles.settings(SNAPPY, 100_000, 10_000, 20_000);
        List<Map<String, Object>> rows = base(200, settings);
        Random random = new Random(1);

        try (MergingWriter writer = merge(TYPE, settings)) {
            for (int position = 0; position < 190; position++) {
                rows.get(position).put("note", noise(random, 12_000));
                writer.update(position, TestFiles.row(TYPE, rows.get(position)));
            }
            writer.finish(Map.of());
        }

        assertThat(groups(merged())).hasSizeGreaterThan(10).allMatch(group -> group.getCompressedSize() < 150_000);
        assertHolds(TYPE, rows);
    }

    @ParameterizedTest
    @CsvSource({"60000, 0.03", "100000000, 0.03", "100000000, 0"})
    void fiftyMergesLeaveNoLargerAFileThanWritingItAnew(long rowGroupBytes, double deletes) throws IOException {
        FileSettings settings = TestFiles.settings(SNAPPY, rowGroupBytes, 16_000, 1000);
        List<Map<String, Object>> rows = base(4000, settings);
        Random random = new Random(2);
        for (int round = 0; round < 50; round++) {
            List<Map<String, Object>> next = new ArrayList<>();
            try (MergingWriter writer = merge(TYPE, settings)) {
                for (int position = 0; position < rows.size(); position++) {
                    Map<String, Object> row = rows.get(position);
                    if (random.nextDouble() < deletes) {
                        writer.delete(position);
                        continue;
                    }
                    if (random.nextInt(12) == 0) {
                        row.putAll(
                                Map.of("city", "city " + round + "-" + random.nextInt(9), "note", noise(random, 20)));
                        writer.update(position, TestFiles.row(TYPE, row));
                    }
                    next.add(row);
                }
                for (int i = 0; i < 100; i++) {
                    next.add(row(10_000 + 100 * round + i, random));
                    writer.append(TestFiles.row(TYPE, next.get(next.size() - 1)));
                }
                writer.finish(Map.of());
            }
            rows = next;
            Files.copy(merged(), base(), StandardCopyOption.REPLACE_EXISTING);
        }
        Path anew = directory.resolve("anew");
        TestFiles.writeWithAvro(anew, TYPE, false, settings, true, rows);

        assertHolds(TYPE, rows);
        assertThat((double) Files.size(merged())).isLessThan(1.05 * (double) Files.size(anew));
        assertThat(groups(merged()).size()).isLessThanOrEqualTo(2 * groups(anew).size());
    }

    @Test
    void longValuesHaveTheBoundsThatParquetWouldGiveThem() throws IOException {
        StructType type = StructType.fromDDL("text string, bytes binary");
        byte[] highest = new byte[20_000];
        Arrays.fill(highest, (byte) 0xFF);
        List<Map<String, Object>> rows =
                List.of(Map.of("text", "a"), Map.of("text", "€".repeat(9000), "bytes", highest));

        TestFiles.writeByPages(merged(), type, false, TestFiles.settings(SNAPPY, 1 << 27, 1 << 20, 1), rows);

        assertHolds(type, rows);
    }

    @Test
    void tellsAListOfOneFieldStructsFromAThreeLevelList() throws IOException {
        StructType type = StructType.fromDDL("items array<struct<c:int>>");
        StructType wider = StructType.fromDDL("items array<struct<c:int,d:string>>");
        List<Map<String, Object>> rows = new ArrayList<>(List.of(
                Map.of("items", List.of(Map.of("c", 1), Map.of())), Map.of(), Map.of("items", List.of())));
        TestFiles.writeWithAvro(base(), type, false, SETTINGS, true, rows);
        rows.add(Map.of("items", List.of(Map.of("c", 2, "d", "x"))));

        try (MergingWriter writer = merge(wider, SETTINGS)) {
            writer.append(TestFiles.row(wider, rows.get(3)));
            writer.finish(Map.of());
        }

        assertHolds(wider, rows);
    }

    @Test
    void aNullThatTheSchemaCannotHoldNamesItsColumn() throws IOException {
        StructType nested = StructType.fromDDL("trip struct<stops:array<string>>");
        List<Map<String, Object>> nullStop = List.of(Map.of("trip", Map.of("stops", Arrays.asList("a", null))));

        assertThatThrownBy(() -> TestFiles.writeByPages(base(), nested, false, SETTINGS, nullStop))
                .hasMessageContainingAll(
                        Refusal.NULL_ELEMENT.tag(), "trip.stops", "parquet.avro.write-old-list-structure=false");
        assertThatThrownBy(() -> TestFiles.writeByPages(base(), TYPE, false, SETTINGS, List.of(Map.of())))
                .hasMessageContainingAll(Refusal.NULL_VALUE.tag(), "column id");
    }

    @Test
    void aStoredNullInAColumnThatBecameRequiredFails() throws IOException {
        TestFiles.writeByPages(base(), TYPE, false, SETTINGS, List.of(Map.of("id", 1L)));

        try (MergingWriter writer =
                merge(StructType.fromDDL("id long not null, city string not null, note string"), SETTINGS)) {
            assertThatThrownBy(() -> writer.finish(Map.of()))
                    .hasMessageContainingAll(Refusal.NULL_VALUE.tag(), "column city");
        }
    }

    @ParameterizedTest
    @CsvSource({"5, 5", "5, 4", "5, 10", "5, -1"})
    void positionsMustAscendWithinTheFile(long first, long second) throws IOException {
        base(10, SETTINGS);

        try (MergingWriter writer = merge(TYPE, SETTINGS)) {
            writer.delete(first);
            assertThatThrownBy(() -> writer.delete(second)).hasMessageContaining("Cannot change row " + second);
            assertThatThrownBy(() -> writer.finish(Map.of())).isInstanceOf(IllegalStateException.class);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        optional int32 a;                                | optional int64 a;
        optional int64 a (TIMESTAMP(MILLIS,true));       | optional int64 a (TIMESTAMP(MICROS,true));
        optional int96 a;                                | optional int64 a (TIMESTAMP(MICROS,true));
        optional int32 a (DECIMAL(7,2));                 | optional fixed_len_byte_array(4) a (DECIMAL(7,2));
        optional fixed_len_byte_array(4) a (DECIMAL(7,2)); | optional fixed_len_byte_array(4) a (DECIMAL(7,3));
        optional int32 a;                                | optional int32 a; required int32 b;
        optional int32 a;                                | optional int32 A;
        optional int32 a;                                | optional group a { optional int32 b; }
        """)
    void schemasThatPagesCannotBridgeDoNotMatch(String stored, String wanted) {
        assertThat(SchemaMatch.of(
                        MessageTypeParser.parseMessageType("message m {" + stored + "}"),
                        MessageTypeParser.parseMessageType("message m {" + wanted + "}")))
                .isEmpty();
    }

    @Test
    @Tag("wide")
    void mergesMoreMegabyteRowsThanTheHeapHolds() throws IOException {
        FileSettings settings = TestFiles.settings(SNAPPY, 32 << 20, 1 << 20, 20_000);
        int count = (int) (Runtime.getRuntime().maxMemory() >> 20) + 100;
        base(count, settings);
        String filler = "x".repeat(1 << 20);

        try (MergingWriter writer = merge(TYPE, settings)) {
            for (long position = 0; position < count; position++) {
                writer.update(position, TestFiles.row(TYPE, Map.of("id", position, "note", position + filler)));
            }
            writer.finish(Map.of());
        }

        assertThat(groups(merged()).stream()
                        .mapToLong(BlockMetaData::getRowCount)
                        .sum())
                .isEqualTo(count);
        assertThat(groups(merged())).allMatch(group -> group.getCompressedSize() < 40 << 20);
    }

    @Test
    @Tag("wide")
    void mergesAThousandColumns() throws IOException {
        RandomData data = new RandomData(new Random(3), false);
        StructType type = data.struct(1000, 0);
        List<Map<String, Object>> rows = new ArrayList<>(
                IntStream.range(0, 500).mapToObj(i -> data.row(type)).toList());
        TestFiles.writeByPages(base(), type, false, SETTINGS, rows);

        try (MergingWriter writer = merge(type, SETTINGS)) {
            for (int position = 0; position < 300; position += 3) {
                rows.set(position, data.row(type));
                writer.update(position, TestFiles.row(type, rows.get(position)));
            }
            writer.finish(Map.of());
        }

        assertHolds(type, rows);
    }

    private Path base() {
        return directory.resolve("base");
    }

    private Path merged() {
        return directory.resolve("merged");
    }

    private List<Map<String, Object>> base(int count, FileSettings settings) throws IOException {
        List<Map<String, Object>> rows = rows(count);
        TestFiles.writeWithAvro(base(), TYPE, false, settings, true, rows);
        return rows;
    }

    private MergingWriter merge(StructType type, FileSettings settings) throws IOException {
        return TestFiles.merge(base(), merged(), type, false, settings, Map.of());
    }

    private void assertHolds(StructType type, List<Map<String, Object>> rows) throws IOException {
        Path reference = directory.resolve("reference");
        TestFiles.writeWithAvro(reference, type, false, SETTINGS, true, rows);
        assertThat(FileAudit.audit(merged())).isEqualTo(FileAudit.entries(reference));
    }

    private static List<BlockMetaData> groups(Path file) throws IOException {
        try (ParquetFileReader reader = FileAudit.open(file)) {
            return reader.getRowGroups();
        }
    }

    private static List<Map<String, Object>> rows(int count) {
        Random random = new Random(0);
        return IntStream.range(0, count).mapToObj(id -> row(id, random)).toList();
    }

    private static Map<String, Object> row(long id, Random random) {
        return new HashMap<>(Map.of("id", id, "city", "city " + random.nextInt(9), "note", noise(random, 20)));
    }

    private static String noise(Random random, int length) {
        return new String(random.ints(length, '0', 'z').toArray(), 0, length);
    }
}
