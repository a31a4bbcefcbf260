package org.apache.hudi.dataframe.mirror;

import static org.apache.hudi.dataframe.mirror.harness.TestTable.LEGACY;
import static org.apache.hudi.dataframe.mirror.harness.TestTable.NATIVE;
import static org.apache.hudi.dataframe.mirror.harness.TestTable.OFF;
import static org.apache.hudi.dataframe.mirror.harness.TestTable.ON;
import static org.apache.hudi.dataframe.mirror.harness.TestTable.QUICK;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.function.Function;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.dataframe.mirror.harness.Sessions;
import org.apache.hudi.dataframe.mirror.harness.TestTable;
import org.apache.hudi.dataframe.mirror.harness.Values;
import org.apache.hudi.hadoop.fs.HadoopFSUtils;
import org.apache.iceberg.hadoop.HadoopTables;
import org.apache.iceberg.spark.SparkSchemaUtil;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.MetadataBuilder;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each refusal names its cause, and the way out that it gives does work. */
@Tag("wide")
class RefusalsTest {
    private static final String CLUSTER = "CALL run_clustering(table => '%s')";

    @ParameterizedTest
    @ValueSource(strings = {NATIVE, LEGACY})
    void twoLevelListsAreRefusedUntilTheirFilesAreRewritten(String writer) {
        StructType columns =
                Values.PLAIN.add("stops", "array<struct<k:int,v:string>>").add("tags", "array<int>");
        TestTable table = new TestTable(QUICK, writer);
        Function<Integer, Dataset<Row>> rows = version -> Values.rows(table.writer(), columns, 0, 9, version)
                .selectExpr(
                        "id",
                        "ts",
                        "p",
                        "n",
                        "filter(stops, x -> x IS NOT NULL) AS stops",
                        "filter(tags, x -> x IS NOT NULL) AS tags");
        table.write(rows.apply(1));
        assertThatThrownBy(table::sync)
                .hasMessageContainingAll("[TWO_LEVEL_LIST]", "stops", ".parquet", "The delta mirror is up to date");
        table.assertMirroredBy(List.of(() -> table.read("delta")));

        // A merge gives the stored rows of its file the new form.
        assertThatThrownBy(() -> table.write(rows.apply(2).where("id < 2"), ON))
                .hasMessageContainingAll("The data is committed", "[TWO_LEVEL_LIST] c é+d/");
        assertThat(TestTable.text(table.hudi().selectExpr(columns.fieldNames())))
                .isEqualTo(TestTable.text(
                        rows.apply(2).where("id < 2").union(rows.apply(1).where("id >= 2"))));
        table.register(QUICK, writer, OFF);
        TestTable.options(ON).forEach(table.writer().conf()::set);
        table.sql(CLUSTER);
        table.assertMirrored();
    }

    @Test
    void logsAreRefusedUntilTheyAreCompactedOrWaived() {
        TestTable table = new TestTable(QUICK, LEGACY, ON, TestTable.MERGE_ON_READ);
        table.write(0, 6, 1);
        table.assertMirrored();
        assertThatThrownBy(() -> table.write(0, 1, 2))
                .hasMessageContainingAll("The data is committed", "[LOG_FILES]", "hoodie.mirror.read.optimized");
        table.sync("hoodie.mirror.read.optimized=true");
        assertThatThrownBy(table::sync).hasMessageContaining("[LOG_FILES]");
        table.write(1, 2, 3, "hoodie.compact.inline.max.delta.commits=1");
        table.assertMirrored("ts > 1");
    }

    @Test
    void tablesWhoseRowsAreNotInPlainParquetFilesAreRefused() {
        TestTable orc =
                new TestTable(QUICK, LEGACY, ON, "hoodie.table.base.file.format=ORC;hoodie.base.file.format=ORC");
        orc.sql("CREATE TABLE %s (id INT) USING hudi TBLPROPERTIES ('hoodie.table.base.file.format' = 'ORC') LOCATION '"
                + orc.path + "'");
        assertThatThrownBy(orc::sync).hasMessageContainingAll("[FILE_FORMAT]", "ORC");

        TestTable dropped = new TestTable(QUICK, LEGACY, ON, "hoodie.datasource.write.drop.partition.columns=true");
        assertThatThrownBy(() -> dropped.write(0, 3, 1)).hasMessageContaining("[DROPPED_PARTITION_COLUMNS]");

        TestTable bootstrapped = new TestTable(QUICK, LEGACY, ON, "hoodie.datasource.write.partitionpath.field=");
        String files = Sessions.newFolder().toString();
        Values.rows(bootstrapped.writer(), Values.PLAIN, 0, 3, 1).write().parquet(files);
        assertThatThrownBy(() -> bootstrapped
                        .writer()
                        .emptyDataFrame()
                        .write()
                        .format("hudi")
                        .options(
                                bootstrapped.writeOptions(
                                        "hoodie.datasource.write.operation=bootstrap;hoodie.bootstrap.base.path="
                                                + files,
                                        "hoodie.datasource.write.keygenerator.class=org.apache.hudi.keygen.NonpartitionedKeyGenerator"))
                        .mode("overwrite")
                        .save(bootstrapped.path))
                .hasMessageContaining("[BOOTSTRAP]");
        for (TestTable table : List.of(orc, dropped, bootstrapped)) {
            assertThat(table.files("(metadata|_delta_log)/.*")).isEmpty();
        }
    }

