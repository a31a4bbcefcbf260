package org.apache.hudi.dataframe.rehearsal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.hudi.dataframe.TestSpark;
import org.apache.hudi.dataframe.reasons.Fallback;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RehearsalTest {
    @TempDir
    static Path folder;

    private static Path table;
    private static Map<Path, Integer> tableFiles;

    @TempDir
    Path scratch;

    private final ByteArrayOutputStream output = new ByteArrayOutputStream();

    @BeforeAll
    static void createTable() throws IOException {
        table = folder.resolve("my trips");
        create(table, Map.of());
        tableFiles = files();
        Files.writeString(folder.resolve("batch.csv"), "\uFEFFid;city;ts\r\na;lima;2\r\nd;rome;1\r\n");
    }

    private static void create(Path path, Map<String, String> options) {
        TestSpark.session()
                .sql("select * from values ('a', 'lima', 1), ('b', 'lima', 1), ('c', 'oslo', 1) as trips(id, city, ts)")
                .write()
                .format("hudi")
                .options(Writer.NATIVE.options())
                .option("hoodie.table.name", "trips")
                .option("hoodie.datasource.write.recordkey.field", "id")
                .option("hoodie.datasource.write.partitionpath.field", "city")
                .option("hoodie.table.ordering.fields", "ts")
                .options(options)
                .save(path.toString());
    }

    @AfterEach
    void theTableIsUnchangedAndTheCopiesAreGone() throws IOException {
        assertThat(files()).isEqualTo(tableFiles);
        assertThat(scratch).isEmptyDirectory();
    }

    @Test
    void explainsANativeWrite() {
        assertThat(rehearse("explain")).as(printed()).isEqualTo(Rehearsal.SUCCESS);
        assertThat(printed()).contains("This write would be native", "HoodieRoutingShuffle");
    }

    @Test
    void givesEveryReasonForAFallback() {
        int status = rehearse(
                "compare",
                "--option",
                "hoodie.index.type=INMEMORY",
                "--option",
                "hoodie.allow.operation.metadata.field=true");

        assertThat(status).as(printed()).isEqualTo(Rehearsal.NOT_NATIVE);
        assertThat(printed())
                .contains(
                        Fallback.INDEX_TYPE.of("hoodie.index.type=INMEMORY").toString(),
                        Fallback.OPERATION_FIELD
                                .of("hoodie.allow.operation.metadata.field=true")
                                .toString());
    }

    @Test
    void comparesOnCopiesEvenIfTheOptionsNameTheTable() throws IOException {
        Path props = Files.writeString(
                folder.resolve("write.properties"),
                "hoodie.base.path=" + table
                        + "\nhoodie.datasource.hive_sync.enable=true\nhoodie.datasource.hive_sync.mode=none");

        int status = rehearse("compare", "--rounds", "1", "--props", props.toString(), "--option", "PATH=" + table);

        assertThat(status).as(printed()).isEqualTo(Rehearsal.SUCCESS);
        // The row in the untouched partition is not among them.
        assertThat(printed()).contains("touched partitions (2)", "speed-up: ", "the same schema and the same 3 rows");
    }

    @Tag("wide")
    @Test
    void takesRelativePaths() throws IOException {
        Path here = Path.of("").toAbsolutePath();
        Path props = Files.writeString(folder.resolve("relative.properties"), "hoodie.table.name=trips");

        int status = rehearse(
                "compare",
                "--rounds=1",
                "--table=" + here.relativize(table),
                "--batch=" + here.relativize(folder.resolve("batch.csv")),
                "--props=" + here.relativize(props),
                "--scratch=" + here.relativize(scratch));

        assertThat(status).as(printed()).isEqualTo(Rehearsal.SUCCESS);
        assertThat(printed()).contains("the same schema and the same 3 rows");
    }

    /** Under this index the legacy writer takes one key in two partitions for one row. */
    @Test
    void printsTheRowsThatDifferAndExitsWithOne(@TempDir Path other) throws IOException {
        Path props = Files.writeString(
                other.resolve("write.properties"),
                "hoodie.index.type=RECORD_LEVEL_INDEX\nhoodie.metadata.record.level.index.enable=true");
        Path batch = Files.writeString(other.resolve("batch.csv"), "id,city,ts\na,lima,3\na,oslo,2");
        create(
                other.resolve("t"),
                Map.of("hoodie.index.type", "RECORD_LEVEL_INDEX", "hoodie.metadata.record.level.index.enable", "true"));

        int status = rehearse(
                "compare",
                "--table=" + other.resolve("t"),
                "--batch=" + batch,
                "--props=" + props,
                "--rounds=1",
                "--whole-table");

        assertThat(status).as(printed()).isEqualTo(1);
        assertThat(printed()).contains("Reading " + batch, "oslo");
    }

    /** Users' scripts depend on these. */
    @Test
    void keepsItsFlagsAndExitStatuses() {
        assertThat(rehearse("--help")).isZero();
        assertThat(printed())
                .contains(
                        "--table ",
                        "--batch ",
                        "--props ",
                        "--option ",
                        "--scratch ",
                        "--rounds ",
                        "--whole-table ",
                        "--verbose ");
        assertThat(List.of(Rehearsal.DIFFERENT, Rehearsal.FAILED, Rehearsal.NOT_NATIVE))
                .containsExactly(1, 2, 3);
    }

    @Test
    void refusesATableWithAnUnfinishedClean() throws IOException {
        Path plan = Files.createFile(table.resolve(".hoodie/timeline/20990101000000000.clean.requested"));
        int status = rehearse("compare");
        Files.delete(plan);

        assertThat(status).isEqualTo(Rehearsal.FAILED);
        assertThat(printed()).contains("unfinished clean at 20990101000000000");
    }

    @Test
    void refusesWhatWouldLeadOutOfTheCopies() throws IOException {
        Path batch = Files.writeString(folder.resolve("stray.csv"), "id,city,ts\na,../lima,2");

        assertThat(rehearse("compare", "--batch", batch.toString())).isEqualTo(Rehearsal.FAILED);
        assertThat(rehearse("compare", "--scratch", table.resolve("tmp").toString()))
                .isEqualTo(Rehearsal.FAILED);
        assertThat(printed()).contains("'../lima', which lies outside the table", "is inside the table");
    }

    @Test
    void namesBadArguments() {
        assertThat(rehearse("explain", "--table", scratch.toString())).isEqualTo(Rehearsal.FAILED);
        for (String flag : List.of("--rounds=0", "--option=x", "--tabel=x", "--props")) {
            assertThat(rehearse("explain", flag)).as(flag).isEqualTo(Rehearsal.FAILED);
        }
        assertThat(printed()).contains("--rounds needs", "--option needs KEY=VALUE", "--tabel", "props. See --help.");
        assertThat(rehearse("write")).isEqualTo(Rehearsal.FAILED);
        assertThat(rehearse("--help")).isEqualTo(Rehearsal.SUCCESS);
        assertThat(printed())
                .contains("There is no Hudi table at " + scratch, "Expected explain, compare or certify", "Usage:");
        assertThat(rehearse("certify")).isEqualTo(Rehearsal.FAILED);
        assertThat(printed()).contains("certify brings its own tables and options, and takes no --table");
    }

    private int rehearse(String... arguments) {
        List<String> all = new ArrayList<>(
                List.of("--table=" + table, "--batch=" + folder.resolve("batch.csv"), "--scratch=" + scratch));
        all.addAll(List.of(arguments));
        PrintStream stream = new PrintStream(output, true, UTF_8);
        return new Rehearsal(stream, stream).run(TestSpark::session, all.toArray(String[]::new));
    }

    private String printed() {
        return output.toString(UTF_8);
    }

    private static Map<Path, Integer> files() throws IOException {
        Map<Path, Integer> hashes = new TreeMap<>();
        try (Stream<Path> walk = Files.walk(table)) {
            for (Path entry : walk.toList()) {
                hashes.put(entry, Files.isDirectory(entry) ? 0 : Arrays.hashCode(Files.readAllBytes(entry)));
            }
        }
        return hashes;
    }
}
