package org.apache.hudi.dataframe.mirror;

import static org.apache.hudi.dataframe.mirror.harness.TestTable.LEGACY;
import static org.apache.hudi.dataframe.mirror.harness.TestTable.NATIVE;
import static org.apache.hudi.dataframe.mirror.harness.TestTable.OFF;
import static org.apache.hudi.dataframe.mirror.harness.TestTable.ON;
import static org.apache.hudi.dataframe.mirror.harness.TestTable.QUICK;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.commons.io.FileUtils;
import org.apache.hudi.dataframe.mirror.harness.Disk;
import org.apache.hudi.dataframe.mirror.harness.Sessions;
import org.apache.hudi.dataframe.mirror.harness.TestTable;
import org.apache.hudi.dataframe.mirror.harness.Values;
import org.apache.hudi.dataframe.mirror.sync.Outcome;
import org.apache.hudi.dataframe.mirror.sync.Outcome.Kind;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.CommandResultExec;
import org.apache.spark.sql.functions;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import scala.collection.JavaConverters;

class SyncTest {
    private static final String METADATA = "(metadata|_delta_log)/.*";

    @Test
    void readsTheFootersOfNewFilesOnlyAndWritesNothingTheSecondTime() {
        TestTable table = new TestTable(QUICK, NATIVE);
        table.write(0, 9, 1, ON);
        List<String> old = table.files(".*parquet");
        table.write(Values.rows(table.writer(), Values.PLAIN.add("added", "int"), 0, 1, 2));

        List<String> opened = Disk.baseFilesOpenedBy(() ->
                assertThat(table.sync()).extracting(Outcome::kind).containsExactly(Kind.INCREMENTAL, Kind.INCREMENTAL));
        assertThat(table.files(".*parquet"))
                .filteredOn(file -> !old.contains(file))
                .containsExactly("a/" + String.join("|", opened));

        List<String> metadata = table.files(METADATA);
        assertThat(Mirror.sync(table.writer(), table.path, JavaConverters.mapAsScalaMap(Map.<String, String>of())))
                .extracting(Outcome::kind)
                .containsExactly(Kind.UNCHANGED, Kind.UNCHANGED);
        assertThat(table.files(METADATA)).isEqualTo(metadata);
    }

    @Test
    void aFailedSyncLeavesTheCommitAndABadOptionLeavesTheTable() {
        TestTable table = new TestTable(QUICK, NATIVE, "hoodie.datasource.write.operation=insert");
        assertThatThrownBy(() -> table.write(0, 3, 1, "hoodie.mirror.formats=iceberg,detla"))
                .hasMessageContaining("'detla'");
        assertThatThrownBy(() -> table.write(0, 3, 1, "hoodie.mirror.format=delta"))
                .hasMessageContaining("no option hoodie.mirror.format.");
        assertThat(table.folder).doesNotExist();

        Disk.during(Disk.killedAfter(0), () -> {
            table.write(0, 3, 1, "hoodie.mirror.formats=iceberg,delta");
            assertThatThrownBy(() -> table.write(3, 6, 1, ON))
                    .hasMessageContainingAll("The data is committed", "iceberg mirror", "delta mirror", "killed");
        });
        assertThat(table.commits().countInstants()).isEqualTo(2);
        table.sync();
        assertThat(table.read("iceberg").count()).isEqualTo(6);
    }

    @Tag("wide")
    @Test
    void aSyncThatIsKilledAtAnyStepLeavesAWholeVersionAndHeals() {
        TestTable table = new TestTable(QUICK, NATIVE);
        table.write(0, 3, 1);
        // The first sync, a later one, and the one that makes Delta's checkpoint.
        for (int version = 0; version <= 10; version++) {
            table.write(3 + version, 4 + version, 1);
            if (version > 1 && version < 10) {
                table.sync();
                continue;
            }
            for (String format : List.of("iceberg", "delta")) {
                int changes = 0;
                while (isKilled(table, format, changes++)) {
                    if (version > 0) {
                        assertThat(table.read(format).count()).isIn(3L + version, 4L + version);
                    }
                }
                assertThat(changes).isGreaterThan(2);
            }
            table.assertMirrored();
        }
        table.write(0, 1, 2, ON);
        assertThat(table.files("_delta_log/.*checkpoint.parquet")).isNotEmpty();
        table.assertMirrored("ts = 2");
    }

    private static boolean isKilled(TestTable table, String format, int changes) {
        Throwable failure = catchThrowable(
                () -> Disk.during(Disk.killedAfter(changes), () -> table.sync("hoodie.mirror.formats=" + format)));
        if (failure != null) {
            assertThat(failure).hasStackTraceContaining("killed");
        }
        return failure != null;
    }

