package org.apache.hudi.dataframe.shim;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.List;
import java.util.Properties;
import java.util.regex.Pattern;
import org.apache.spark.package$;
import scala.util.Properties$;

/** A Spark and a Hudi, as the jar judges them. It must load on any release, so it uses no class of Hudi. */
public record Versions(String spark, String scala, String hudi) {
    private static final String HUDI_POM = "/META-INF/maven/org.apache.hudi/hudi-common/pom.properties";

    /** Apache's own releases of Spark, each line with the Hudi that the tests run on it. */
    private static final List<Tested> TESTED =
            List.of(new Tested("3.5.", "1.2.0"), new Tested("3.5.", "1.1.1"), new Tested("4.0.", "1.2.1"));

    private record Tested(String spark, String hudi) {}

    public static final Versions RUNNING =
            new Versions(package$.MODULE$.SPARK_VERSION(), Properties$.MODULE$.versionNumberString(), hudiVersion());

    /** Whether this is the jar to take for them. If not, no option makes it write. */
    public boolean suitJar() {
        return spark.startsWith(SparkLine.PREFIX)
                && scala.startsWith(SparkLine.SCALA + ".")
                && hudi.startsWith(HudiLine.PREFIX);
    }

    public boolean areTested() {
        return suitJar()
                && TESTED.stream()
                        .anyMatch(pair ->
                                spark.matches(Pattern.quote(pair.spark()) + "\\d+") && hudi.equals(pair.hudi()));
    }

    /** The value of the option that accepts them. */
    public String pair() {
        return "spark-" + spark + "/hudi-" + hudi;
    }

    /** The releases that suit the jar, in words. */
    public static String ofJar() {
        return "Spark " + SparkLine.PREFIX + "x on Scala " + SparkLine.SCALA + " and Hudi " + HudiLine.PREFIX + "x";
    }

    /** By the first three numbers, so that a vendor's build counts as the release that it is made from. */
    public boolean hudiIsAtLeast(int... release) {
        int[] numbers = Pattern.compile("\\d+")
                .matcher(hudi)
                .results()
                .limit(3)
                .mapToInt(number -> Integer.parseInt(number.group()))
                .toArray();
        return Arrays.compare(numbers, release) >= 0;
    }

    @Override
    public String toString() {
        return "Spark " + spark + " and Hudi " + hudi;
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
