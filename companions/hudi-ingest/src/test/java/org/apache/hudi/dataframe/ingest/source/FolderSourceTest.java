package org.apache.hudi.dataframe.ingest.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import org.apache.hudi.dataframe.ingest.api.SourceSettings;
import org.apache.hudi.dataframe.ingest.config.IngestConfig;
import org.apache.hudi.dataframe.ingest.harness.Pipeline;
import org.apache.hudi.dataframe.ingest.source.files.FolderSource;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FolderSourceTest {
    @TempDir
    Path folder;

    @Test
    void readsEachFileOnceWhateverItsTimeAndStopsAtOneThatHasChanged() throws IOException {
        Pipeline pipeline = new Pipeline(folder).json("f", "day int, id int");
        Reader reader = new Reader(pipeline, "f", "*");
        pipeline.file("f/day=1/a [1] 100%.json", "{\"id\":1}");
        pipeline.file("f/day=1/.unfinished.json", "{\"id\":");
        assertThat(reader.next()).containsExactly("1 1");
        Files.setLastModifiedTime(pipeline.file("f/day=2/moved.json", "{\"id\":2}"), FileTime.fromMillis(1000));
        assertThat(reader.next()).containsExactly("2 2");
        assertThat(reader.all()).containsExactly("1 1", "2 2");
        pipeline.file("f/day=2/moved.json", "{\"id\":2}\n{\"id\":3}");
        assertThat(reader.failure()).contains("Source 'f'", "moved.json has changed");
    }

    @Test
    @Tag("wide")
    void findsALateFileAndAChangedOneAmongMany() throws IOException {
        Pipeline pipeline = new Pipeline(folder).json("f", "id int");
        for (int id = 1; id <= 1010; id++) {
            Files.setLastModifiedTime(pipeline.file("f/" + id + ".json", "{}"), FileTime.fromMillis(id * 1000L));
        }
        SourceSettings settings =
                new IngestConfig(Pipeline.spark(), pipeline.save()).sources().get(0);
        FolderSource source =
                new FolderSource(Pipeline.spark(), settings, new org.apache.hadoop.fs.Path(pipeline.path("f")));
        String most = source.latest(source.start("earliest"), 1005);
        String all = source.latest(most, 1005);
        assertThat(source.read(most, all).inputFiles())
                .hasSize(5)
                .allMatch(file -> file.matches(".*/10(0[6-9]|10).json"));

        Files.delete(folder.resolve("f/1.json"));
        Files.delete(folder.resolve("f/2.json"));
        assertThat(source.latest(all, 1)).isEqualTo(all);
        Files.setLastModifiedTime(pipeline.file("f/late.json", "{\"id\":7}"), FileTime.fromMillis(2000));
        assertThat(Pipeline.text(source.read(all, source.latest(all, 1)))).containsExactly("7");
        pipeline.file("f/3.json", "{}\n{}");
        assertThatThrownBy(() -> source.latest(all, 1)).hasMessageContaining("3.json has changed");
    }

    @Test
    @Tag("wide")
    void readsFilesInTheRootAndInPartitionsAtSeveralPlaces() {
        Pipeline pipeline = new Pipeline(folder).json("f", "day int, id int");
        Reader reader = new Reader(pipeline, "f", "*");
        pipeline.file("f/a.json", "{\"id\":1}");
        pipeline.file("f/day=1/b.json", "{\"id\":2}");
        pipeline.file("f/eu/day=2/c.json", "{\"id\":3}");
        pipeline.file("f/us/day=2/d.json", "{\"id\":4}");
        assertThat(reader.next()).containsExactly("1 2", "2 3", "2 4", "null 1");
        assertThat(reader.all()).containsExactly("1 2", "2 3", "2 4", "null 1");
    }

    @Test
    @Tag("wide")
    void takesTheEndOfTimeAndRefusesMillisecondsAsSeconds() {
        Pipeline pipeline = new Pipeline(folder).json("f", "id int, times map<string, timestamp>");
        Reader reader = new Reader(pipeline, "f", "id");
        pipeline.file("f/a.json", "{\"id\":1,\"times\":{\"end\":\"9999-12-31T23:59:59-08:00\"}}");
        assertThat(reader.next()).containsExactly("1");
        pipeline.file("f/b.json", "{\"id\":2,\"times\":{\"start\":1769867100000}}");
        assertThat(reader.failure()).contains("b.json has a value of times", "declare a long");
    }

    @Test
    @Tag("wide")
    void aFilesTimeOrdersRowsThroughAShuffle() throws IOException {
        Pipeline pipeline = new Pipeline(folder)
                .json("f", "id int, v string, _hoodie_file string, _hoodie_file_modified timestamp")
                .set("hoodie.metadata.enable", "false")
                .set("hoodie.table.ordering.fields", "at")
                .sql(
                        "SELECT id, v, right(_hoodie_file, 6) AS file, unix_millis(_hoodie_file_modified) AS at FROM f_all ORDER BY v");
        Files.setLastModifiedTime(pipeline.file("f/b.json", "{\"id\":1,\"v\":\"old\"}"), FileTime.fromMillis(1000));
        Files.setLastModifiedTime(pipeline.file("f/a.json", "{\"id\":1,\"v\":\"new\"}"), FileTime.fromMillis(2000));
        pipeline.run();
        assertThat(pipeline.rows()).containsExactly("1 new a.json 2000");
    }

    @Test
    @Tag("wide")
    void refusesTextAfterAJsonValue() {
        Pipeline pipeline = new Pipeline(folder).json("f", "id int");
        Reader reader = new Reader(pipeline, "f", "*");
        for (String line : List.of("{\"id\":1}{\"id\":2}", "{\"id\":1} and more")) {
            pipeline.file("f/a.json", line);
            assertThat(reader.failure()).contains("Source 'f'", "a.json: " + line);
        }
        pipeline.file("f/a.json", "\uFEFF{'id':1} \r\n\r\n[{\"id\":2},{\"id\":3}]\r\n");
        assertThat(reader.next()).containsExactly("1", "2", "3");
        pipeline.source("f", "option.multiLine=true").file("f/b.json", "{\"id\":4}\n{\"id\":5}\n");
        assertThat(reader.failure()).contains("b.json", "one JSON value");
        pipeline.file("f/b.json", "[{\"id\":4},\n{\"id\":5}]\n");
        assertThat(reader.next()).containsExactly("4", "5");
    }

    /** The larger files are sorted by several tasks. */
    @ParameterizedTest
    @ValueSource(ints = {1, 300_000})
    @Tag("wide")
    void theLastRowOfTheNewestFileWins(int earlierRows) throws IOException {
        Pipeline pipeline = new Pipeline(folder).json("f", "id int, v string").sql("SELECT * FROM f");
        Files.setLastModifiedTime(pipeline.file("f/b.json", "{\"id\":1,\"v\":\"old\"}"), FileTime.fromMillis(1000));
        pipeline.file("f/a.json", "{\"id\":1,\"v\":\"newer\"}\n".repeat(earlierRows) + "{\"id\":1,\"v\":\"last\"}");
        pipeline.set("hoodie.metadata.enable", "false").run();
        assertThat(pipeline.rows()).containsExactly("1 last");
    }

    @Test
    @Tag("wide")
    void aSkippedRecordStaysOutOfAllWhicheverColumnsAreRead() {
        Pipeline pipeline = new Pipeline(folder).json("f", "id int, age int").source("f", "option.mode=DROPMALFORMED");
        Reader reader = new Reader(pipeline, "f", "id");
        pipeline.file("f/a.json", "{\"id\":1,\"age\":\"abc\"}\n{\"id\":2,\"age\":3}");
        assertThat(reader.next()).containsExactly("2");
        assertThat(reader.all()).containsExactly("2");
    }

    @Test
    @Tag("wide")
    void readsCsvAsSpreadsheetsSaveItOrSaysWhyNot() {
        Pipeline pipeline = new Pipeline(folder).source("f", "type=csv", "path=f", "schema=id int, name string");
        Reader reader = new Reader(pipeline, "f", "*");
        pipeline.file("f/1.csv", "\uFEFFid,name\r\n1,\"Zoë \"\"Z\"\", jr\"\r\n\r\n");
        assertThat(reader.next()).containsExactly("1 Zoë \"Z\", jr");
        pipeline.file("f/2.csv", "id,name\n2,Zoë\n".getBytes(StandardCharsets.ISO_8859_1));
        assertThat(reader.failure()).contains("2.csv", "option.encoding");
        pipeline.file("f/2.csv", "name,id\n2,3\n");
        assertThat(reader.failure()).contains("2.csv", "header");
        pipeline.file("f/2.csv", "id,name\n2,a,b\n");
        assertThat(reader.failure()).contains("2.csv: 2,a,b");
        pipeline.source("f", "option.mode=DROPMALFORMED").file("f/3.csv", "id,name\n3,c\n");
        assertThat(reader.next()).containsExactly("3 c");
        pipeline.source("f", "schema=id int, name date").file("f/4.csv", "id,name\n4,45352\n");
        assertThat(reader.failure()).contains("4.csv", "45352", "Write a date as");
    }

    @Test
    @Tag("wide")
    void takesTheColumnsOfParquetFromItsFiles() {
        Pipeline pipeline = new Pipeline(folder).source("f", "type=parquet", "path=f");
        Reader reader = new Reader(pipeline, "f", "id");
        Pipeline.spark().range(2).write().parquet(pipeline.path("f"));
        assertThat(reader.next()).containsExactly("0", "1");
        assertThat(reader.next()).isEmpty();
        Pipeline.spark().range(2, 3).write().mode("append").parquet(pipeline.path("f"));
        assertThat(reader.next()).containsExactly("2");
        assertThat(reader.all()).containsExactly("0", "1", "2");
    }
}
