package org.apache.hudi.dataframe.parity.results;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.lang3.function.Failable;
import org.apache.hudi.common.bloom.BloomFilter;
import org.apache.hudi.common.util.ParquetUtils;
import org.apache.hudi.dataframe.parity.harness.Options;
import org.apache.hudi.storage.StoragePath;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What docs/erasure.md says a delete leaves behind. The files are not compressed, so that their bytes can be searched. */
class ErasureTest {
    /** Two of 400 rows: one holds the greatest value of every column, and the other none of the bounds. */
    private static final List<String> KEYS = List.of("user-200-secret", "user-499-secret");

    @Test
    void theNewBaseFileHoldsNoTraceOfARow() {
        UserTable table = deleteFrom("cow", UserTable.LEAN);
        assertThat(filesWith(table, "secret")).containsExactly(baseFiles(table).get(0));
        assertThat(bloomFilter(table, 0).mightContain(KEYS.get(0))).isTrue();
        assertThat(KEYS).noneMatch(bloomFilter(table, 1)::mightContain);
        assertThat(table.summary().figure("pagesCopied")).isPositive();
    }

    @Tag("wide")
    @ParameterizedTest
    @CsvSource({"cow, false", "mor, false", "mor, true"})
    void theRecipeErasesTheRowFromEveryFile(String type, boolean planned) throws IOException {
        UserTable table = deleteFrom(
                type,
                "hoodie.metadata.global.record.level.index.enable=true;hoodie.metadata.global.record.level.index.min.filegroup.count=1");
        if (type.equals("mor")) {
            assertThat(filesWith(table, KEYS.get(0)))
                    .filteredOn(file -> file.getParent().equals(table.directory()))
                    .hasSize(2)
                    .anyMatch(file -> file.toString().contains(".log."));
            assertThat(filesWith(table, "note-200-secret"))
                    .containsExactly(baseFiles(table).get(0));
        }
        assertThat(metadataWith(table, "secret"))
                .as("the statistics of the old file")
                .isNotEmpty();

        if (planned) {
            table.sql(
                            "CALL run_compaction(op => 'schedule', table => '$table', options => 'hoodie.compact.inline.max.delta.commits=1')")
                    .sql("UPDATE $table SET note = 'later' WHERE id = 'user-101'");
        }
        String recipe = Files.readString(Path.of("../docs/erasure.md"))
                .split("```sql", -1)[1]
                .split("```", -1)[0];
        for (String statement : recipe.replace("customers", "$table")
                .strip()
                .lines()
                .map(line -> line.replace(";", ""))
                .toList()) {
            if (statement.contains("delete_metadata_table")) {
                assertThat(filesWith(table, "secret"))
                        .allMatch(file -> file.toString().contains("/.hoodie/metadata/"));
            }
            if (!statement.contains("DELETE") && (type.equals("mor") || !statement.contains("run_compaction"))) {
                table.sql(statement);
            }
        }
        assertThat(table.directory().resolve(".hoodie/metadata")).doesNotExist();
        assertThat(filesWith(table, "secret")).isEmpty();
        assertThat(KEYS).noneMatch(bloomFilter(table, 0)::mightContain);

        table.sql("INSERT INTO $table VALUES ('user-0', 'note', 'Lima', array('tag'))");
        assertThat(metadataWith(table, "user-")).isNotEmpty();
        assertThat(metadataWith(table, "secret")).isEmpty();
        assertThat(table.read().count()).isEqualTo(399);
    }

    /** The column {@code city} has a dictionary. */
    private static UserTable deleteFrom(String type, String options) {
        UserTable table = new UserTable();
        Options.apply(
                        new HashMap<>(),
                        options,
                        "hoodie.parquet.compression.codec=uncompressed;hoodie.parquet.page.size=1024")
                .forEach(table.spark().conf()::set);
        return table.sql(
                        "CREATE TABLE $table (id string, note string, city string, tags array<string>) USING hudi LOCATION '$path' TBLPROPERTIES (type='"
                                + type + "', primaryKey='id')")
                .sql(
                        "INSERT INTO $table SELECT 'user-' || n, 'note-' || n, if(n LIKE '%secret', 'zone-' || n, 'Lima'), array('tag-' || n)"
                                + " FROM (SELECT id || if(id IN (200, 499), '-secret', '') n FROM range(100, 500, 1, 1))")
                .sql("DELETE FROM $table WHERE id LIKE '%secret'");
    }

    private static List<Path> files(UserTable table) {
        try (Stream<Path> files = Files.walk(table.directory())) {
            return files.filter(Files::isRegularFile).toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static List<Path> filesWith(UserTable table, String text) {
        return files(table).stream()
                .filter(file ->
                        Failable.get(() -> Files.readString(file, ISO_8859_1)).contains(text))
                .toList();
    }

    /** Oldest first: a name ends in its commit's time. */
    private static List<Path> baseFiles(UserTable table) {
        return files(table).stream()
                .filter(file -> file.getParent().equals(table.directory())
                        && file.toString().endsWith(".parquet"))
                .sorted(Comparator.comparing(file -> file.toString().replaceAll(".*_", "")))
                .toList();
    }

    private static BloomFilter bloomFilter(UserTable table, int version) {
        return new ParquetUtils()
                .readBloomFilterFromMetadata(
                        table.metaClient().getStorage(),
                        new StoragePath(baseFiles(table).get(version).toUri()));
    }

    private static List<Row> metadataWith(UserTable table, String text) {
        return table.spark()
                .sql("SELECT to_json(struct(*)) entry FROM hudi_metadata('" + table.path() + "')")
                .where("entry LIKE '%" + text + "%'")
                .collectAsList();
    }
}