    @Test
    void aWiderTypeIsFollowedByIcebergAndRefusedByDeltaUntilTheFilesAreRewritten() {
        TestTable table = new TestTable(QUICK, NATIVE, ON);
        table.write(Values.rows(table.writer(), Values.PLAIN.add("price", "decimal(9,2)"), 0, 6, 1));
        StructType wider = StructType.fromDDL("id BIGINT, ts BIGINT, p STRING, n BIGINT, price DECIMAL(24, 2)");
        assertThatThrownBy(() -> table.write(Values.rows(table.writer(), wider, 0, 1, 2)))
                .hasMessageContainingAll(
                        "[CHANGED_TYPE]", "n as int, where the table has bigint", "The iceberg mirror is up to date");
        table.assertMirroredBy(List.of(() -> table.read("iceberg")), "n < 1280", "n > 2000", "price = 1267.5");
        table.write(Values.rows(table.writer(), wider, 1, 3, 3));
        table.assertMirrored("n < 1280");

        StructType text = StructType.fromDDL("id BIGINT, ts BIGINT, p STRING, n STRING, price DECIMAL(24, 2)");
        assertThatThrownBy(() -> table.write(Values.rows(table.writer(), text, 0, 1, 4), LEGACY))
                .hasMessageContainingAll("[CHANGED_TYPE]", "iceberg mirror of", "delta mirror of");
        table.write(Values.rows(table.writer(), text, 1, 3, 5), LEGACY);
        table.assertMirrored("n < '2'");
    }

    @Test
    void underSchemaOnReadANameThatChangesItsMeaningIsRefused() {
        TestTable table = new TestTable(QUICK, NATIVE, ON);
        table.write(Values.rows(table.writer(), Values.PLAIN.add("old", "int"), 0, 6, 1));
        table.register(
                QUICK,
                NATIVE,
                ON,
                "hoodie.schema.on.read.enable=true;hoodie.datasource.write.schema.allow.auto.evolution.column.drop=true");
        table.sql("ALTER TABLE %s DROP COLUMN old");
        table.assertMirrored("n > 1260");

        assertThatThrownBy(() -> table.sql("ALTER TABLE %s ADD COLUMNS (old INT)"))
                .hasMessageContainingAll("[RENAMED_COLUMN]", "old has been dropped");
        table.sql(CLUSTER);
        table.assertMirrored("old IS NULL");

        assertThatThrownBy(() -> table.sql("ALTER TABLE %s RENAME COLUMN n TO m"))
                .hasMessageContainingAll("[RENAMED_COLUMN]", "n has been renamed to m");
        // By default Hudi looks only at the partitions that have been written since the last clustering.
        table.sql("CALL run_clustering(table => '%s', options => 'hoodie.table.services.incremental.enabled=false')");
        table.assertMirrored("m > 1260");
    }

    @Test
    void earlyDatesOfTheJulianCalendarAreRefused() {
        TestTable table = new TestTable(QUICK, LEGACY, ON, TestTable.BULK);
        table.writer().conf().set("spark.sql.parquet.datetimeRebaseModeInWrite", "LEGACY");
        table.write(table.writer().sql("SELECT 1L AS id, 1L AS ts, 'a' AS p, DATE'2020-01-01' AS day"));
        table.assertMirrored();
        assertThatThrownBy(() ->
                        table.write(table.writer().sql("SELECT 2L AS id, 1L AS ts, 'a' AS p, DATE'1000-01-01' AS day")))
                .hasMessageContainingAll("[HYBRID_CALENDAR]", "day");
    }

    @Test
    void aFileWithFieldIdsIsRefusedForIceberg() throws IOException {
        TestTable table = new TestTable(QUICK, NATIVE);
        table.write(0, 1, 1);
        // Hudi 1.1's bulk insert writes such a file from columns that have ids, as Spark does.
        replaceOnlyFile(
                table,
                table.hudi()
                        .withMetadata(
                                "n",
                                new MetadataBuilder()
                                        .putLong("parquet.field.id", 1)
                                        .build()));
        assertThatThrownBy(table::sync)
                .hasMessageContainingAll("[FIELD_IDS]", "column n", "The delta mirror is up to date");
    }

