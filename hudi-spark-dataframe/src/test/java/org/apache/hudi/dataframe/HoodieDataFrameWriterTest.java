package org.apache.hudi.dataframe;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** One history through each way that the writer has; the parity tests hold the details to the legacy writer. */
class HoodieDataFrameWriterTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource({
        "COPY_ON_WRITE, SIMPLE, hoodie.embed.timeline.server, 2, 0, 0",
        "COPY_ON_WRITE, BUCKET, hoodie.metadata.enable, 2, 0, 0",
        "COPY_ON_WRITE, BLOOM, hoodie.table.cdc.enabled, 0, 2, 0",
        "MERGE_ON_READ, SIMPLE, hoodie.metadata.enable, 1, 0, 1"
    })
    void upsertsEachFileItsWay(String type, String index, String switchedOn, int byPage, int byHudi, int logs) {
        TestTable table = new TestTable(
                folder,
                "hoodie.datasource.write.table.type",
                type,
                "hoodie.index.type",
                index,
                "hoodie.bucket.index.num.buckets",
                "1",
                switchedOn,
                "true");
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
}
