package org.apache.hudi.dataframe.parity.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.apache.commons.io.FileUtils;
import org.apache.hudi.common.util.Option;
import org.apache.hudi.dataframe.commit.WriteOutcome;
import org.apache.hudi.dataframe.entry.folder.Overwrite;
import org.apache.hudi.dataframe.parity.faults.Events.Event;
import org.apache.hudi.dataframe.parity.harness.Options;
import org.apache.hudi.dataframe.parity.harness.Wide;
import org.apache.hudi.dataframe.parity.results.FolderState;
import org.apache.hudi.dataframe.planning.WriteRequest;
import org.apache.hudi.dataframe.rehearsal.Writer;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.SaveMode;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Whenever an overwrite is stopped, the folder holds the old table or the new one, and the files of others. */
class InterruptedOverwriteTest {
    private static final SparkSession SPARK = FaultySpark.session();
    private static final String OLD_ROWS = "VALUES (1, 'a', 'old'), (2, 'b', 'old') t(id, p, v)";
    private static final String NEW_ROWS = "VALUES (1, 'a', 'new'), (3, 'c/d', 'new') t(id, p, v)";
    private static final List<String> OLD = List.of("1 old", "2 old");
    private static final List<String> NEW = List.of("1 new", "3 new");
    /** Reading takes far longer than a swap, and many moments leave the same files. */
    private static final Set<Map<String, String>> READ = new HashSet<>();

    private static Path oldTable;
    private static Path newTable;
    private static Map<String, String> before;
    private static Map<String, String> after;

    enum Trouble {
        FAILS_ONCE(IOException::new, false),
        RETURNS_FALSE(FaultyDisk.Refusal::new, false),
        DIES(IOException::new, true),
        DIES_AFTER_A_COPY(FaultyDisk.FailureAfterCopy::new, true);

        @SuppressWarnings("ImmutableEnumChecker") // Stateless.
        private final Supplier<IOException> failure;

        private final boolean lasts;

        Trouble(Supplier<IOException> failure, boolean lasts) {
            this.failure = failure;
            this.lasts = lasts;
        }

        Events.Listener at(Moment moment) {
            return event -> {
                if (moment.is(event)) {
                    throw failure.get();
                }
                if (lasts && moment.hasCome() && event.inStorage()) {
                    throw new IOException("The driver is dead");
                }
            };
        }
    }

    @BeforeAll
    static void writeBothTables() throws IOException {
        oldTable = FaultySpark.newFolder();
        newTable = FaultySpark.newFolder();
        write(oldTable, OLD_ROWS, SaveMode.Append, "");
        write(newTable, NEW_ROWS, SaveMode.Append, Options.MOR);
        Path expected = copyOf(newTable);
        for (Path folder : List.of(oldTable, expected)) {
            Files.writeString(folder.resolve("notes.txt"), "mine");
            Files.writeString(folder.resolve("a/notes.txt"), "mine too");
        }
        before = FolderState.of(oldTable);
        after = FolderState.of(expected);
    }

    @Wide
    @ParameterizedTest
    @EnumSource(names = {"FAILS_ONCE", "DIES"})
    void atEachStepByAPlainFailure(Trouble trouble) throws Exception {
        atEachStepOfTheSwap(trouble);
    }

    @ParameterizedTest
    @EnumSource(names = {"RETURNS_FALSE", "DIES_AFTER_A_COPY"})
    void atEachStepOfTheSwap(Trouble trouble) throws Exception {
        Set<Map<String, String>> endings = new HashSet<>();
        for (int step = 0; ; step++) {
            Path table = copyOf(oldTable);
            WriteRequest request = WriteRequest.of(SaveMode.Overwrite, options(table, ""), SPARK.sql(NEW_ROWS));
            Moment moment = new Moment(Event::inStorage, step);

            Optional<Throwable> failure = Events.listen(
                    trouble.at(moment), () -> Overwrite.run(request, InterruptedOverwriteTest::copyNewTable));
            if (!moment.hasCome()) {
                assertThat(failure).isEmpty();
                assertThat(FolderState.of(table)).isEqualTo(after);
                break;
            }

            Map<String, String> left = FolderState.of(table);
            left.keySet().removeIf(file -> file.startsWith(".hoodie/.overwrite"));
            String properties = left.get(".hoodie/hoodie.properties");
            boolean old = before.get(".hoodie/hoodie.properties").equals(properties);
            if (!trouble.lasts) {
                assertThat(files(left)).as("%s", moment).isEqualTo(files(failure.isPresent() ? before : after));
            } else if (properties != null && READ.add(files(left))) {
                expect(table, old ? OLD : NEW);
            }
            if (failure.isEmpty()) {
                assertThat(properties).as("%s", moment).isEqualTo(after.get(".hoodie/hoodie.properties"));
            }

            Overwrite.recover(request);
            assertThat(FolderState.of(table)).as("%s", moment).isEqualTo(old ? before : after);
            endings.add(FolderState.of(table));
        }
        assertThat(endings).containsExactlyInAnyOrder(before, after);
    }

