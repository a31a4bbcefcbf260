package org.apache.hudi.dataframe.compat;

import java.util.ArrayList;
import java.util.List;
import org.apache.hudi.HoodieVersion;
import org.apache.spark.sql.SparkSession;

/** The Spark and Hudi releases that this jar is tested with. */
public final class Versions {
    private static final String SPARK_LINE = "3.5.";
    private static final String HUDI = "1.2.0";

    private Versions() {}

    /** Names each running version that is not one of them. */
    public static List<String> untested(SparkSession spark) {
        return untested(spark.version(), HoodieVersion.get());
    }

    static List<String> untested(String spark, String hudi) {
        List<String> untested = new ArrayList<>();
        if (!spark.startsWith(SPARK_LINE)) {
            untested.add("Spark " + spark + " (tested with " + SPARK_LINE + "x)");
        }
        if (!hudi.equals(HUDI)) {
            untested.add("Hudi " + hudi + " (tested with " + HUDI + ")");
        }
        return untested;
    }
}