    @Test
    void millisecondsAreRefusedForIceberg() throws IOException {
        TestTable table = new TestTable(QUICK, NATIVE);
        table.write(
                table.writer().sql("SELECT 1L AS id, 1L AS ts, 'a' AS p, TIMESTAMP'2024-05-06 07:08:09.123' AS at"));
        // Flink writes such a file for TIMESTAMP(3).
        table.writer().conf().set("spark.sql.parquet.outputTimestampType", "TIMESTAMP_MILLIS");
        replaceOnlyFile(table, table.hudi());
        assertThatThrownBy(table::sync)
                .hasMessageContainingAll(
                        "[COLUMN_TYPE]", "column at in milliseconds", "The delta mirror is up to date");
        assertThat(table.files("metadata/.*")).isEmpty();
        assertThat(table.read("delta")
                        .where("at = TIMESTAMP'2024-05-06 07:08:09.123'")
                        .collectAsList())
                .hasSize(1);
    }

    private static void replaceOnlyFile(TestTable table, Dataset<Row> rows) throws IOException {
        TestTable plain = new TestTable();
        Sessions.active(rows.sparkSession());
        rows.write().parquet(plain.path);
        Path stored = table.folder.resolve(table.files(".*parquet").get(0));
        Files.copy(plain.folder.resolve(plain.files(".*parquet").get(0)), stored, StandardCopyOption.REPLACE_EXISTING);
        Files.delete(stored.resolveSibling("." + stored.getFileName() + ".crc"));
    }

    @Test
    void noIcebergTableIsMadeWhoseFolderADropWouldDeleteWithHudisFiles() {
        Path warehouse = Sessions.newFolder();
        TestTable table = new TestTable(Sessions.writer(), warehouse.resolve("db/orders"), QUICK, NATIVE);
        TestTable.options(
                        "spark.sql.catalog.ice=org.apache.iceberg.spark.SparkCatalog;spark.sql.catalog.ice.type=hadoop",
                        "spark.sql.catalog.ice.warehouse=" + warehouse + "/")
                .forEach((key, value) -> List.of(table.writer(), table.reader())
                        .forEach(spark -> spark.conf().set(key, value)));
        assertThatThrownBy(() -> table.write(0, 3, 1, ON))
                .hasMessageContainingAll("[BAD_OPTION]", "DROP TABLE", "The delta mirror is up to date");
        String location = "hoodie.mirror.iceberg.location=";
        for (Path overlapping : List.of(warehouse.resolve("db"), table.folder.resolve("a"))) {
            assertThatThrownBy(() -> table.sync(location + overlapping)).hasMessageContaining("a folder apart");
        }
        table.sync(location + warehouse.resolve("db/orders_mirror"));
        assertThat(table.reader().table("ice.db.orders_mirror").count()).isEqualTo(3);

        List<String> files = table.files(".*");
        table.reader().sql("DROP TABLE IF EXISTS ice.db.orders");
        table.reader().sql("DROP TABLE ice.db.orders_mirror");
        assertThat(table.files(".*")).isEqualTo(files);
    }

    @Test
    void aRefusedSyncByAnotherPathLeavesTheMirror() throws IOException {
        TestTable table =
                new TestTable(QUICK, LEGACY, ON, TestTable.MERGE_ON_READ, "hoodie.mirror.read.optimized=true");
        table.write(0, 1, 1);
        table.write(0, 1, 2);
        List<String> metadata = table.files("metadata/.*");
        TestTable linked = new TestTable(table.writer(), Files.createSymbolicLink(Sessions.newFolder(), table.folder));
        assertThatThrownBy(linked::sync).hasMessageContaining("[LOG_FILES]");
        assertThat(table.files("metadata/.*")).isNotEmpty().isEqualTo(metadata);

        linked.sync("hoodie.mirror.read.optimized=true");
        assertThat(linked.read("iceberg").collectAsList()).hasSize(1);
    }

    @Test
    void aTypeThatTheMirrorsLackIsRefused() throws IOException {
        TestTable table = new TestTable();
        HoodieTableMetaClient.newTableBuilder()
                .setTableType("COPY_ON_WRITE")
                .setTableName(table.name)
                .setTableCreateSchema("""
                        {"type": "record", "name": "r", "fields": [{"name": "either", "type": ["int", "string"]}]}""")
                .initTable(
                        HadoopFSUtils.getStorageConf(
                                table.writer().sparkContext().hadoopConfiguration()),
                        table.path);
        assertThatThrownBy(table::sync).hasMessageContainingAll("[COLUMN_TYPE]", "either", "union");
    }

    @Test
    void anotherProgramsMetadataIsLeftAlone() {
        TestTable table = new TestTable(QUICK, NATIVE);
        table.reader().range(3).write().format("delta").save(table.path);
        new HadoopTables(table.reader().sparkContext().hadoopConfiguration())
                .create(SparkSchemaUtil.convert(Values.PLAIN), table.path);
        table.write(0, 3, 1);
        List<String> before = table.files(".*");
        assertThatThrownBy(table::sync)
                .hasMessageContainingAll("[FOREIGN_TABLE] The Iceberg table", "[FOREIGN_TABLE] Another program");
        assertThat(table.files(".*")).isEqualTo(before);
    }
}
