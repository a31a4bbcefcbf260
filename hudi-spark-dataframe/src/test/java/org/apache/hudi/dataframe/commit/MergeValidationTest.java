package org.apache.hudi.dataframe.commit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.apache.hudi.common.engine.HoodieLocalEngineContext;
import org.apache.hudi.common.model.FileSlice;
import org.apache.hudi.common.model.HoodieBaseFile;
import org.apache.hudi.common.model.HoodieWriteStat;
import org.apache.hudi.dataframe.TestTable;
import org.apache.hudi.dataframe.reasons.Refusal;
import org.apache.hudi.exception.HoodieCorruptedDataException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MergeValidationTest {
    @TempDir
    Path folder;

    @Test
    void passesAMergeByPageAndRefusesOneThatLostARow() {
        TestTable table = new TestTable(folder, "hoodie.merge.data.validation.enabled", "true")
                .write("(1,'a',1,'old'), (2,'a',1,'old'), (3,'a',1,'old')")
                .write("(1,'a',2,'new')")
                .write("(2,'a',2,'')", "hoodie.datasource.write.operation", "delete");
        assertThat(table.figure("filesMergedByPage")).isEqualTo(1);
        assertThat(table.contents()).containsExactly("1/a/new", "3/a/old");

        HoodieWriteStat file = table.lastCommit().getWriteStats().get(0);
        FileSlice stored = new FileSlice("a", "1", file.getFileId());
        stored.setBaseFile(new HoodieBaseFile(table.path() + "/" + file.getPath()));
        file.setNumWrites(1);
        file.setNumDeletes(0);
        assertThatThrownBy(() -> MergeValidation.requireNoRowLost(
                        new HoodieLocalEngineContext(table.metaClient().getStorageConf()),
                        Stream.of(stored),
                        List.of(file)))
                .isInstanceOf(HoodieCorruptedDataException.class)
                .hasMessageContainingAll(Refusal.ROWS_UNACCOUNTED.tag(), "2 rows, and 1 were");
    }
}
