package org.apache.hudi.dataframe.parity.upstream;

import static org.apache.hudi.dataframe.parity.harness.Options.DELETE;
import static org.apache.hudi.dataframe.parity.harness.Options.INSERT;
import static org.apache.hudi.dataframe.parity.harness.Options.INSERT_OVERWRITE;
import static org.apache.hudi.dataframe.parity.harness.Options.MOR;
import static org.apache.hudi.dataframe.parity.harness.Options.PARQUET_LOGS;
import static org.apache.hudi.dataframe.parity.harness.Options.SPARK_RECORDS;
import static org.apache.hudi.dataframe.parity.harness.Options.VERSION_6;
import static org.apache.hudi.dataframe.parity.harness.Options.VERSION_8;
import static org.apache.hudi.dataframe.parity.harness.Options.WRITE;
import static org.apache.hudi.dataframe.parity.harness.Options.clusterEvery;
import static org.apache.hudi.dataframe.parity.harness.Options.keyGenerator;
import static org.apache.hudi.dataframe.parity.harness.Options.partition;
import static org.apache.hudi.dataframe.parity.upstream.Trips.P1;
import static org.apache.hudi.dataframe.parity.upstream.Trips.P2;
import static org.apache.hudi.dataframe.parity.upstream.Trips.P3;
import static org.apache.hudi.dataframe.parity.upstream.Trips.tripTable;
import static org.apache.hudi.dataframe.parity.upstream.Trips.trips;
import static org.apache.hudi.dataframe.parity.upstream.Trips.updates;
import static org.assertj.core.api.Assertions.assertThat;

import org.apache.hudi.client.SparkRDDWriteClient;
import org.apache.hudi.common.model.WriteOperationType;
import org.apache.hudi.common.util.Option;
import org.apache.hudi.dataframe.parity.harness.Batch;
import org.apache.hudi.dataframe.parity.harness.Commit;
import org.apache.hudi.dataframe.parity.harness.Difference.Kind;
import org.apache.hudi.dataframe.parity.harness.Parity;
import org.apache.hudi.dataframe.parity.harness.Upstream;
import org.apache.hudi.dataframe.parity.harness.Variants;
import org.apache.hudi.dataframe.parity.harness.Wide;
import org.junit.jupiter.api.Test;

/** Writes followed by clustering or compaction, and writes while one is under way. */
class TableServicesTest {
    @Variants({"", SPARK_RECORDS + PARQUET_LOGS})
    @Upstream(mor = "testClusteringSamePrecombine")
    void clusteringKeepsUpdatesThatTied(String records) {
        tripTable(MOR, clusterEvery(2, "_row_key"), WRITE + "row.writer.enable=false", records)
                .overwrite(trips(0, 10).set("partition", P1))
                .write(updates(0, 5, "second").set("partition", P1))
                .expectCounts("rider", "first=5 second=5")
                .check(state -> assertThat(state.actions()).endsWith("step 2 replacecommit CLUSTER"));
    }

    @Wide
    @Variants({"", SPARK_RECORDS + PARQUET_LOGS})
    @Upstream(mor = "testClusteringSamePrecombineWithDelete")
    void clusteringKeepsDeletesThatTied(String records) {
        tripTable(MOR, clusterEvery(2, "_row_key"), WRITE + "row.writer.enable=false", records)
                .overwrite(trips(0, 10))
                .write(trips(0, 5), DELETE)
                .expectCount(5)
                .check(state -> assertThat(state.actions()).endsWith("step 2 replacecommit CLUSTER"));
    }

    @Wide
    @Variants({"COMPLETED " + VERSION_8, "INFLIGHT " + VERSION_6, "INFLIGHT " + VERSION_8})
    @Upstream(cow = "testInsertOverwriteCluster")
    void countsOverwritesTowardsInlineClustering(String variant) {
        String[] values = variant.split(" ", -1);
        Batch overwrite = updates(100, 110, "second").set("partition", P1);
        Parity table = tripTable(
                        values[1], clusterEvery(2, "_row_key"), "hoodie.clustering.plan.strategy.max.num.groups=1")
                // The forgotten commit has no markers left, so only a listing finds its files to roll back.
                .with("hoodie.rollback.using.markers=false")
                .overwrite(trips(0, 100).set("partition", P2), INSERT)
                .write(overwrite, INSERT_OVERWRITE)
                .check(state -> assertThat(state.actions()).endsWith("step 2 replacecommit CLUSTER"));
        if (values[0].equals("INFLIGHT")) {
            table.step(Trips::forgetLastCommit);
        }
        table.write(overwrite.set("partition", P3), INSERT_OVERWRITE)
                .write(overwrite.set("partition", P3), INSERT_OVERWRITE)
                .expectCount(120)
                .check(state -> assertThat(state.commits())
                        .extracting(Commit::operation)
                        .filteredOn(WriteOperationType.CLUSTER::equals)
                        .hasSize(2));
    }

    @Wide
    @Test
    @Upstream(mor = "testReadOptimizedQueryAfterInflightCompactionAndCompletedDeltaCommit")
    void appendsWhileACompactionIsInFlight() {
        tripTable(MOR, partition(""), keyGenerator("Nonpartitioned"), "hoodie.compact.inline=false")
                .overwrite(trips(0, 10))
                .write(updates(0, 10, "second"))
                .step(table -> {
                    try (SparkRDDWriteClient<?> client = table.client("hoodie.compact.inline.max.delta.commits=1")) {
                        client.compact(client.scheduleCompaction(Option.empty()).get());
                    }
                })
                .write(updates(0, 5, "third").plus(updates(10, 11, "third")))
                .expectCounts("rider", "second=5 third=6")
                .expectCounts(Kind.READ_OPTIMIZED, "rider", "first=10 third=1")
                .check(state -> assertThat(state.actions()).contains("step 3 compaction INFLIGHT"));
    }
}
