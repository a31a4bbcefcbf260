package org.apache.hudi.dataframe.rehearsal;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.apache.hudi.dataframe.mirror.harness.Sessions;
import org.apache.hudi.dataframe.mirror.harness.TestTable;
import org.apache.hudi.dataframe.mirror.harness.Values;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("wide")
class RehearsalIsolationTest {
    @Test
    void aRehearsalSyncsNoMirror() {
        TestTable table = new TestTable(TestTable.QUICK, TestTable.NATIVE);
        table.write(0, 6, 1);
        String batch = Sessions.newFolder().toString();
        Values.rows(table.writer(), Values.PLAIN, 3, 9, 2).write().parquet(batch);
        Path mirror = Sessions.newFolder();
        TestTable.options(TestTable.ON)
                .forEach((key, value) -> table.writer().conf().set("spark." + key, value));

        int status = new Rehearsal(System.out, System.err)
                .run(
                        table::writer,
                        "compare",
                        "--table",
                        table.path,
                        "--batch",
                        batch,
                        "--rounds",
                        "1",
                        "--option",
                        "hoodie.metadata.enable=false",
                        "--option",
                        "hoodie.mirror.formats=iceberg",
                        "--option",
                        "hoodie.mirror.iceberg.location=" + mirror);

        assertThat(status).isEqualTo(Rehearsal.SUCCESS);
        assertThat(mirror).doesNotExist();
    }
}
