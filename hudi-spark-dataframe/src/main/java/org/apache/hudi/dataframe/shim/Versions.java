package org.apache.hudi.dataframe.shim;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import org.apache.spark.package$;

/** The Spark and Hudi releases that this jar is tested with. It must load on any other, so it uses no class of Hudi. */
public final class Versions {
    private static final String SPARK_LINE = "3.5.";
    private static final String HUDI = "1.2.0";
    private static final String HUDI_POM = "/META-INF/maven/org.apache.hudi/hudi-common/pom.properties";
    private static final List<String> UNTESTED = untested(package$.MODULE$.SPARK_VERSION(), hudiVersion());

    private Versions() {}

    /** Names each running version that is not one of them. */
    public static List<String> untested() {
        return UNTESTED;
    }

    static List<String> untested(String spark, String hudi) {
        List<String> untested = new ArrayList<>();
        if (!spark.startsWith(SPARK_LINE)) {
            untested.add("Spark " + spark + " (tested with " + SPARK_LINE + "x)");
        }
        if (!hudi.equals(HUDI)) {
            untested.add("Hudi " + hudi + " (tested with " + HUDI + ")");
        }
        return List.copyOf(untested);
    }

    private static String hudiVersion() {
        Properties pom = new Properties();
        try (InputStream in = Versions.class.getResourceAsStream(HUDI_POM)) {
            if (in != null) {
                pom.load(in);
            }
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot read Hudi's version from " + HUDI_POM, e);
        }
        return pom.getProperty("version", "of an unknown version");
    }
}
