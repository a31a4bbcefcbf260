package org.apache.hudi.dataframe.mirror;

import java.util.List;
import java.util.Map;
import org.apache.hudi.dataframe.mirror.sync.MirrorOptions;
import org.apache.hudi.dataframe.mirror.sync.Outcome;
import org.apache.hudi.dataframe.mirror.sync.Sync;
import org.apache.spark.sql.SparkSession;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import scala.collection.JavaConverters;

/** Brings the Iceberg and Delta mirrors of a Hudi table up to date, on request. It needs no session extension. */
public final class Mirror {
    private static final Logger LOG = LoggerFactory.getLogger(Mirror.class);

    private Mirror() {}

    /**
     * Tries every format, and then throws if any has failed. The Hudi table is only read.
     *
     * @param options {@code hoodie.mirror.*}, over the session's. Both formats are mirrored unless one of them names some.
     */
    public static List<Outcome> sync(SparkSession spark, String path, Map<String, String> options) {
        return new Sync(spark, path, MirrorOptions.onRequest(spark, options), LOG::info).run();
    }

    /** The same for Scala. */
    @SuppressWarnings("deprecation") // Scala 2.12 lacks the successor of JavaConverters.
    public static List<Outcome> sync(SparkSession spark, String path, scala.collection.Map<String, String> options) {
        return sync(spark, path, JavaConverters.mapAsJavaMap(options));
    }

    /** For {@code spark-submit}. See {@code --help}. */
    public static void main(String[] arguments) {
        int status = new MirrorCommand(System.out, System.err).run(MirrorCommand::startSpark, arguments);
        SparkSession.getDefaultSession().foreach(spark -> {
            spark.stop();
            return spark;
        });
        // In cluster mode YARN takes any call of exit for a failure.
        if (status != MirrorCommand.SUCCESS) {
            System.exit(status);
        }
    }
}
