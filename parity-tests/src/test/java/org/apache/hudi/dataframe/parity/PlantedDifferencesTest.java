package org.apache.hudi.dataframe.parity;

import static org.apache.hudi.dataframe.parity.harness.Batch.rows;
import static org.apache.hudi.dataframe.parity.harness.Options.HIVE_STYLE;
import static org.apache.hudi.dataframe.parity.harness.Options.INSERT;
import static org.apache.hudi.dataframe.parity.harness.Options.MOR;
import static org.apache.hudi.dataframe.parity.harness.Options.PARQUET_LOGS;
import static org.apache.hudi.dataframe.parity.harness.Options.RECORD_INDEX;
import static org.apache.hudi.dataframe.parity.harness.Options.WRITE;
import static org.apache.hudi.dataframe.parity.harness.Options.compactEvery;
import static org.apache.hudi.dataframe.parity.harness.Options.key;
import static org.apache.hudi.dataframe.parity.harness.Parity.table;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Arrays;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hudi.dataframe.parity.harness.Batch;
import org.apache.hudi.dataframe.parity.harness.Difference;
import org.apache.hudi.dataframe.parity.harness.Difference.Kind;
import org.apache.hudi.dataframe.parity.harness.Parity;
import org.apache.hudi.dataframe.parity.harness.ParityError;
import org.apache.hudi.dataframe.parity.harness.SharedSpark;
import org.apache.hudi.dataframe.parity.harness.Table;
import org.apache.hudi.exception.HoodieException;
import org.junit.jupiter.api.Test;

/** Shows that the harness can fail: each test does something else to one table, and must see it reported. */
class PlantedDifferencesTest {
    private static final Batch STORED = rows("(1,'a',1,'one'), (2,'a',1,'two')");

    @Test
    void valuesSchemaKeysAndPaths() {
        Batch other = rows("id int, p string, ts int, v string", "(1,'a',1,'changed'), (2,'a',1,'two')");

        assertThat(differences(
                        table(), table -> table.write(STORED), table -> table.write(other, key("id,ts"), HIVE_STYLE)))
                .hasEntrySatisfying(
                        Kind.SNAPSHOT,
                        text -> assertThat(text)
                                .contains("column ts is int", "\"changed\"", "\"id:2,ts:1\"", "\"p=a\""))
                .containsKeys(Kind.PROPERTIES, Kind.SCHEMA);
    }

    @Test
    void commitTimesAndHistory() {
        Parity.Step secondRow = table -> {
            Path older = onlyBaseFile(table);
            table.write(rows("(2,'a',1,'two')"));
            Files.delete(older);
        };

        assertThat(differences(table().write(STORED), table -> table.write(rows("(1,'a',1,'one')")), secondRow))
                .containsOnlyKeys(Kind.SNAPSHOT, Kind.INCREMENTAL, Kind.TIME_TRAVEL);
    }

    @Test
    void timelineStatisticsAndWriter() {
        Parity.Step legacyInsert =
                table -> table.write(STORED.plus(STORED), INSERT, WRITE + "dataframe.path.enable=false");

        assertThat(differences(table(), table -> table.write(STORED), legacyInsert))
                .hasEntrySatisfying(Kind.STATISTICS, text -> assertThat(text).contains("2 inserts", "4 inserts"))
                .containsKeys(Kind.TIMELINE, Kind.WRITER);
    }

    @Test
    void baseFilesAndLogBlocksUnderTheSameSnapshot() {
        Parity.Step compacted = table -> {
            table.write(STORED);
            table.write(STORED.set("v", "new"), compactEvery(1));
            table.write(STORED.set("v", "new"), PARQUET_LOGS);
        };
        Parity.Step logged = table -> {
            table.write(STORED);
            table.write(STORED.set("v", "new"));
        };

        assertThat(differences(table(MOR), logged, compacted))
                .containsKeys(Kind.READ_OPTIMIZED, Kind.LOG_BLOCKS)
                .doesNotContainKey(Kind.SNAPSHOT);
    }

