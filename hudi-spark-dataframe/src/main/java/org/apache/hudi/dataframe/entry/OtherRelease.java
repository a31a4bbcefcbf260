package org.apache.hudi.dataframe.entry;

import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.hudi.dataframe.planning.DataFrameOptions;
import org.apache.hudi.dataframe.planning.OptionSources;
import org.apache.hudi.dataframe.reasons.Fallback;
import org.apache.hudi.dataframe.reasons.Reason;
import org.apache.hudi.dataframe.shim.Versions;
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

    public static List<Reason> reasons() {
        return Versions.untested().stream().map(Fallback.OTHER_RELEASE::of).toList();
    }

    /** Lets a write go on to the legacy writer. If its flag is on, this warns the first time, or throws. */
    public static void admit(SparkSession spark, Map<String, String> writeOptions) {
        DataFrameOptions options = DataFrameOptions.of(new OptionSources(spark, writeOptions));
        if (!options.enabled()) {
            return;
        }
        String message = options.admit(Reason.joined(reasons()));
        if (!WARNED.getAndSet(true)) {
            LOG.warn("{}. Using the legacy writer for every write.", message);
        }
    }
}
