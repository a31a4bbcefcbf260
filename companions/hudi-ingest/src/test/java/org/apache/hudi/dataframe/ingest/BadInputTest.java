package org.apache.hudi.dataframe.ingest;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import org.apache.hudi.dataframe.ingest.harness.Pipeline;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BadInputTest {
    @TempDir
    Path folder;

    private Pipeline pipeline() {
        return new Pipeline(folder).json("events", "id int, amount int").sql("SELECT * FROM events");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            hoodie.ingest.traget                     | t             | Unknown key hoodie.ingest.traget
            hoodie.ingest.target                     |               | hoodie.ingest.target is missing
            hoodie.ingest.target                     | t # note      | value of hoodie.ingest.target
            hoodie.ingest.target                     | "t"           | without quotes
            hoodie.ingest.sources                    | events,Events | 'Events' is taken
            hoodie.ingest.sources                    | events,a-b    | 'a-b' is not a letter
            hoodie.ingest.source.event.limit         | 1             | source.event.limit is for a source that
            hoodie.ingest.source.events.limits       | 1             | Unknown key hoodie.ingest.source.events.limits
            hoodie.ingest.source.events.limit        | 0             | events.limit needs a whole number from 1 up, not '0'
            hoodie.ingest.source.events.type         | jsno          | events.type must be hudi, hudi_changes, kafka
            hoodie.ingest.source.events.type         | com.example.X | com.example.X is not on the class path
            hoodie.ingest.source.events.type         | kafka         | events.option.kafka.bootstrap.servers is missing
            hoodie.ingest.source.events.path         | nowhere       | Source 'events': Cannot list
            hoodie.ingest.source.events.schema       |               | events.schema is missing
            hoodie.ingest.source.events.schema       | id nit        | events.schema must list columns
            hoodie.ingest.source.events.start        | yesterday     | not at 'yesterday'
            hoodie.ingest.source.events.option.mode  | PERMISSIVE    | events.option.mode must be
            hoodie.ingest.sql.file                   | none.sql      | none.sql
            hoodie.ingest.transformer.class          | a.B           | Set either hoodie.ingest.sql.file or
            hoodie.allow.empty.commit                | false         | hoodie.allow.empty.commit must be true
            password                                 | swordfish     | The line after hoodie.ingest.source.events.
            """)
    void aBadKeyIsNamed(String key, String value, String message) {
        assertThat(pipeline().set(key, value).failure()).contains(message).doesNotContain("swordfish");
        assertThat(folder.resolve("target/.hoodie")).doesNotExist();
    }

    @Test
    void aMalformedRecordIsNamedEvenIfTheQueryWouldSkipIt() {
        Pipeline pipeline = pipeline().sql("SELECT id FROM events WHERE id = 1");
        pipeline.file("events/a.json", "{\"id\":1,\"amount\":1}\n{\"id\":2,\"amount\":\"many\"}\n");
        assertThat(pipeline.failure()).contains("Source 'events'", "a.json: {\"id\":2,\"amount\":\"many\"}");
        assertThat(folder.resolve("target/.hoodie")).doesNotExist();
    }

    @Test
    void aBadQueryIsNamedAndNoCommandRuns() {
        assertThat(pipeline().sql("SELECT price FROM events").failure()).contains("query.sql", "`price`");
        assertThat(pipeline()
                        .sql("INSERT OVERWRITE DIRECTORY '" + folder.resolve("out") + "' USING json SELECT 1")
                        .failure())
                .contains("must hold one query");
        assertThat(pipeline().failure("event=latest")).contains("Cannot reset 'event'");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            --help                     | 0 | --reset NAME=POSITION
            --continuous               | 2 | --props is required
            --props a --reset orders   | 2 | --reset needs NAME=POSITION
            --props a --forever        | 2 | --forever
            --props missing.properties | 1 | missing.properties
            """)
    void theCommandExplainsItself(String arguments, int status, String message) {
        ByteArrayOutputStream output = new ByteArrayOutputStream();
        PrintStream both = new PrintStream(output, true, StandardCharsets.UTF_8);
        assertThat(new Ingest(both, both).run(Pipeline::spark, arguments.split(" ", -1)))
                .isEqualTo(status);
        assertThat(output.toString(StandardCharsets.UTF_8)).contains(message);
    }
}
