package org.apache.hudi.dataframe.parquet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.hudi.dataframe.reasons.Refusal;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The merges here change no row, so every page would be copied if nobody looked at it. */
class DamagedFileTest {
    private static final StructType TYPE = StructType.fromDDL("name string, tags array<string>");
    private static final List<Map<String, Object>> ROWS = IntStream.range(0, 40)
            .mapToObj(i -> Map.<String, Object>of("name", "n" + i, "tags", List.of("tag " + i % 2, "tag " + i % 3)))
            .toList();

    @TempDir
    Path directory;

    @Test
    void noFlippedBitInAPageOrItsHeaderReachesTheOutput() throws IOException {
        FileSettings settings = write(CompressionCodecName.SNAPPY, true);
        byte[] sound = Files.readAllBytes(base());
        Map<String, List<FileAudit.Entry>> expected = FileAudit.entries(base());
        long end = endOfLastPage(1);
        int harmless = 0;
        int step = Boolean.getBoolean("wide") ? 1 : 9;

        for (int bit = 4 * Byte.SIZE; bit < end * Byte.SIZE; bit += step) {
            byte[] damaged = sound.clone();
            damaged[bit / Byte.SIZE] ^= (byte) (1 << (bit % Byte.SIZE));
            Files.write(base(), damaged);
            try {
                merge(settings);
            } catch (DamagedFileException e) {
                assertThat(e).hasMessageContainingAll(Refusal.DAMAGED_FILE.tag(), "column ", base().toString());
                continue;
            }
            // Some header fields mean nothing to a reader, and headers are written anew.
            assertThat(FileAudit.audit(directory.resolve("merged")))
                    .as("bit %d", bit)
                    .isEqualTo(expected);
            harmless++;
        }

        assertThat(harmless).isLessThan((int) (end * Byte.SIZE / step / 20));
    }

    @ParameterizedTest
    @EnumSource(names = {"UNCOMPRESSED", "SNAPPY", "GZIP", "ZSTD"})
    void aPageWithoutChecksumMustStillDecode(CompressionCodecName codec) throws IOException {
        FileSettings settings = write(codec, false);
        byte[] bytes = Files.readAllBytes(base());
        int end = (int) endOfLastPage(0);
        Arrays.fill(bytes, end - 12, end, (byte) 0xFF);
        Files.write(base(), bytes);

        assertThatThrownBy(() -> merge(settings))
                .isInstanceOf(DamagedFileException.class)
                .hasMessageContainingAll(Refusal.DAMAGED_FILE.tag(), "column name");
    }

    @Test
    void boundsThatAColumnIndexHasLostAreComputedAnew() throws IOException {
        FileSettings settings = write(CompressionCodecName.SNAPPY, true);
        byte[] bytes = Files.readAllBytes(base());
        int greatestName = new String(bytes, StandardCharsets.ISO_8859_1).indexOf("n9", (int) endOfLastPage(1));
        bytes[greatestName + 1] = '4';
        Files.write(base(), bytes);
        assertThatThrownBy(() -> FileAudit.audit(base())).hasMessageContaining("column index of [name]");

        merge(settings);

        assertThat(FileAudit.audit(directory.resolve("merged"))).isEqualTo(FileAudit.entries(base()));
    }

    @Test
    void aTruncatedFileIsNamed() throws IOException {
        FileSettings settings = write(CompressionCodecName.SNAPPY, true);
        Files.write(base(), Arrays.copyOf(Files.readAllBytes(base()), 300));

        assertThatThrownBy(() -> merge(settings))
                .isInstanceOf(DamagedFileException.class)
                .hasMessageContainingAll(Refusal.DAMAGED_FILE.tag(), base().toString());
    }

    private Path base() {
        return directory.resolve("base");
    }

    private FileSettings write(CompressionCodecName codec, boolean checksums) throws IOException {
        FileSettings settings = TestFiles.settings(codec, 1 << 27, 1 << 20, 20);
        TestFiles.writeWithAvro(base(), TYPE, false, settings, checksums, ROWS);
        return settings;
    }

    private long endOfLastPage(int column) throws IOException {
        try (ParquetFileReader reader = FileAudit.open(base())) {
            ColumnChunkMetaData chunk =
                    reader.getRowGroups().get(0).getColumns().get(column);
            return chunk.getStartingPos() + chunk.getTotalSize();
        }
    }

    private void merge(FileSettings settings) throws IOException {
        try (MergingWriter writer =
                TestFiles.merge(base(), directory.resolve("merged"), TYPE, false, settings, Map.of())) {
            writer.finish(Map.of());
        }
    }
}
