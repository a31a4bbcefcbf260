package org.apache.hudi.dataframe;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.apache.hudi.DefaultSparkRecordMerger;
import org.apache.hudi.common.model.AWSDmsAvroPayload;
import org.apache.hudi.common.util.ParquetUtils;
import org.apache.hudi.dataframe.planning.DataFrameOptions;
import org.apache.hudi.dataframe.reasons.HudiHandle;
import org.apache.hudi.dataframe.reasons.Refusal;
import org.apache.hudi.storage.StoragePath;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.functions;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** One history through each way that the writer has; the parity tests hold the details to the legacy writer. */
class HoodieDataFrameWriterTest {
    private static final String TYPE = "hoodie.datasource.write.table.type";
    private static final String OPERATION = "hoodie.datasource.write.operation";
    private static final String HUDIS_HANDLES =
            "hoodie.avro.write.support.class=org.apache.hudi.dataframe.routing.OwnWriteSupport";

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource({
        "COPY_ON_WRITE, SIMPLE, hoodie.embed.timeline.server, 2, 0, 0",
        "COPY_ON_WRITE, BUCKET, hoodie.metadata.enable, 2, 0, 0",
        "COPY_ON_WRITE, BLOOM, hoodie.table.cdc.enabled, 2, 0, 0",
        "COPY_ON_WRITE, BLOOM, " + HUDIS_HANDLES + ", 0, 2, 0",
        "COPY_ON_WRITE, BLOOM, hoodie.bloom.index.prune.by.ranges, 2, 0, 0",
        "COPY_ON_WRITE, GLOBAL_BLOOM, hoodie.bloom.index.prune.by.ranges, 2, 0, 0",
        "MERGE_ON_READ, SIMPLE, hoodie.metadata.enable, 1, 0, 1"
    })
    void upsertsEachFileItsWay(String type, String index, String setting, int byPage, int byHudi, int logs) {
        String[] option = option(setting);
        TestTable table = new TestTable(
                folder,
                "hoodie.datasource.write.table.type",
                type,
                "hoodie.index.type",
                index,
                "hoodie.bucket.index.num.buckets",
                "1",
                option[0],
                option[1]);
        table.write("(1,'a',5,'old'), (2,'a',5,'old'), (3,'b',5,'old'), (4,'b',5,'old')");
        table.write(
                "(1,'a',6,'first'), (1,'a',6,'new'), (2,'a',4,'late'), (3,'b',5,'tie'), (5,'a',1,'added'), (6,'c',1,'added')");

        assertThat(table.contents())
                .containsExactly("1/a/new", "2/a/old", "3/b/tie", "4/b/old", "5/a/added", "6/c/added");
        assertThat(Stream.of("rowsIn", "rowsSuperseded", "rowsInserted", "rowsUpdated", "filesCreated")
                        .map(table::figure))
                .containsExactly(6L, 1L, 2L, 2L, 1L);
        assertThat(Stream.of("filesMergedByPage", "filesMergedByHudi", "logFiles")
                        .map(key -> (int) table.figure(key)))
                .containsExactly(byPage, byHudi, logs);
        assertThat(table.summary().path("hudiHandleReason").asText())
                .isEqualTo(byHudi == 0 ? "" : HudiHandle.WRITE_SUPPORT.name());
    }

    @ParameterizedTest
    @CsvSource({"GLOBAL_SIMPLE, b", "RECORD_INDEX, a"})
    void aGlobalIndexKeepsOneRowForEachKey(String index, String partition) {
        TestTable table = new TestTable(
                folder,
                "hoodie.index.type",
                index,
                "hoodie.metadata.enable",
                "true",
                "hoodie.metadata.record.index.enable",
                "true");
        table.write("(1,'a',5,'old'), (2,'a',5,'old'), (3,'a',5,'old')");
        table.write("(1,'b',6,'new'), (2,'b',4,'late')");
        assertThat(table.figure("filesMergedByPage")).isEqualTo(1);
        table.write("(3,'b',0,'gone')", "hoodie.datasource.write.operation", "delete");

        assertThat(table.contents()).containsExactly("1/" + partition + "/new", "2/a/old");
    }

