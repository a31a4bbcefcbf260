package org.apache.hudi.dataframe.ingest.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.hudi.dataframe.ingest.harness.Pipeline;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("wide")
class HudiSourceTest {
    private static final String LOGS = "hoodie.datasource.write.table.type=MERGE_ON_READ";

    @TempDir
    Path folder;

    private Pipeline pipeline;
    private final List<String> table = new ArrayList<>(List.of(
            "hoodie.table.ordering.fields=ts",
            "hoodie.datasource.write.partitionpath.field=p",
            "hoodie.datasource.write.partitionpath.urlencode=true"));

    private Reader reader(String type, String... settings) {
        pipeline = new Pipeline(folder).source("t", "type=" + type, "path=t").source("t", settings);
        return type.equals("hudi")
                ? new Reader(pipeline, "t", "id", "ts", "p")
                : new Reader(pipeline, "t", "id", "ts", "p", "_hoodie_is_deleted");
    }

    private void write(String values, String... options) {
        pipeline.write(
                "t",
                "SELECT * FROM VALUES " + values + " AS t(id, ts, p)",
                Stream.concat(table.stream(), Stream.of(options)).toArray(String[]::new));
    }

    @ParameterizedTest
    @CsvSource({"COPY_ON_WRITE, 9", "MERGE_ON_READ, 9", "MERGE_ON_READ, 6"})
    void theChangeFeedTellsWhatEachCommitDid(String type, int version) {
        table.addAll(List.of(
                "hoodie.datasource.write.table.type=" + type,
                "hoodie.write.table.version=" + version,
                "hoodie.write.auto.upgrade=false"));
        Reader reader = reader("hudi_changes", "limit=1");
        write("(1, 3, 'a/b'), (2, 3, 'a/b'), (3, 3, 'c'), (4, 3, 'd')");
        write("(1, 2, 'a/b'), (2, 4, 'a/b')");
        write(
                "(2, 4, 'a/b')",
                "hoodie.datasource.write.operation=delete",
                "hoodie.compact.inline=" + type.startsWith("MERGE"),
                "hoodie.compact.inline.max.delta.commits=1");
        write(
                "(5, 1, 'c')",
                "hoodie.datasource.write.operation=insert_overwrite",
                "hoodie.clustering.inline=true",
                "hoodie.clustering.inline.max.commits=0");

        assertThat(reader.next()).hasSize(4);
        // Hudi's incremental query would also return the late row from a log.
        assertThat(reader.next()).containsExactly("2 4 a/b false");
        assertThat(reader.all()).containsExactly("1 3 a/b false", "2 4 a/b false", "3 3 c false", "4 3 d false");
        assertThat(reader.next()).containsExactly("2 4 a/b true");
        assertThat(reader.next()).containsExactly("3 3 c true", "5 1 c false");
        assertThat(reader.next()).isEmpty();
        assertThat(reader.all()).containsExactly("1 3 a/b false", "4 3 d false", "5 1 c false");
        assertThat(pipeline.table("t")
                        .getActiveTimeline()
                        .getCompletedReplaceTimeline()
                        .countInstants())
                .isEqualTo(2);
    }

    @Test
    void aCleanedArchivedOrRolledBackRangeStopsTheRun() {
        table.addAll(List.of(
                "hoodie.clean.commits.retained=1",
                "hoodie.keep.min.commits=2",
                "hoodie.keep.max.commits=3",
                "hoodie.metadata.enable=false"));
        Reader reader = reader("hudi", "limit=1");
        write("(1, 1, 'a'), (2, 1, 'b'), (3, 1, 'b')");
        reader.next();
        Pipeline other = new Pipeline(folder).source("t", "type=hudi_changes", "path=t");
        Reader changes = new Reader(other, "t", "id");
        changes.next();
        write("(2, 2, 'b')");
        for (int ts = 2; ts <= 5; ts++) {
            write("(1, " + ts + ", 'a')");
        }

        assertThat(changes.failure()).contains("Source 't'", "has been cleaned", "--reset t=earliest");
        assertThat(reader.failure())
                .contains("Source 't'", "cleaned unread", "--reset t=earliest", "fulltablescan.enable=true");
        pipeline.source("t", "option.hoodie.datasource.read.incr.fallback.fulltablescan.enable=true", "limit=100");
        assertThat(reader.next()).containsExactly("1 5 a", "2 2 b");

        String last =
                pipeline.table("t").getCommitsTimeline().lastInstant().get().requestedTime();
        Pipeline.spark().sql("CREATE TABLE rolled USING hudi LOCATION '" + pipeline.path("t") + "'");
        Pipeline.spark()
                .sql("CALL rollback_to_instant('rolled', '" + last + "')")
                .collect();
        assertThat(reader.failure()).contains("no longer has commit " + last);
        assertThatThrownBy(() -> reader.from("earliest")).hasMessageContaining("Run again after its next commit");
        write("(3, 2, 'b')");
        assertThat(reader.from("earliest")).containsExactly("1 4 a", "2 2 b", "3 2 b");
    }

    @Test
    void aWriteThatCompletesAfterALaterOneIsNotLost() throws IOException {
        table.addAll(List.of(LOGS, "hoodie.metadata.enable=false"));
        Reader reader = reader("hudi");
        write("(1, 1, 'a'), (2, 1, 'b')");
        Reader overtaken = new Reader(pipeline, "t", "id");
        reader.next();
        write("(1, 2, 'a')");
        write("(2, 2, 'b')");
        String slow =
                pipeline.table("t").getCommitsTimeline().nthInstant(1).get().requestedTime();
        Path timeline = folder.resolve("t/.hoodie/timeline");
        List<Path> files;
        try (Stream<Path> listed = Files.list(timeline)) {
            files = listed.filter(file -> file.getFileName().toString().startsWith(slow))
                    .sorted()
                    .toList();
        }
        Path completed = files.get(files.size() - 1);
        Path aside = Files.move(completed, folder.resolve("aside"));

        assertThat(reader.next()).isEmpty();
        assertThat(reader.all()).containsExactly("1 1 a", "2 1 b");

        // A reader that passes the write while the timeline does not show it at all must notice later.
        for (Path pending : files.subList(0, files.size() - 1)) {
            Files.delete(pending);
        }
        overtaken.next();
        Files.move(
                aside, timeline.resolve(slow + "_" + pipeline.table("t").createNewInstantTime(false) + ".deltacommit"));
        assertThat(reader.next()).containsExactly("1 2 a", "2 2 b");
        assertThat(overtaken.failure()).contains("Commit " + slow + " has appeared before");
        assertThat(reader.from(slow)).containsExactly("2 2 b");
        assertThat(reader.from("latest")).isEmpty();
    }
}