    /** The second sync runs in the first one's thread, and so passes the lock, as that of another process would. */
    @Tag("wide")
    @ParameterizedTest
    @ValueSource(strings = {"iceberg", "delta"})
    void aSyncThatIsOvertakenStartsAgain(String format) {
        TestTable table = new TestTable(QUICK, NATIVE);
        for (int version = 1; version <= 2; version++) {
            table.write(0, 3, version * 2);
            int later = version * 2 + 1;
            AtomicBoolean overtaken = new AtomicBoolean();
            Thread syncing = Thread.currentThread();
            Disk.during(
                    file -> {
                        if (syncing.equals(Thread.currentThread()) && !overtaken.getAndSet(true)) {
                            table.write(2, 7, later, ON);
                        }
                    },
                    () -> assertThat(table.sync("hoodie.mirror.formats=" + format))
                            .extracting(Outcome::kind)
                            .containsExactly(Kind.UNCHANGED));
            table.assertMirrored();
        }
    }

    @Tag("wide")
    @Test
    void deltasLogOutlivesAnOverwriteDuringASyncAndALostCommit() throws IOException {
        // Only Hudi's own overwrite deletes the folder.
        TestTable table = new TestTable(Sessions.stockWriter(), Sessions.newFolder(), QUICK, ON);
        table.write(0, 1, 1);
        table.write(1, 2, 1);
        table.write(2, 3, 1, OFF);
        AtomicBoolean overwritten = new AtomicBoolean();
        Disk.during(
                file -> {
                    if (!overwritten.getAndSet(true)) {
                        Values.rows(table.writer(), Values.PLAIN, 5, 6, 2)
                                .write()
                                .format("hudi")
                                .options(table.writeOptions())
                                .mode("overwrite")
                                .save(table.path);
                    }
                },
                () -> assertThat(table.sync("hoodie.mirror.formats=delta"))
                        .extracting(Outcome::kind)
                        .containsExactly(Kind.UNCHANGED));
        assertThat(table.files("_delta_log/.*")).hasSize(1);

        table.write(6, 7, 2);
        Files.delete(table.folder.resolve(table.files("_delta_log/.*").get(0)));
        assertThat(table.sync()).extracting(Outcome::kind).containsExactly(Kind.UNCHANGED, Kind.FULL);
        table.assertMirrored();
    }

    @Tag("wide")
    @Test
    void aCommitIsMirroredThoughItsWriteThenFails() {
        TestTable table = new TestTable(
                QUICK,
                LEGACY,
                ON,
                "hoodie.datasource.meta.sync.enable=true;hoodie.meta.sync.client.tool.class=no.such.Tool");
        assertThatThrownBy(() -> table.write(0, 3, 1)).hasStackTraceContaining("no.such.Tool");
        assertThat(table.commits().countInstants()).isEqualTo(1);
        table.assertMirrored();

        Disk.during(
                Disk.killedAfter(0),
                () -> assertThatThrownBy(() -> table.write(3, 4, 1))
                        .hasStackTraceContaining("no.such.Tool")
                        .hasStackTraceContaining("killed"));
    }

    @Tag("wide")
    @Test
    void filesThatARepairRewritesInPlaceAreReadAgain() {
        TestTable table = new TestTable(
                QUICK, LEGACY, ON, "hoodie.datasource.write.operation=insert;hoodie.parquet.small.file.limit=0");
        table.write(0, 4, 1);
        table.write(3, 7, 2);
        table.register(QUICK, ON);
        table.sql(
                "CALL repair_deduplicate(table => '%s', duplicated_partition_path => 'a', dry_run => false, repaired_output_path => '"
                        + Sessions.newFolder() + "')");
        for (String format : List.of("iceberg", "delta")) {
            assertThat(table.read(format).count()).as(format).isEqualTo(7);
        }
        table.assertMirrored();
    }

    @Tag("wide")
    @ParameterizedTest
    @ValueSource(strings = {NATIVE, LEGACY})
    void aStatementAndAnAppendByNameSyncOnceEach(String writer) {
        TestTable table = new TestTable(
                Sessions.writer(),
                Sessions.newFolder()
                        .resolveSibling("warehouse")
                        .resolve(Sessions.newFolder().getFileName()));
        // A full sync always commits, so Delta's versions count the syncs.
        TestTable.options(writer, QUICK, "hoodie.mirror.full=true")
                .forEach(table.writer().conf()::set);
        table.sql(
                "CREATE TABLE %s (id BIGINT, ts BIGINT, p STRING, n INT) USING hudi TBLPROPERTIES (primaryKey = 'id', 'hoodie.mirror.formats' = 'iceberg,delta')");
        table.sql("INSERT INTO %s VALUES (9, 1, 'a', 1)");
        assertThat(table.files("_delta_log/.*json")).hasSize(2);
        Values.rows(table.writer(), Values.PLAIN, 0, 3, 1)
                .write()
                .format("hudi")
                .option("path", table.path)
                .mode("append")
                .saveAsTable(table.name);
        assertThat(table.files("_delta_log/.*json")).hasSize(3);
        table.assertMirrored();
    }