    @Test
    void aLateDeleteInALogKeepsItsNestedOrderingValue() {
        TestTable table = new TestTable(folder, TYPE, "MERGE_ON_READ", "hoodie.table.ordering.fields", "meta.ts");
        String[] columns = {"id", "p", "v", "named_struct('ts', ts) meta", "v = 'gone' _hoodie_is_deleted"};
        table.write(table.rows("(1,'a',10,'kept'), (2,'a',10,'old')").selectExpr(columns));
        table.write(table.rows("(1,'a',5,'gone'), (2,'a',11,'gone')").selectExpr(columns));

        assertThat(table.figure("logFiles")).isEqualTo(1);
        assertThat(table.contents()).containsExactly("1/a/kept");
    }

    @Test
    void aLogDeletesEveryCopyOfAKey() {
        TestTable table = new TestTable(folder, TYPE, "MERGE_ON_READ");
        table.write("(1,'a',1,'one'), (1,'a',1,'two'), (2,'a',1,'kept')", OPERATION, "insert");
        table.write("(1,'a',1,'gone')", OPERATION, "delete");

        assertThat(table.contents()).containsExactly("2/a/kept");
    }

    @Test
    void aPayloadThatIgnoresOrderingTakesALateDelete() {
        TestTable table = new TestTable(
                folder,
                "hoodie.write.table.version",
                "8",
                "hoodie.datasource.write.payload.class",
                AWSDmsAvroPayload.class.getName());
        table.write(table.rows("(1,'a',5,'old'), (2,'a',5,'kept')").selectExpr("*", "'I' Op"));
        table.write(table.rows("(1,'a',4,'gone')").selectExpr("*", "'D' Op"));

        assertThat(table.contents()).containsExactly("2/a/kept");
    }

    @Tag("wide")
    @ParameterizedTest
    @CsvSource({
        "COPY_ON_WRITE, false, hoodie.table.cdc.enabled=false",
        "COPY_ON_WRITE, true, hoodie.table.cdc.enabled",
        "COPY_ON_WRITE, true, " + HUDIS_HANDLES,
        "MERGE_ON_READ, true, hoodie.table.cdc.enabled=false"
    })
    void partitionValuesWithSpareSlashesKeepTheirRows(String type, String timelineServer, String setting) {
        String[] option = option(setting);
        TestTable table =
                new TestTable(folder, TYPE, type, "hoodie.embed.timeline.server", timelineServer, option[0], option[1]);

        // Only the legacy writer starts such partitions.
        table.write(
                        "(1,'a/',1,'old'), (2,'b//c',1,'old')",
                        DataFrameOptions.ENABLE,
                        "false",
                        "hoodie.embed.timeline.server",
                        "false")
                .write("(1,'a/',2,'new'), (2,'b//c',2,'new')");

        assertThat(table.contents()).containsExactly("1/a//new", "2/b//c/new");
    }

    @Test
    void smallFilesThatGetTheirMarkersTogetherAreAllKept() {
        TestTable table = new TestTable(folder, "hoodie.embed.timeline.server", "true");
        Dataset<Row> rows = TestSpark.session().range(24).selectExpr("id", "string(id) p", "1 ts", "'old' v");

        table.write(rows.where("id < 20")).write(rows.withColumn("v", functions.lit("new")));

        assertThat(table.contents()).hasSize(24).allMatch(row -> row.endsWith("/new"));
        assertThat(table.figure("filesMergedByPage")).isEqualTo(20);
    }

