package org.apache.hudi.dataframe.entry;

import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.hudi.dataframe.planning.DataFrameOptions;
import org.apache.hudi.dataframe.planning.OptionSources;
import org.apache.hudi.dataframe.reasons.Fallback;
import org.apache.hudi.dataframe.reasons.Reason;
import org.apache.hudi.dataframe.shim.Versions;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.internal.SQLConf;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * All that the jar does on a Spark or Hudi that is neither tested nor certified. What this class reaches must link on every
 * release of both, and on either Scala.
 */
public final class OtherRelease {
    private static final Logger LOG = LoggerFactory.getLogger(OtherRelease.class);
    private static final AtomicBoolean WARNED = new AtomicBoolean();
    private static final boolean TESTED = Versions.RUNNING.areTested();

    private OtherRelease() {}

    public static boolean isRunning(SparkSession spark) {
        return !TESTED
                && !(Versions.RUNNING.suitJar() && Versions.RUNNING.pair().equals(certified(spark)));
    }

    /** From the session alone: it is asked for every query, and so before any of Hudi's classes may be touched. */
    private static String certified(SparkSession spark) {
        SQLConf session = spark.sessionState().conf();
        return session.getConfString(
                        DataFrameOptions.CERTIFIED, session.getConfString("spark." + DataFrameOptions.CERTIFIED, ""))
                .strip();
    }

    public static Reason reason(SparkSession spark) {
        if (!Versions.RUNNING.suitJar()) {
            return otherJar();
        }
        String other = certified(spark);
        return Fallback.OTHER_RELEASE.of(
                Versions.RUNNING + (other.isEmpty() ? "" : ", but " + DataFrameOptions.CERTIFIED + "=" + other));
    }

    public static Reason otherJar() {
        return Fallback.OTHER_JAR.of(Versions.RUNNING + ", while this jar is built for " + Versions.ofJar());
    }

    /** Lets a write go on to the legacy writer. If its flag is on, this warns the first time, or throws. */
    public static void admit(SparkSession spark, Map<String, String> writeOptions) {
        DataFrameOptions options = DataFrameOptions.of(new OptionSources(spark, writeOptions));
        if (!options.enabled()) {
            return;
        }
        String message = options.admit(reason(spark).toString());
        if (!WARNED.getAndSet(true)) {
            LOG.warn("{}. Using the legacy writer for every write.", message);
        }
    }
}
