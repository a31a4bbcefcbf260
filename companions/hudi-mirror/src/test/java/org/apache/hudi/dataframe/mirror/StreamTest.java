package org.apache.hudi.dataframe.mirror;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import org.apache.hudi.dataframe.mirror.harness.Disk;
import org.apache.hudi.dataframe.mirror.harness.Sessions;
import org.apache.hudi.dataframe.mirror.harness.TestTable;
import org.apache.hudi.dataframe.mirror.harness.Values;
import org.apache.spark.sql.streaming.StreamingQuery;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("wide")
class StreamTest {
    private final Path source = Sessions.newFolder();

    private StreamingQuery start(TestTable table, int from, int to, int version) {
        arrive(table, from, to, version);
        try {
            return table.writer()
                    .readStream()
                    .schema(Values.PLAIN)
                    .parquet(source.resolve("rows").toString())
                    .writeStream()
                    .format("hudi")
                    .options(table.writeOptions())
                    .option("checkpointLocation", source.resolve("checkpoint").toString())
                    .start(table.path);
        } catch (Exception e) {
            throw new IllegalStateException(e);
        }
    }

    private void arrive(TestTable table, int from, int to, int version) {
        Values.rows(table.writer(), Values.PLAIN, from, to, version)
                .write()
                .mode("append")
                .parquet(source.resolve("rows").toString());
    }

    @ParameterizedTest
    @ValueSource(strings = {TestTable.NATIVE, TestTable.LEGACY})
    void aCompactionThatEndsAfterTheLastBatchIsMirrored(String writer) throws Exception {
        TestTable table = new TestTable(
                Sessions.crowdedWriter(),
                Sessions.newFolder(),
                writer,
                TestTable.ON,
                TestTable.QUICK,
                TestTable.MERGE_ON_READ,
                "hoodie.mirror.read.optimized=true;hoodie.compact.inline.max.delta.commits=2");
        StreamingQuery query = start(table, 0, 6, 1);
        query.processAllAvailable();
        arrive(table, 0, 6, 2);
        query.processAllAvailable();
        for (Thread thread : Thread.getAllStackTraces().keySet()) {
            if (thread.getName().equals("hoodie-mirror-services")) {
                thread.join(120_000);
            }
        }
        assertThat(query.lastProgress().sink().description())
                .startsWith(writer.equals(TestTable.NATIVE) ? "HoodieDataFrameSink" : "HoodieStreamingSink");
        query.stop();
        assertThat(table.read("iceberg").where("ts = 2").count()).isEqualTo(6);
        table.assertMirrored();
    }

    @ParameterizedTest
    @ValueSource(strings = {TestTable.NATIVE, TestTable.LEGACY})
    void aStreamThatAFailedSyncHasEndedWritesNoBatchTwice(String writer) throws Exception {
        TestTable table =
                new TestTable(writer, TestTable.ON, TestTable.QUICK, "hoodie.datasource.write.operation=insert");
        Disk.during(
                Disk.killedAfter(0),
                () -> assertThatThrownBy(start(table, 0, 6, 1)::processAllAvailable)
                        .hasMessageContaining("The data is committed"));
        StreamingQuery again = start(table, 6, 8, 1);
        again.processAllAvailable();
        again.stop();
        assertThat(table.hudi().count()).isEqualTo(8);
        table.assertMirrored();
    }
}