    @Test
    void smallFilesThatTurnOutToNeedConvertingAreNoEarlyConflict() {
        TestTable table = new TestTable(
                folder,
                "hoodie.embed.timeline.server",
                "true",
                "hoodie.write.concurrency.mode",
                "optimistic_concurrency_control",
                "hoodie.write.lock.provider",
                "org.apache.hudi.client.transaction.lock.InProcessLockProvider",
                "hoodie.write.concurrency.early.conflict.detection.enable",
                "true");
        Dataset<Row> rows = TestSpark.session().range(20).selectExpr("id", "string(id) p", "1 ts", "1 v");

        table.write(rows).write(rows.withColumn("v", functions.lit(2L)));

        assertThat(table.contents()).hasSize(20).allMatch(row -> row.endsWith("/2"));
        assertThat(table.figure("filesMergedByPage")).isEqualTo(20);
    }

    @Test
    void sparkRecordsKeepNullElementsAndAncientDates() {
        TestTable table = new TestTable(
                folder,
                "hoodie.write.record.merge.custom.implementation.classes",
                DefaultSparkRecordMerger.class.getName());
        table.write(table.rows("(1,'a',1,'v')").selectExpr("*", "array(1, null) list", "date'1500-01-01' day"));

        assertThat(TestSpark.session()
                        .read()
                        .parquet(table.path() + "/a")
                        .selectExpr("concat(string(list), day)")
                        .first()
                        .getString(0))
                .isEqualTo("[1, null]1500-01-01");
    }

    @Test
    void aSizeBelowThatOfTheBloomFilterDoesNotMakeAFileForEachRow() {
        TestTable table = new TestTable(folder, "hoodie.parquet.max.file.size", "65536");
        table.write(TestSpark.session().range(500).selectExpr("id", "'a' p", "1 ts"));

        assertThat(table.figure("filesCreated")).isEqualTo(1);
    }

    @Test
    void aBucketWithTwoFileGroupsIsRefused() throws IOException {
        TestTable table = new TestTable(folder, "hoodie.index.type", "BUCKET", "hoodie.bucket.index.num.buckets", "1")
                .write("(1,'a',1,'old')");
        Path file =
                Path.of(table.path(), table.lastCommit().getWriteStats().get(0).getPath());
        // A file's name starts with its bucket, and the rest of its file group's id follows.
        Files.copy(file, file.resolveSibling(file.getFileName().toString().replaceFirst("-\\w+", "-copy")));

        assertThatThrownBy(() -> table.write("(1,'a',2,'new')"))
                .hasStackTraceContaining(Refusal.BUCKET_CONFLICT.tag())
                .hasStackTraceContaining("bucket 00000000 of partition 'a'");
        assertThat(table.contents()).containsOnly("1/a/old");
    }

    @Test
    void aDamagedPageFailsTheWriteAndCommitsNothing() throws IOException {
        TestTable table = new TestTable(folder).write("(1,'a',1,'old'), (2,'a',1,'old')");
        Path file =
                Path.of(table.path(), table.lastCommit().getWriteStats().get(0).getPath());
        ColumnChunkMetaData chunk = ParquetUtils.readMetadata(
                        table.metaClient().getStorage(), new StoragePath(file.toString()))
                .getBlocks()
                .get(0)
                .getColumns()
                .get(8);
        byte[] bytes = Files.readAllBytes(file);
        bytes[(int) (chunk.getStartingPos() + chunk.getTotalSize() - 1)] ^= 1;
        Files.write(file, bytes);
        // Hadoop's own checksum would notice first, on a local disk only.
        Files.delete(file.resolveSibling("." + file.getFileName() + ".crc"));

        assertThatThrownBy(() -> table.write("(1,'a',2,'new')"))
                .hasStackTraceContaining(Refusal.DAMAGED_FILE.tag())
                .hasStackTraceContaining("CRC check");
        assertThat(table.metaClient()
                        .getCommitsTimeline()
                        .filterCompletedInstants()
                        .countInstants())
                .isEqualTo(1);
    }

    /** A key alone is switched on. */
    private static String[] option(String setting) {
        return (setting.contains("=") ? setting : setting + "=true").split("=", 2);
    }
}
