package org.apache.hudi.dataframe.files.pages;

import static org.apache.hudi.dataframe.files.pages.HandleTable.FIRST;
import static org.apache.hudi.dataframe.files.pages.HandleTable.PARTITION;
import static org.apache.hudi.dataframe.files.pages.HandleTable.SECOND;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hudi.HoodieSparkUtils;
import org.apache.hudi.client.WriteStatus;
import org.apache.hudi.common.bloom.BloomFilter;
import org.apache.hudi.common.util.ParquetUtils;
import org.apache.hudi.dataframe.accounting.Counts;
import org.apache.hudi.dataframe.files.pages.HandleTable.Change;
import org.apache.hudi.dataframe.files.pages.HandleTable.Kind;
import org.apache.hudi.dataframe.files.pages.HandleTable.Row;
import org.apache.hudi.dataframe.files.statistics.BaseFileStatistics;
import org.apache.hudi.dataframe.parquet.FileAudit;
import org.apache.hudi.dataframe.reasons.Refusal;
import org.apache.hudi.metadata.HoodieIndexVersion;
import org.apache.hudi.storage.StoragePath;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.metadata.FileMetaData;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class PageMergeHandleTest {
    private static final String BLOOM = "org.apache.hudi.bloomfilter";
    private static final Map<String, String> SMALL_BLOOM =
            Map.of("hoodie.index.bloom.num_entries", "100", "hoodie.bloom.index.filter.dynamic.max.entries", "250");
    private static final long NOW = 1_700_000_000_000L;

    @TempDir
    Path directory;

    static Stream<Map<String, String>> configurations() {
        return Stream.of(
                Map.of(),
                SMALL_BLOOM,
                Map.of("hoodie.bloom.index.filter.type", "SIMPLE", "hoodie.index.bloom.num_entries", "500"),
                Map.of(
                        "hoodie.parquet.bloom.filter.enabled",
                        "false",
                        "hoodie.parquet.dictionary.enabled",
                        "false",
                        "hoodie.parquet.compression.codec",
                        ""),
                Map.of("hoodie.populate.meta.fields", "false"),
                Map.of(
                        "hoodie.metadata.global.record.level.index.enable",
                        "true",
                        "hoodie.parquet.page.size",
                        "500",
                        "hoodie.parquet.block.size",
                        "20000"),
                Map.of("hoodie.write.track.event.time.watermark", "true", "hoodie.payload.event.time.field", "ts"));
    }

    @ParameterizedTest
    @MethodSource("configurations")
    void leavesTheFilesAndStatusesOfHudisHandles(Map<String, String> options) throws IOException {
        HandleTable ours = new HandleTable(directory.resolve("ours"), options);
        HandleTable hudis = new HandleTable(directory.resolve("hudis"), options);
        List<Row> rows = rows(600);
        WriteStatus created = ours.createByPages(rows);
        WriteStatus expected = hudis.createWithHudi(rows);
        assertSame(ours, created, hudis, expected);

        List<Change> changes = new ArrayList<>();
        for (int i = 0; i < rows.size(); i += 3) {
            Row row = rows.get(i);
            Kind kind = List.of(Kind.DELETE, Kind.UPDATE, Kind.UPDATE, Kind.MOVE, Kind.UPDATE)
                    .get(i % 5);
            changes.add(new Change(kind, i, new Row(row.id(), row.ts() + 7, i % 2 == 0 ? row.city() : "Lima")));
        }
        changes.add(new Change(Kind.APPEND, 0, new Row("new", NOW + 99, null)));
        assertSame(
                ours,
                ours.mergeByPages(SECOND, created, changes),
                hudis,
                hudis.mergeWithHudi(SECOND, expected, changes));
    }

    @ParameterizedTest
    @CsvSource({"99", "100", "299", "300", "301", "305"})
    void aCarriedBloomFilterIsTheOneBuiltAnew(int storedRows) throws IOException {
        HandleTable ours = new HandleTable(directory.resolve("ours"), SMALL_BLOOM);
        HandleTable hudis = new HandleTable(directory.resolve("hudis"), SMALL_BLOOM);
        List<Row> rows = rows(storedRows + 20);
        List<Change> appends = rows.stream()
                .skip(storedRows)
                .map(row -> new Change(Kind.APPEND, 0, row))
                .toList();

        WriteStatus merged = ours.mergeByPages(SECOND, ours.createWithHudi(rows.subList(0, storedRows)), appends);

        assertThat(footer(ours, merged).getKeyValueMetaData())
                .isEqualTo(withCalendar(footer(hudis, hudis.createWithHudi(rows))));
    }

    @Test
    void aDeletedKeyLeavesTheFilterAndTheKeyRange() throws IOException {
        HandleTable table = new HandleTable(directory.resolve("all"), Map.of());
        HandleTable rest = new HandleTable(directory.resolve("rest"), Map.of());
        List<Row> rows = IntStream.range(100, 200)
                .mapToObj(i -> new Row("k" + i, NOW, null))
                .toList();
        WriteStatus base = table.createByPages(rows);

        WriteStatus merged = table.mergeByPages(SECOND, base, List.of(new Change(Kind.DELETE, 0, rows.get(0))));

        assertThat(footer(table, merged).getKeyValueMetaData())
                .containsEntry(
                        BLOOM,
                        footer(rest, rest.createWithHudi(rows.subList(1, 100)))
                                .getKeyValueMetaData()
                                .get(BLOOM))
                .containsEntry("hoodie_min_record_key", "k101")
                .containsEntry("hoodie_max_record_key", "k199");
    }

    @ParameterizedTest
    @CsvSource({
        "hoodie.index.bloom.num_entries, 70",
        "hoodie.bloom.index.filter.type, SIMPLE",
        "hoodie.parquet.bloom.filter.enabled, false"
    })
    void aFilterOfAnotherConfigurationIsBuiltAgain(String option, String value) throws IOException {
        HandleTable before = new HandleTable(directory.resolve("ours"), Map.of(option, value));
        List<Row> rows = rows(200);
        WriteStatus base = before.createByPages(rows);
        HandleTable after = new HandleTable(directory.resolve("after"), Map.of());
        Files.createDirectories(after.file(base).getParent());
        Files.copy(before.file(base), after.file(base));

        WriteStatus merged = after.mergeByPages(SECOND, base, List.of());

        BloomFilter filter = new ParquetUtils()
                .readBloomFilterFromMetadata(
                        after.table.getStorage(),
                        new StoragePath(after.file(merged).toUri()));
        assertThat(rows).allMatch(row -> filter.mightContain(row.id()));
        HandleTable hudis = new HandleTable(directory.resolve("hudis"), Map.of());
        assertThat(footer(after, merged).getKeyValueMetaData())
                .isEqualTo(withCalendar(footer(hudis, hudis.createWithHudi(rows))));
    }

    @Test
    void deletingEveryRowLeavesAnEmptyFileThatTakesRowsAgain() throws IOException {
        HandleTable table = new HandleTable(directory, Map.of());
        Row row = new Row("a", NOW, "Oslo");
        WriteStatus empty =
                table.mergeByPages(SECOND, table.createByPages(List.of(row)), List.of(new Change(Kind.DELETE, 0, row)));
        assertThat(empty.getStat().getNumWrites()).isZero();
        assertThat(footer(table, empty).getKeyValueMetaData())
                .containsKey(BLOOM)
                .doesNotContainKey("hoodie_min_record_key");

        WriteStatus refilled = table.mergeByPages("20240103000000000", empty, List.of(new Change(Kind.APPEND, 0, row)));

        assertThat(FileAudit.audit(table.file(refilled)).get("city")).hasSize(1);
    }

    @Test
    void aChangeAtThePositionOfAnotherKeyFails() throws IOException {
        HandleTable table = new HandleTable(directory, Map.of());
        Row first = new Row("a", NOW, null);
        WriteStatus base = table.createByPages(List.of(first, new Row("b", NOW, null)));

        try (PageMergeHandle handle = table.merge(SECOND, base)) {
            assertThatThrownBy(() -> handle.update(1, first.key(), first.data()))
                    .hasMessageContainingAll(Refusal.TABLE_CHANGED.tag(), "key 'a' at row 1", "holds key 'b'");
            assertThatThrownBy(() -> handle.finish(new Counts())).isInstanceOf(IllegalStateException.class);
        }
        try (PageMergeHandle handle = table.merge("20240103000000000", base)) {
            assertThatThrownBy(() -> handle.delete(1, first.key()))
                    .hasMessageContainingAll(Refusal.TABLE_CHANGED.tag(), "holds key 'b'");
        }
    }

    @Test
    void aTypeThatOnlyHudiConvertsIsLeftToItWithNothingCreated() throws IOException {
        HandleTable before = new HandleTable(directory.resolve("before"), Map.of());
        WriteStatus base = before.createByPages(rows(3));
        StructType changed = StructType.fromDDL("id string not null, ts string not null, city string");
        HandleTable after = new HandleTable(directory.resolve("after"), changed, Map.of(), Map.of());
        Files.createDirectories(after.file(base).getParent());
        Files.copy(before.file(base), after.file(base));
        List<String> files = filesIn(directory);

        assertThat(PageMergeHandle.merge(after.destination(SECOND), PARTITION, after.baseFile(base)))
                .isEmpty();
        assertThat(filesIn(directory)).isEqualTo(files);
    }

    @ParameterizedTest
    @CsvSource({"snappy, 15000", "gzip, 30000", "zstd, 70000"})
    void estimatesTheFinalSize(String codec, int count) throws IOException {
        HandleTable table = new HandleTable(directory, Map.of("hoodie.parquet.compression.codec", codec));
        Random random = new Random(count);
        WriteStatus status = null;
        for (String instant : List.of(FIRST, SECOND)) {
            try (PageMergeHandle handle = status == null ? table.create() : table.merge(instant, status)) {
                if (status != null) {
                    assertThat(handle.estimatedBytes())
                            .isCloseTo(status.getStat().getFileSizeInBytes(), withinPercentage(5));
                }
                long estimate = 0;
                for (int i = 1; i <= count; i++) {
                    Row row = new Row(
                            new UUID(random.nextLong(), random.nextLong()).toString(),
                            random.nextInt(),
                            "c" + random.nextInt(3000));
                    handle.append(row.key(), row.data());
                    estimate = i % 100 == 0 ? handle.estimatedBytes() : estimate;
                }
                status = handle.finish(new Counts());
                assertThat(estimate).isCloseTo(Files.size(table.file(status)), withinPercentage(5));
            }
        }
    }

    /** Keys of every length that the hash treats differently, and some that sort differently as bytes. */
    private static List<Row> rows(int count) {
        List<String> starts = List.of("k", "é", "\uFFEE", "😀");
        return IntStream.range(0, count)
                .mapToObj(i -> new Row(
                        starts.get(i % 4) + "x".repeat(i % 290) + i + starts.get(i % 3),
                        NOW + i,
                        i % 7 == 0 ? null : "city " + i % 5))
                .toList();
    }

    private void assertSame(HandleTable ours, WriteStatus actual, HandleTable hudis, WriteStatus expected)
            throws IOException {
        // What we hand to Hudi is what it would otherwise read from the file.
        var handed = actual.getStat().getColumnStats().get();
        assertThat(handed).containsKeys("id", "ts", "city");
        assertThat(handed.values())
                .containsExactlyInAnyOrderElementsOf(new BaseFileStatistics()
                        .readColumnStatsFromMetadata(
                                ours.table.getStorage(),
                                new StoragePath(ours.file(actual).toUri()),
                                List.copyOf(handed.keySet()),
                                HoodieIndexVersion.V2));
        // Hudi's record index passes over a row that stays in its file.
        expected.getIndexStats()
                .getWrittenRecordDelegates()
                .removeIf(row -> row.getCurrentLocation().isPresent()
                        && row.getNewLocation().isPresent());
        assertThat(actual)
                .usingRecursiveComparison()
                .ignoringFields(
                        "random",
                        "trackSuccessRecords",
                        "stat.runtimeStats",
                        "stat.recordsStats",
                        "stat.fileSizeInBytes",
                        "stat.totalWriteBytes",
                        "stat.totalLogReadTimeMs")
                .isEqualTo(expected);
        assertThat(actual.getStat().getFileSizeInBytes())
                .isEqualTo(Files.size(ours.file(actual)))
                .isEqualTo(actual.getStat().getTotalWriteBytes());
        assertThat(footer(ours, actual).getSchema())
                .isEqualTo(footer(hudis, expected).getSchema());
        assertThat(footer(ours, actual).getKeyValueMetaData()).isEqualTo(withCalendar(footer(hudis, expected)));
        assertThat(FileAudit.audit(ours.file(actual))).isEqualTo(FileAudit.entries(hudis.file(expected)));
        assertThat(filesIn(directory.resolve("ours"))).isEqualTo(filesIn(directory.resolve("hudis")));
    }

    /** Our files also tell Spark which calendar their dates are in. */
    private static Map<String, String> withCalendar(FileMetaData hudis) {
        Map<String, String> entries = new HashMap<>(hudis.getKeyValueMetaData());
        entries.put("org.apache.spark.version", HoodieSparkUtils.getSparkVersion());
        return entries;
    }

    private static FileMetaData footer(HandleTable table, WriteStatus status) throws IOException {
        try (ParquetFileReader reader = FileAudit.open(table.file(status))) {
            return reader.getFileMetaData();
        }
    }

    private static List<String> filesIn(Path root) throws IOException {
        try (Stream<Path> files = Files.walk(root)) {
            return files.map(file -> root.relativize(file).toString()).sorted().toList();
        }
    }
}
