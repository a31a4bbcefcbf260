package org.apache.hudi.dataframe.table;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import org.apache.hadoop.conf.Configuration;
import org.apache.hudi.common.model.HoodieBaseFile;
import org.apache.hudi.common.util.collection.ClosableIterator;
import org.apache.hudi.dataframe.TestTable;
import org.apache.hudi.dataframe.shim.ParquetColumns;
import org.apache.hudi.dataframe.stages.input.KeyFilters;
import org.apache.hudi.storage.StoragePath;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ParquetColumnsTest {
    @TempDir
    Path folder;

    @Test
    void aFileIsSkippedByItsKeyRangeOrItsBloomFilter() throws IOException {
        TestTable table = new TestTable(folder).write("(20,'a',1,'v'), (40,'a',1,'v')");
        HoodieBaseFile file = new HoodieBaseFile(table.metaClient()
                .getStorage()
                .getPathInfo(new StoragePath(
                        table.path(), table.lastCommit().getWriteStats().get(0).getPath())));

        assertThat(isRead(file, "40", true)).isTrue();
        assertThat(isRead(file, "30", false)).isTrue();
        assertThat(isRead(file, "30", true)).isFalse();
        assertThat(isRead(file, "10", false)).isFalse();
        assertThat(isRead(file, "50", false)).isFalse();
    }

    private static boolean isRead(HoodieBaseFile file, String batchKey, boolean bloomIndex) {
        try (ClosableIterator<InternalRow> keys = ParquetColumns.read(
                        new Configuration(),
                        file.getStoragePath(),
                        file.getFileSize(),
                        StructType.fromDDL("_hoodie_record_key string"),
                        KeyFilters.of(batchKey, bloomIndex))
                .orElseThrow()) {
            return keys.hasNext();
        }
    }
}
