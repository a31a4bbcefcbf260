package org.apache.hudi.dataframe.rehearsal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import org.apache.hudi.dataframe.reasons.Fallback;
import org.apache.hudi.dataframe.shim.Scala;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.Concat;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import scala.runtime.BoxedUnit;

/** Runs on the build's own Spark and Hudi, under a version string that the jar does not list. */
@Tag("every-pair")
class CertificationTest {
    private static final String SETTING = "spark.hoodie.datasource.write.dataframe.certified";

    private static SparkSession spark;
    private static volatile boolean planted;

    @TempDir
    Path scratch;

    @TempDir
    Path table;

    private final ByteArrayOutputStream output = new ByteArrayOutputStream();

    /** A vendor's optimizer with a fault. Only the native writer builds its keys in Catalyst, so only its keys change. */
    private static final class ReversedConcat extends Rule<LogicalPlan> {
        @Override
        public LogicalPlan apply(LogicalPlan plan) {
            return planted && plan.schema().fieldNames().length > 0
                    ? plan.mapChildren(this::apply).mapExpressions(ReversedConcat::reversed)
                    : plan;
        }

        private static Expression reversed(Expression value) {
            if (!(value instanceof Concat) || !value.sql().contains("'id:'")) {
                return value.mapChildren(ReversedConcat::reversed);
            }
            List<Expression> parts = Scala.list(value.children());
            Collections.reverse(parts);
            return new Concat(Scala.seq(parts));
        }
    }

    @BeforeAll
    static void start() {
        spark = SparkSession.builder()
                .master("local[2]")
                .config("spark.log.level", "OFF")
                .config("spark.ui.enabled", "false")
                .config("spark.serializer", "org.apache.spark.serializer.KryoSerializer")
                .config("spark.sql.warehouse.dir", "target/warehouse")
                .config(
                        "spark.sql.extensions",
                        "org.apache.spark.sql.hudi.HoodieSparkSessionExtension,org.apache.hudi.dataframe.HoodieDataFrameExtension")
                .withExtensions(extensions -> {
                    extensions.injectPreCBORule(session -> new ReversedConcat());
                    return BoxedUnit.UNIT;
                })
                .getOrCreate();
    }

    @AfterAll
    static void stop() {
        spark.stop();
    }

    @AfterEach
    void nothingIsLeft() {
        planted = false;
        assertThat(scratch).isEmptyDirectory();
        assertThat(spark.sql("show tables").collectAsList()).isEmpty();
    }

    @Tag("wide")
    @Test
    void printsTheSettingThatAcceptsExactlyThisPair() {
        assertThat(certify()).as(printed()).isEqualTo(Rehearsal.SUCCESS);
        assertThat(printed().lines().filter(line -> line.startsWith("Agreed: ")))
                .hasSameSizeAs(Scenarios.all());
        String pair = printed()
                .substring(printed().indexOf("--conf " + SETTING + "="))
                .split("=", 2)[1]
                .strip();
        assertThat(pair).startsWith("spark-" + spark.version()).endsWith("-acme-0");

        assertThatThrownBy(() -> write(spark)).hasMessageContainingAll("certify", Fallback.OTHER_RELEASE.tag());
        SparkSession session = spark.newSession();
        String other = pair.replace("acme-0", "acme-1");
        session.conf().set(SETTING, other);
        assertThatThrownBy(() -> write(session)).hasMessageContainingAll(other, Fallback.OTHER_RELEASE.tag());
        assertThat(table).isEmptyDirectory();

        session.conf().set(SETTING, pair);
        write(session);
        assertThat(Writer.lastSummary(spark, table.toString())).isPresent();
    }

    @Test
    void failsOnAPlantedDifference() {
        planted = true;
        assertThat(certify()).as(printed()).isEqualTo(Rehearsal.DIFFERENT);
        assertThat(printed())
                .contains(
                        "The writers differ in \"complex keys",
                        "48 rows are in only one",
                        "only in native: {_hoodie_record_key=\"c0,code:0id:\"")
                .doesNotContain(SETTING);
    }

    private int certify() {
        PrintStream out = new PrintStream(output, true, UTF_8);
        return new Rehearsal(out, out).run(() -> spark, "certify", "--scratch", scratch.toString());
    }

    private String printed() {
        return output.toString(UTF_8);
    }

    private void write(SparkSession session) {
        session.sql("select 1 id")
                .write()
                .format("hudi")
                .option("hoodie.table.name", "t")
                .option("hoodie.datasource.write.recordkey.field", "id")
                .options(Writer.NATIVE.options())
                .mode("append")
                .save(table.toString());
    }
}
