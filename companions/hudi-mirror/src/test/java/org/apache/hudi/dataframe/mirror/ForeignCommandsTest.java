package org.apache.hudi.dataframe.mirror;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.hudi.dataframe.mirror.harness.TestTable;
import org.apache.hudi.dataframe.mirror.sync.Outcome;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What Iceberg's and Delta's own commands can do to a mirrored table. */
@Tag("wide")
class ForeignCommandsTest {
    private final TestTable table = new TestTable(TestTable.QUICK, TestTable.NATIVE, TestTable.ON);
    private Map<String, String> hudisFiles;

    @BeforeEach
    void write() throws IOException {
        table.write(0, 9, 1);
        table.write(0, 2, 2);
        hudisFiles = hudisFiles();
    }

    private Map<String, String> hudisFiles() throws IOException {
        Map<String, String> digests = new TreeMap<>();
        for (String file : table.files("(?!metadata/|_delta_log/).*")) {
            digests.put(file, DigestUtils.sha256Hex(Files.readAllBytes(table.folder.resolve(file))));
        }
        return digests;
    }

    @Test
    void deltaRefusesEveryChange() throws IOException {
        table.reader().conf().set("spark.databricks.delta.retentionDurationCheck.enabled", "false");
        for (String command : List.of(
                "VACUUM %s RETAIN 0 HOURS",
                "VACUUM %s",
                "OPTIMIZE %s",
                "DELETE FROM %s",
                "UPDATE %s SET n = 1",
                "RESTORE %s TO VERSION AS OF 0",
                "ALTER TABLE %s SET TBLPROPERTIES ('a' = 'b')",
                "ALTER TABLE %s DROP FEATURE hudiMirror")) {
            assertThatThrownBy(
                            () -> table.reader()
                                    .sql(command.replace("%s", "delta.`" + table.path + "`"))
                                    .collect(),
                            command)
                    .hasStackTraceContaining("hudiMirror");
        }
        table.reader().sql("CREATE TABLE in_delta USING delta LOCATION '" + table.path + "'");
        table.reader().sql("DROP TABLE in_delta PURGE");
        assertThat(hudisFiles()).isEqualTo(hudisFiles);
        table.assertMirrored();
    }

    @Test
    void deltaCannotReplaceTheTable() throws IOException {
        assertThatThrownBy(() -> table.reader()
                        .sql("CREATE OR REPLACE TABLE delta.`" + table.path + "` USING delta AS SELECT 1 AS id"))
                .hasStackTraceContaining("hudiMirror");
        Map<String, String> after = hudisFiles();
        after.keySet().removeIf(file -> file.startsWith("part-"));
        assertThat(after).isEqualTo(hudisFiles);
        table.write(0, 1, 3);
        table.assertMirrored();
    }

    @Test
    void icebergDeletesNoFileAndItsChangesAreUndone() throws IOException {
        TestTable.options(
                        "spark.sql.catalog.ice=org.apache.iceberg.spark.SparkCatalog;spark.sql.catalog.ice.type=hadoop;spark.sql.catalog.ice.cache-enabled=false",
                        "spark.sql.catalog.ice.warehouse="
                                + table.folder.getParent().getParent())
                .forEach(table.reader().conf()::set);
        String name = "ice.`" + table.folder.getParent().getFileName() + "`." + table.name;
        for (String command : List.of(
                "CALL ice.system.expire_snapshots(table => '%s', older_than => TIMESTAMP'2999-01-01')",
                "CALL ice.system.remove_orphan_files(table => '%s')", "DROP TABLE %s PURGE")) {
            assertThatThrownBy(
                            () -> table.reader()
                                    .sql(command.replace("%s", name))
                                    .collect(),
                            command)
                    .hasMessageContaining("GC is disabled");
        }
        for (String command : List.of(
                "DELETE FROM %s WHERE id = 1",
                "INSERT INTO %s SELECT * FROM %s",
                "CALL ice.system.rewrite_data_files(table => '%s', options => map('rewrite-all', 'true'))",
                "ALTER TABLE %s RENAME COLUMN n TO m",
                "ALTER TABLE %s ADD PARTITION FIELD p")) {
            table.reader().sql(command.replace("%s", name)).collect();
            assertThat(table.sync().get(0).kind()).as(command).isEqualTo(Outcome.Kind.FULL);
            table.assertMirroredBy(List.of(() -> table.read("iceberg")), "n > 2000");
        }
        assertThat(hudisFiles()).isEqualTo(hudisFiles);
    }
}