    @Test
    void metadataThatNoLongerDescribesTheFiles() {
        Parity table = table(RECORD_INDEX, "hoodie.metadata.index.column.stats.enable=true");
        Parity.Step swapped = each -> {
            each.write(STORED);
            Path file = onlyBaseFile(each);
            Files.copy(file, file.resolveSibling("f" + file.getFileName()));
            Path scratch = SharedSpark.folder(each.name() + "-swap");
            each.spark()
                    .read()
                    .parquet(file.toString())
                    .selectExpr(
                            "_hoodie_commit_time",
                            "_hoodie_commit_seqno",
                            "'9' || id as _hoodie_record_key",
                            "_hoodie_partition_path",
                            "_hoodie_file_name",
                            "id",
                            "p",
                            "ts + 100 as ts",
                            "v")
                    .write()
                    .parquet(scratch.toString());
            long length = Files.size(file);
            Files.copy(onlyFile(scratch), file, StandardCopyOption.REPLACE_EXISTING);
            Files.delete(file.resolveSibling("." + file.getFileName() + ".crc"));
            padTo(file, length);
        };

        assertThat(differences(table, each -> each.write(STORED), swapped))
                .hasEntrySatisfying(
                        Kind.METADATA_TABLE,
                        text -> assertThat(text)
                                .contains("files has null", "101 outside 1 to 1", "record_index has null"))
                .hasEntrySatisfying(Kind.DATA_SKIPPING, text -> assertThat(text).contains("finds nothing"));
    }

    @Test
    void outcomes() {
        Parity.Step succeeding = table -> {};
        Parity.Step failing = throwing(new HoodieException("outer", new IOException()));

        assertThat(differences(table(), succeeding, failing)).containsOnlyKeys(Kind.OUTCOME);
        assertThat(differences(table(), failing, succeeding)).containsOnlyKeys(Kind.OUTCOME);
        assertThat(differences(table(), failing, throwing(new IllegalStateException(new IOException()))))
                .containsOnlyKeys(Kind.OUTCOME);
        assertThat(differences(table(), failing, throwing(new HoodieException("outer", new ArithmeticException()))))
                .containsOnlyKeys(Kind.OUTCOME);
        assertThatThrownBy(() -> table().step(failing)).hasMessage("Step 1 failed");
        assertThatThrownBy(() -> table().refusing(HoodieException.class).step(succeeding))
                .hasMessageContaining("should have failed");
    }

    private static Map<Kind, String> differences(Parity table, Parity.Step onReference, Parity.Step onCandidate) {
        ParityError error = catchThrowableOfType(
                ParityError.class,
                () -> table.step(each -> (each.isReference() ? onReference : onCandidate).run(each)));
        assertThat(error).as("the planted difference").isNotNull();
        return error.differences().stream()
                .collect(Collectors.groupingBy(
                        Difference::kind, Collectors.mapping(Difference::detail, Collectors.joining("\n"))));
    }

    private static Parity.Step throwing(Exception failure) {
        return table -> {
            throw failure;
        };
    }

    /** Readers stop at the length that the metadata table knows, so the footer has to end where it did. */
    private static void padTo(Path file, long length) throws IOException {
        byte[] bytes = Files.readAllBytes(file);
        int footer = 8 + ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).getInt(bytes.length - 8);
        byte[] padded = Arrays.copyOf(bytes, (int) length);
        System.arraycopy(bytes, bytes.length - footer, padded, padded.length - footer, footer);
        Files.write(file, padded);
    }

    private static Path onlyBaseFile(Table table) throws IOException {
        return onlyFile(table.directory().resolve("a"));
    }

    private static Path onlyFile(Path folder) throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            return files.filter(file -> file.toString().endsWith(".parquet"))
                    .findFirst()
                    .orElseThrow();
        }
    }
}
