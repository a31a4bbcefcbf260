package org.apache.hudi.dataframe.parity;

import static org.apache.hudi.dataframe.parity.harness.Batch.rows;
import static org.apache.hudi.dataframe.parity.harness.Options.BUCKET;
import static org.apache.hudi.dataframe.parity.harness.Options.INSERT_OVERWRITE;
import static org.apache.hudi.dataframe.parity.harness.Options.ORDERED;
import static org.apache.hudi.dataframe.parity.harness.Options.WRITE;
import static org.apache.hudi.dataframe.parity.harness.Options.key;
import static org.apache.hudi.dataframe.parity.harness.Parity.table;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import org.apache.hudi.callback.HoodieWriteCommitCallback;
import org.apache.hudi.callback.common.HoodieWriteCommitCallbackMessage;
import org.apache.hudi.config.HoodieWriteConfig;
import org.apache.hudi.dataframe.parity.harness.Parity;
import org.apache.hudi.dataframe.parity.harness.Release;
import org.apache.hudi.dataframe.reasons.Refusal;
import org.apache.hudi.exception.HoodieClusteringUpdateException;
import org.apache.spark.sql.SaveMode;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Writes whose right result depends on the release of Hudi. The legacy writer of that release is the judge. */
@Tag("every-pair")
class ReleasesTest {
    @Test
    void takesASavesOptionsFromTheSession() {
        table().write(rows("(1,'a',1,'old')"))
                .step(table -> {
                    table.spark().conf().set("spark." + WRITE + "operation", "insert");
                    try {
                        table.write(rows("(1,'a',2,'new')"));
                    } finally {
                        table.spark().conf().unset("spark." + WRITE + "operation");
                    }
                })
                .expectCount(Release.HUDI_1_2_1 ? 2 : 1);
    }

    @Test
    void bucketsByKeyFieldsThatHaveSpacesBetweenThem() {
        String keys = "(1,'a',1,'u'), (1,'a',1,'v'), (1,'a',1,'w'), (1,'a',1,'x'), (1,'a',1,'y')";
        table(key("id, v"), BUCKET, "hoodie.bucket.index.num.buckets=5")
                .alternating()
                .write(rows(keys))
                .write(rows(keys).set("ts", 2L))
                .expectCounts("ts", "2=5");
    }

    @Test
    void namesThePartitionsOfSlashedDates() {
        Parity tables = table(WRITE + "slash.separated.date.partitioning=true")
                .write(rows("(1,'2024-01-02',1,'v')"))
                .expect("_path", Release.HUDI_1_1 ? "2024-01-02" : "2024/01/02");
        if (Release.HUDI_1_1 || Release.HUDI_1_2_1) {
            tables.write(rows("(2,'x--y',1,'v'), (3,'-z',1,'v')"))
                    .expectMatches(2, "p in ('x--y', '-z') and p = _hoodie_partition_path");
        }
    }

    @Test
    void takesOrRefusesANewRowWithoutAnOrderingValue() {
        Parity tables = table(ORDERED).write(rows("(1,'a',1,'v')"));
        if (Release.HUDI_1_2_1) {
            tables.refusing(Refusal.NULL_ORDERING_VALUE, IllegalArgumentException.class, "'ts'");
        }
        tables.write(rows("(2,'a',null,'v')")).expectCount(Release.HUDI_1_2_1 ? 1 : 2);
    }

    @Test
    void overwritesOrKeepsFilesThatAwaitClustering() {
        Parity tables = table().write(
                        rows("(1,'a',1,'old')"),
                        "hoodie.clustering.schedule.inline=true;hoodie.clustering.async.max.commits=1")
                .check(state -> assertThat(state.actions()).endsWith("step 1 clustering REQUESTED"));
        if (Release.HUDI_1_2_1) {
            tables.refusing(HoodieClusteringUpdateException.class);
        }
        tables.write(rows("(3,'a',1,'new')"), INSERT_OVERWRITE).expect("v", Release.HUDI_1_2_1 ? "old" : "new");
    }

    @Test
    void anOverwriteOutlivesOrReportsAFailedCallback() {
        Parity tables = table().write(rows("(1,'a',1,'old')"))
                .with("hoodie.write.commit.callback.on=true;hoodie.write.commit.callback.class="
                        + FailingCallback.class.getName())
                .step(table -> {
                    Throwable failure = catchThrowable(() -> table.writer(rows("(2,'a',1,'new')"))
                            .mode(SaveMode.Overwrite)
                            .save());
                    assertThat(failure == null).as("%s", failure).isEqualTo(Release.HUDI_1_2_1);
                });
        tables.expect("v", "new");
    }

    /** Public, for Hudi to load. */
    public static final class FailingCallback implements HoodieWriteCommitCallback {
        public FailingCallback(HoodieWriteConfig config) {}

        @Override
        public void call(HoodieWriteCommitCallbackMessage message) {
            throw new IllegalStateException("The listener is down");
        }
    }
}
