package org.apache.hudi.dataframe.ingest.config;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import java.util.regex.Pattern;
import org.apache.hudi.dataframe.ingest.api.IngestException;
import org.junit.jupiter.api.Test;

class SecretsTest {
    @Test
    void aFailureShowsNoSecretNorAnyWordOfOne() {
        Secrets secrets = new Secrets(
                Map.of(
                        "hoodie.ingest.source.tokens.path", "orders",
                        "hoodie.ingest.source.a.option.kafka.sasl.jaas.config",
                                "x.PlainLoginModule required username=\"orders\" password=\"open sesame\";",
                        "hoodie.ingest.source.b.path", "jdbc:x://me:hunter2@host/db?password=swordfish&ssl=true",
                        "hoodie.ingest.source.b.option.pin", "4711"),
                Pattern.compile("pin"));
        IngestException shown = secrets.hide(new IllegalStateException(
                "orders is required", new IllegalArgumentException("sesame hunter2 swordfish 4711")));
        assertThat(shown)
                .hasMessage("orders is required\nCaused by: *** *** *** ***")
                .hasNoCause();
    }
}
