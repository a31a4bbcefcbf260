package org.apache.hudi.dataframe.mirror.hooks;

import java.io.IOException;
import java.util.function.Supplier;
import org.apache.hudi.dataframe.mirror.sync.MirrorOptions;
import org.apache.hudi.dataframe.mirror.sync.Sync;
import org.apache.hudi.dataframe.mirror.table.HudiTable;
import org.apache.hudi.exception.HoodieException;
import org.apache.spark.sql.SparkSession;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Accompanies the writes to one table whose mirror is on. */
record Follower(SparkSession spark, Supplier<String> path, MirrorOptions options) {
    private static final Logger LOG = LoggerFactory.getLogger(Follower.class);

    <T> T around(Supplier<T> write) {
        T result;
        try {
            result = ThreeLevelLists.during(spark.sparkContext().hadoopConfiguration(), write);
        } catch (Exception failure) {
            // It may have committed, and failed only in an inline service or the sync to a metastore.
            try {
                catchUp();
            } catch (Exception | LinkageError e) {
                failure.addSuppressed(e);
            }
            throw failure;
        }
        sync();
        return result;
    }

    /** By default a failure is only logged, since a caller that saw it would write the committed rows again. */
    void sync() {
        try {
            catchUp();
        } catch (Exception | LinkageError e) {
            HoodieException failure = new HoodieException(
                    "The data is committed to the Hudi table, so do not repeat the write. " + e.getMessage(), e);
            if (options.failsWrites()) {
                throw failure;
            }
            LOG.error(failure.getMessage(), e);
        }
    }

    private void catchUp() throws IOException {
        String folder = path.get();
        if (HudiTable.exists(spark.sessionState().newHadoopConf(), folder)) {
            new Sync(spark, folder, options, LOG::debug).run().forEach(outcome -> LOG.info("{}: {}", folder, outcome));
        }
    }

    /** As a plan shows it. */
    @Override
    public String toString() {
        return options.formats().toString();
    }
}