    @Test
    void whileTheNewTableIsWritten() throws Exception {
        Path table = copyOf(oldTable);

        overwrite(
                table,
                Trouble.RETURNS_FALSE,
                event -> event.kind() == Events.Kind.RENAME
                        && event.path().matches(".*/table/.hoodie/timeline/[0-9_]+.commit"));
        assertThat(FolderState.of(table)).isEqualTo(before);

        overwrite(table, Trouble.DIES, event -> event.path().endsWith(".parquet"));
        expect(table, OLD);
        write(table, "VALUES (4, 'a', 'next') t(id, p, v)", SaveMode.Append, "");
        expect(table, List.of("1 old", "2 old", "4 next"));
        assertThat(table.resolve(".hoodie/.overwrite")).doesNotExist();
    }

    @Wide
    @Test
    void whileNeitherTableStands() throws Exception {
        Path table = copyOf(oldTable);

        overwrite(
                table,
                Trouble.DIES,
                event -> event.kind() == Events.Kind.DELETE
                        && event.path().endsWith(table + "/b/.hoodie_partition_metadata"));

        assertThatThrownBy(() -> read(table, true)).hasStackTraceContaining("Could not load Hoodie properties");
        write(table, "VALUES (4, 'a', 'next') t(id, p, v)", SaveMode.Append, "");
        expect(table, List.of("1 new", "3 new", "4 next"));
        assertThat(table.resolve("a/notes.txt")).hasContent("mine too");
    }

    private static Map<String, String> files(Map<String, String> state) {
        Map<String, String> files = new HashMap<>(state);
        files.values().removeIf(FolderState.FOLDER::equals);
        return files;
    }

    private static void overwrite(Path table, Trouble trouble, Predicate<Event> sort) throws InterruptedException {
        Moment moment = new Moment(sort, 0);
        assertThat(Events.listen(
                        trouble.at(moment),
                        () -> write(table, NEW_ROWS, SaveMode.Overwrite, "hoodie.write.markers.type=DIRECT")))
                .isPresent();
        assertThat(moment.hasCome()).isTrue();
    }

    /** Stands for the writer, which would take seconds at each step. */
    private static WriteOutcome copyNewTable(WriteRequest staged) {
        try {
            FileUtils.copyDirectory(
                    newTable.toFile(), Path.of(staged.options().get("path")).toFile());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return new WriteOutcome(true, Option.empty(), Option.empty(), Option.empty(), null);
    }

    private static Path copyOf(Path table) throws IOException {
        Path copy = FaultySpark.newFolder();
        FileUtils.copyDirectory(table.toFile(), copy.toFile());
        return copy;
    }

    private static Map<String, String> options(Path table, String more) {
        Map<String, String> options = new HashMap<>(Writer.NATIVE.options());
        options.put("path", table.toString());
        return Options.apply(options, Options.key("id"), Options.partition("p"), "hoodie.table.name=t", more);
    }

    private static void write(Path table, String rows, SaveMode mode, String more) {
        SPARK.sql(rows)
                .write()
                .format("hudi")
                .options(options(table, more))
                .mode(mode)
                .save();
    }

    private static void expect(Path table, List<String> rows) {
        assertThat(read(table, true)).containsExactlyInAnyOrderElementsOf(rows);
        assertThat(read(table, false)).as("by listing").containsExactlyInAnyOrderElementsOf(rows);
    }

    private static List<String> read(Path table, boolean metadataTable) {
        return SPARK.read()
                .format("hudi")
                .option("hoodie.metadata.enable", metadataTable)
                .load(table.toString())
                .selectExpr("concat(id, ' ', v)")
                .as(Encoders.STRING())
                .collectAsList();
    }
}
