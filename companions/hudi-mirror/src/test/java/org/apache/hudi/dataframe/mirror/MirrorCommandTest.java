package org.apache.hudi.dataframe.mirror;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import org.apache.hudi.dataframe.mirror.harness.Sessions;
import org.apache.hudi.dataframe.mirror.harness.TestTable;
import org.junit.jupiter.api.Test;

class MirrorCommandTest {
    private final ByteArrayOutputStream printed = new ByteArrayOutputStream();

    private String run(int status, String... arguments) {
        printed.reset();
        PrintStream out = new PrintStream(printed, true, StandardCharsets.UTF_8);
        assertThat(new MirrorCommand(out, out).run(conf -> Sessions.writer(), arguments))
                .as("%s", printed)
                .isEqualTo(status);
        return printed.toString(StandardCharsets.UTF_8);
    }

    @Test
    void syncsATableThatAnotherJobWritesAndTellsItsProgress() {
        TestTable table = new TestTable(TestTable.QUICK, TestTable.NATIVE);
        table.write(0, 6, 1);
        assertThat(run(0, "--path", table.path, "--formats", "delta"))
                .contains("Listing all partitions", "Read the footers of 3 of 3 files", "delta: full")
                .doesNotContain("iceberg");
        table.write(0, 1, 2);
        assertThat(run(0, "--path", table.path))
                .contains("iceberg: full", "delta: incremental", "1 added, 1 removed, 3 in all");
        assertThat(run(0, "--path", "file://" + table.path + "/")).contains("iceberg: unchanged", "delta: unchanged");
        assertThat(run(0, "--path", table.path, "--full"))
                .contains("iceberg: full", "delta: full", "3 added, 0 removed");
    }

    @Test
    void namesWhatIsWrongWithItsInput() {
        String nothing = Sessions.newFolder().toString();
        assertThat(run(0, "--help")).contains("--path", "--formats", "--full", "--option");
        assertThat(run(2)).contains("--path");
        assertThat(run(2, "--path", nothing, "delta")).contains("'delta'");
        assertThat(run(2, "--path", nothing, "--fast")).contains("--fast");
        assertThat(run(2, "--path", nothing, "--option", "formats")).contains("'formats'");
        assertThat(run(1, "--path", nothing)).contains("[NO_TABLE]", nothing);
        assertThat(run(1, "--path", nothing, "--formats", "paimon")).contains("[BAD_OPTION]", "'paimon'");
        assertThat(run(1, "--path", nothing, "--option", "hoodie.mirror.readoptimized=true"))
                .contains("[BAD_OPTION]", "readoptimized");
    }
}
