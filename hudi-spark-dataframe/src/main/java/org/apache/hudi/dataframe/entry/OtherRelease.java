package org.apache.hudi.dataframe.entry;

import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.hudi.dataframe.planning.DataFrameOptions;
import org.apache.hudi.dataframe.planning.OptionSources;
import org.apache.hudi.dataframe.shim.Versions;
import org.apache.hudi.exception.HoodieNotSupportedException;
import org.apache.spark.sql.SparkSession;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * All that the jar does on a Spark or Hudi that it is not tested with. What this class reaches must link on every
 * release of both, and on Scala 2.13.
 */
public final class OtherRelease {
    private static final Logger LOG = LoggerFactory.getLogger(OtherRelease.class);
    private static final AtomicBoolean WARNED = new AtomicBoolean();

    private OtherRelease() {}

    public static boolean isRunning() {
        return !Versions.untested().isEmpty();
    }

    /** Lets a write go on to the legacy writer. If its flag is on, this warns the first time, or throws. */
    public static void admit(SparkSession spark, Map<String, String> writeOptions) {
        DataFrameOptions options = DataFrameOptions.of(new OptionSources(spark, writeOptions));
        if (!options.enabled()) {
            return;
        }
        String message = "Cannot write on the DataFrame path with " + String.join("; ", Versions.untested());
        if (options.fallback() == DataFrameOptions.Fallback.FAIL) {
            throw new HoodieNotSupportedException(
                    message + ". Nothing was written, as " + DataFrameOptions.FALLBACK + "=fail.");
        }
        if (!WARNED.getAndSet(true)) {
            LOG.warn("{}. Using the legacy writer for every write.", message);
        }
    }
}
