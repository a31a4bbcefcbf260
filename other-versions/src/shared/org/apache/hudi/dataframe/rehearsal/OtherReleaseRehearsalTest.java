package org.apache.hudi.dataframe.rehearsal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import org.apache.hudi.dataframe.reasons.Fallback;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@EnabledIfSystemProperty(named = "fallback.code", matches = "OTHER_JAR")
class OtherReleaseRehearsalTest {
    @ParameterizedTest
    @ValueSource(
            strings = {"explain --table table --batch batch.csv", "compare --table table --batch batch.csv", "certify"})
    void namesTheReleaseBeforeItStartsSpark(String command) {
        ByteArrayOutputStream printed = new ByteArrayOutputStream();
        PrintStream out = new PrintStream(printed, true, UTF_8);
        int status = new Rehearsal(out, out)
                .run(
                        () -> {
                            throw new AssertionError("Spark was started");
                        },
                        command.split(" ", -1));
        assertThat(printed.toString(UTF_8))
                .contains(Fallback.OTHER_JAR.tag(), System.getProperty("unsupported.release"));
        assertThat(status).isEqualTo(Rehearsal.NOT_NATIVE);
    }
}