    @Tag("wide")
    @Test
    void metadataStaysSmallOverManyCommits() {
        TestTable table = new TestTable(QUICK, NATIVE, ON);
        table.write(0, 30, 1);
        for (int version = 2; version <= 42; version++) {
            table.write(version % 2, version % 2 + 1, version, OFF);
            assertThat(table.sync()).extracting(Outcome::kind).containsOnly(Kind.INCREMENTAL);
        }
        table.assertMirrored("ts = 1", "ts > 41", "n IS NULL");
        assertThat(table.files("_delta_log/.*json")).hasSize(22);
        assertThat(table.files("_delta_log/.*checkpoint.parquet")).hasSize(3);
        assertThat(table.files("metadata/snap-.*")).hasSize(12);
        assertThat(table.files("metadata/.*-m\\d+.avro")).hasSizeLessThan(30);
        assertThat(table.files("metadata/.*json")).hasSize(21);
        // Statistics have come through the checkpoints.
        assertThat(Disk.baseFilesOpenedBy(
                        () -> table.read("delta").where("ts > 1").collect()))
                .isNotEmpty()
                .noneMatch(name -> table.files("c.*/.*").toString().contains(name));
    }

    @Tag("wide")
    @Test
    void aCopiedTableGetsMirrorsOfItsOwnAndLostMetadataIsMadeAgain() throws IOException {
        TestTable original = new TestTable(QUICK, NATIVE, ON);
        original.write(0, 6, 1);
        Path folder = Sessions.newFolder().resolve("with space").resolve(original.name);
        FileUtils.copyDirectory(original.folder.toFile(), folder.toFile());
        List<String> before = original.files(".*");
        TestTable copy = new TestTable(Sessions.writer(), folder, QUICK, NATIVE, ON);
        copy.write(5, 8, 2);
        copy.assertMirrored();
        assertThat(original.files(".*")).isEqualTo(before);

        for (String manifest : original.files("metadata/.*-m\\d+.avro")) {
            Files.delete(original.folder.resolve(manifest));
        }
        FileUtils.deleteDirectory(original.folder.resolve("_delta_log").toFile());
        assertThat(original.sync()).extracting(Outcome::kind).containsOnly(Kind.FULL);
        original.assertMirrored();
    }

    @Tag("wide")
    @Test
    void partitionsMayHaveAnyNameOrNone() {
        TestTable named = new TestTable(NATIVE, ON);
        Dataset<Row> rows = named.writer()
                .sql(
                        "SELECT monotonically_increasing_id() AS id, 1L AS ts, p FROM (SELECT explode(array('metadata', 'data', 'x/y',  '50%', 'a#b?c', NULL)) AS p)");
        named.write(rows);
        named.write(rows.withColumn("ts", functions.lit(2L)));
        named.assertMirrored("p IS NULL", "p = '50%'");

        TestTable flat = new TestTable(
                Sessions.stockWriter(), Sessions.newFolder(), ON, "hoodie.datasource.write.partitionpath.field=");
        flat.write(0, 5, 1, "hoodie.metadata.enable=false");
        flat.write(3, 8, 2);
        flat.assertMirrored("ts = 1");

        TestTable bare = new TestTable(QUICK, LEGACY, ON, TestTable.BULK, "hoodie.populate.meta.fields=false");
        bare.write(0, 5, 1);
        bare.assertMirrored();
    }

    @Tag("wide")
    @ParameterizedTest
    @ValueSource(strings = {NATIVE, LEGACY})
    void aTablePropertyServesEveryStatement(String writer) {
        SparkSession spark = Sessions.crowdedWriter();
        TestTable.options(writer, QUICK).forEach(spark.conf()::set);
        String name = Sessions.newFolder().getFileName().toString();
        Path warehouse = Sessions.newFolder().resolveSibling("warehouse");
        Values.rows(spark, Values.PLAIN.add("tags", "array<int>"), 0, 6, 1).createOrReplaceTempView("batch");
        TestTable table = new TestTable(spark, warehouse.resolve(name));
        table.sql(
                "CREATE TABLE %s USING hudi TBLPROPERTIES (primaryKey = 'id', 'hoodie.mirror.formats' = 'iceberg,delta') AS SELECT * FROM batch");
        table.assertMirrored();

        assertThat(table.sql("EXPLAIN DELETE FROM %s").toString()).doesNotContain("Error");
        Dataset<Row> update = table.writer().sql("UPDATE " + name + " SET n = 5 WHERE id = 1");
        update.collect();
        // The native writer runs the command as a query of its own.
        if (writer.equals(LEGACY)) {
            assertThat(((CommandResultExec) update.queryExecution().executedPlan())
                            .commandPhysicalPlan()
                            .clone()
                            .toString())
                    .startsWith("HoodieMirror [iceberg, delta]");
        }
        assertThat(table.commits().countInstants()).isEqualTo(2);
        table.writer()
                .table("batch")
                .selectExpr("id + 10 AS id", "ts", "p", "n", "tags")
                .write()
                .format("hudi")
                .option("path", table.path)
                .mode("append")
                .saveAsTable(name);
        table.assertMirrored();

        table.sql("ALTER TABLE %s RENAME TO %s_moved");
        new TestTable(spark, warehouse.resolve(name + "_moved")).assertMirrored();
    }
}
