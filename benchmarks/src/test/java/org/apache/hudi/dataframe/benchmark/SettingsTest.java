package org.apache.hudi.dataframe.benchmark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SettingsTest {
    @Test
    void readsTheCommandLine() {
        Settings settings =
                parse("--workloads published,skew --engines=legacy,native --rows 50000 --warm-up tenth --option a=b=c");

        assertThat(settings.workloads()).startsWith("spread", "narrow").endsWith("merge-joined", "skew");
        assertThat(settings.engines()).containsExactly(Engine.NATIVE, Engine.LEGACY);
        assertThat(settings.warmUpRows()).isEqualTo(5000);
        assertThat(settings.hudiOptions()).isEqualTo(Map.of("a", "b=c"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            --engines hive    | --engines has no 'hive'
            --rows 2M         | --rows needs a whole number from 1000
            --rounds 0        | --rounds needs a whole number from 1
            --rows --rounds 1 | --rows needs a value
            --row 5000        | Unknown flag --row
            --option a        | --option needs KEY=VALUE
            spread            | Unexpected argument 'spread'
            """)
    void namesWhatIsWrong(String commandLine, String message) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> parse(commandLine))
                .withMessageContaining(message);
    }

    private static Settings parse(String commandLine) {
        return Settings.from(new Flags(Settings.help(), commandLine.split(" ", -1)));
    }
}
