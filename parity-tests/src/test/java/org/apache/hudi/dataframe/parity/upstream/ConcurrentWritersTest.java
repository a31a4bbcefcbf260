package org.apache.hudi.dataframe.parity.upstream;

import static org.apache.hudi.dataframe.parity.harness.Batch.rows;
import static org.apache.hudi.dataframe.parity.harness.Options.COW;
import static org.apache.hudi.dataframe.parity.harness.Options.METADATA;
import static org.apache.hudi.dataframe.parity.harness.Options.MOR;
import static org.apache.hudi.dataframe.parity.harness.Options.NO_PADDING;
import static org.apache.hudi.dataframe.parity.harness.Options.OPTIMISTIC;
import static org.apache.hudi.dataframe.parity.harness.Parity.table;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.commons.io.FileUtils;
import org.apache.hudi.client.WriteStatus;
import org.apache.hudi.client.validator.SparkPreCommitValidator;
import org.apache.hudi.common.data.HoodieData;
import org.apache.hudi.common.engine.HoodieEngineContext;
import org.apache.hudi.config.HoodieWriteConfig;
import org.apache.hudi.dataframe.parity.harness.Batch;
import org.apache.hudi.dataframe.parity.harness.Parity;
import org.apache.hudi.dataframe.parity.harness.Upstream;
import org.apache.hudi.dataframe.parity.harness.Variants;
import org.apache.hudi.dataframe.parity.harness.Wide;
import org.apache.hudi.exception.HoodieWriteConflictException;
import org.apache.hudi.table.HoodieSparkTable;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Test;

/** Optimistic concurrency, with a rival that commits between a write's files and its commit. */
class ConcurrentWritersTest {
    private static final Map<String, Runnable> RIVALS = new ConcurrentHashMap<>();
    private static final String RETRIES = "hoodie.write.num.retries.on.conflict.failures=";

    @Test
    @Upstream(cow = "testCopyOnWriteConcurrentUpdates")
    void retriesAfterAConflict() {
        table(OPTIMISTIC, RETRIES + 2)
                .write(rows("(1,'a',1,'first')"))
                .step(racing(rows("(1,'a',1,'ours'), (2,'a',1,'ours')"), rows("(1,'a',1,'rival'), (3,'a',1,'rival')")))
                .expect("id,v", "1,ours", "2,ours", "3,rival")
                .check(state -> assertThat(state.commits()).hasSize(3));
    }

    @Wide
    @Variants({COW, MOR})
    void failsOnAConflictWithoutRetries(String type) {
        Parity.Step race = racing(rows("(1,'a',1,'ours'), (2,'a',1,'ours')"), rows("(1,'a',1,'rival')"));
        // Hudi's reader hides the winner's log behind a base file that the loser has padded and not committed.
        table(type, OPTIMISTIC, RETRIES + 0, NO_PADDING)
                .write(rows("(1,'a',1,'first')"))
                .step(table ->
                        assertThatThrownBy(() -> race.run(table)).isInstanceOf(HoodieWriteConflictException.class))
                .expect("id,v", "1,rival");
    }

    /** Without the metadata table the winner's log is hidden until the loser is rolled back, and must outlive that. */
    @Wide
    @Test
    void aFileWhoseLogIsHiddenIsNotPadded() {
        Parity.Step race = racing(rows("(1,'a',1,'ours'), (2,'a',1,'ours')"), rows("(1,'a',1,'rival')"));
        table(MOR, OPTIMISTIC, RETRIES + 0, "hoodie.clean.automatic=false")
                .withoutLegacy()
                .write(rows("(1,'a',1,'first')"))
                .step(table -> {
                    assertThatThrownBy(() -> race.run(table)).isInstanceOf(HoodieWriteConflictException.class);
                    table.write(rows("(3,'a',1,'added')"));
                    FileUtils.deleteDirectory(
                            table.directory().resolve(".hoodie/.heartbeat").toFile());
                    table.write(rows("(4,'b',1,'added')"), "hoodie.clean.automatic=true");
                })
                .expect("id,v", "1,rival", "3,added", "4,added");
    }

    @Wide
    @Test
    void commitsBesideAWriterOfOtherFiles() {
        table(OPTIMISTIC, METADATA, RETRIES + 0)
                .write(rows("(1,'a',1,'first'), (2,'b',1,'first')"))
                .step(racing(rows("(1,'a',1,'ours')"), rows("(2,'b',1,'rival')")))
                .expect("id,v", "1,ours", "2,rival");
    }

    private static Parity.Step racing(Batch ours, Batch rival) {
        return table -> {
            RIVALS.put(table.path(), () -> table.write(rival));
            table.write(ours, "hoodie.precommit.validators=" + RunRival.class.getName());
        };
    }

    /** Hudi calls validators after the files are written and before it takes the lock to commit. */
    public static final class RunRival<T, I, K, O extends HoodieData<WriteStatus>>
            extends SparkPreCommitValidator<T, I, K, O> {
        public RunRival(HoodieSparkTable<T> table, HoodieEngineContext context, HoodieWriteConfig config) {
            super(table, context, config);
        }

        @Override
        protected void validateRecordsBeforeAndAfter(Dataset<Row> before, Dataset<Row> after, Set<String> partitions) {
            Optional.ofNullable(RIVALS.remove(getWriteConfig().getBasePath())).ifPresent(Runnable::run);
        }
    }
}
