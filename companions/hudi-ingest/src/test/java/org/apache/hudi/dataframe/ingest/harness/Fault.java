package org.apache.hudi.dataframe.ingest.harness;

import java.util.Set;
import org.apache.hudi.callback.HoodieWriteCommitCallback;
import org.apache.hudi.callback.common.HoodieWriteCommitCallbackMessage;
import org.apache.hudi.client.validator.SparkPreCommitValidator;
import org.apache.hudi.common.engine.HoodieEngineContext;
import org.apache.hudi.config.HoodieWriteConfig;
import org.apache.hudi.table.HoodieSparkTable;
import org.apache.spark.sql.Dataset;

/** Ends a round on one side of its commit: by an exception, or with {@code -Dfault.halts=true} by the death of the JVM. */
public enum Fault {
    NONE,
    /** The files are written, and the instant is pending. */
    BEFORE_COMMIT,
    AFTER_COMMIT;

    public static final int HALTED = 137;

    public Pipeline in(Pipeline pipeline) {
        return pipeline.set("hoodie.precommit.validators", this == BEFORE_COMMIT ? Before.class.getName() : null)
                .set("hoodie.write.commit.callback.on", String.valueOf(this == AFTER_COMMIT))
                .set("hoodie.write.commit.callback.class", After.class.getName());
    }

    private static void strike() {
        if (Boolean.getBoolean("fault.halts")) {
            Runtime.getRuntime().halt(HALTED);
        }
        throw new IllegalStateException("Struck");
    }

    @SuppressWarnings({"rawtypes", "unchecked"})
    public static final class Before extends SparkPreCommitValidator {
        public Before(HoodieSparkTable table, HoodieEngineContext context, HoodieWriteConfig config) {
            super(table, context, config);
        }

        @Override
        protected void validateRecordsBeforeAndAfter(Dataset before, Dataset after, Set partitions) {
            strike();
        }
    }

    public static final class After implements HoodieWriteCommitCallback {
        public After(HoodieWriteConfig config) {}

        @Override
        public void call(HoodieWriteCommitCallbackMessage message) {
            strike();
        }
    }
}
