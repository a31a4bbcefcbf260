package org.apache.hudi.dataframe.shim;

import java.util.Map;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.util.Utils;

/** Hides in our messages what Spark's settings hide in its own. */
public final class Redaction {
    private Redaction() {}

    /** By {@code spark.sql.redaction.string.regex}. */
    public static String text(SparkSession spark, String text) {
        return Utils.redact(spark.sessionState().conf().stringRedactionPattern(), text);
    }

    /** A {@code key=value}, also by {@code spark.sql.redaction.options.regex} and {@code spark.redaction.regex}. */
    public static String option(SparkSession spark, String option) {
        String[] parts = option.split("=", 2);
        Map<String, String> shown =
                Scala.javaMap(spark.sessionState().conf().redactOptions(Scala.map(Map.of(parts[0], parts[1]))));
        return text(spark, parts[0] + "=" + shown.get(parts[0]));
    }
}
