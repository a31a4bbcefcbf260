package org.apache.hudi.dataframe.routing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.nio.file.Path;
import org.apache.hudi.dataframe.TestSpark;
import org.apache.hudi.dataframe.TestTable;
import org.apache.hudi.dataframe.planning.DataFrameOptions;
import org.apache.spark.unsafe.types.UTF8String;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A sample of the batch overrules a profiler that is far off, so sizes alone would not show a broken one. */
class ProfilersTest {
    private static final UTF8String PARTITION = UTF8String.fromString("a");

    @TempDir
    Path folder;

    @Test
    void bothScaleTheLastCommitToTheNewRows() {
        TestTable table = new TestTable(folder, DataFrameOptions.PROFILER, "shuffle_stats")
                .write(TestSpark.session().range(1000).selectExpr("id", "'a' p", "1 ts", "md5(string(id)) v"));
        double fileBytes = table.lastCommit().fetchTotalBytesWritten();
        CommitHistory history = new CommitHistory(table.metaClient(), 5);
        // Twice the rows, and three times the shuffle bytes.
        Workload workload = new Workload(0, 0);
        workload.add(PARTITION, null, 2000, 500_000);
        long[] blocks = new long[HoodieRoutingShuffle.EXACT_REDUCERS];
        blocks[HoodieRoutingShuffle.reducer(PARTITION, null, blocks.length)] =
                3 * Long.parseLong(table.lastCommit().getMetadata(ShuffleStatsProfiler.SHUFFLE_BYTES));
        Workload.Load newKeys = workload.partitions().get(PARTITION).newKeys;

        assertThat(new MetadataSizingProfiler(history).fileBytes(PARTITION, newKeys))
                .hasValueCloseTo(2 * fileBytes, withinPercentage(0.1));
        assertThat(new ShuffleStatsProfiler(new HoodieRoutingShuffle.MapOutput(workload, blocks, 1), history)
                        .fileBytes(PARTITION, newKeys))
                .hasValueCloseTo(3 * fileBytes, withinPercentage(0.1));
    }
}
