package org.apache.hudi.dataframe.table;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import org.apache.hadoop.conf.Configuration;
import org.apache.hudi.common.model.HoodieBaseFile;
import org.apache.hudi.common.util.collection.ClosableIterator;
import org.apache.hudi.dataframe.TestTable;
import org.apache.hudi.dataframe.parquet.FileSettings;
import org.apache.hudi.dataframe.parquet.gzip.GzipEffort;
import org.apache.hudi.dataframe.stages.input.KeyFilters;
import org.apache.hudi.storage.StoragePath;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StoredColumnsTest {
    @TempDir
    Path folder;

    /** The page engine reads the first, and Spark the second. */
    @ParameterizedTest
    @ValueSource(strings = {"_hoodie_record_key string", "_hoodie_record_key string, d decimal(9, 2)"})
    void aFileIsSkippedByItsKeyRangeOrItsBloomFilter(String columns) throws IOException {
        TestTable table = new TestTable(folder);
        table.write(table.rows("(20,'a',1,'v'), (40,'a',1,'v')").selectExpr("*", "cast(id as decimal(9, 2)) d"));
        HoodieBaseFile file = new HoodieBaseFile(table.metaClient()
                .getStorage()
                .getPathInfo(new StoragePath(
                        table.path(), table.lastCommit().getWriteStats().get(0).getPath())));

        assertThat(isRead(file, columns, "40", true)).isTrue();
        assertThat(isRead(file, columns, "30", false)).isTrue();
        assertThat(isRead(file, columns, "30", true)).isFalse();
        assertThat(isRead(file, columns, "10", false)).isFalse();
        assertThat(isRead(file, columns, "50", false)).isFalse();
    }

    private static boolean isRead(HoodieBaseFile file, String columns, String batchKey, boolean bloomIndex) {
        try (ClosableIterator<InternalRow> keys = StoredColumns.read(
                        new FileSettings(
                                CompressionCodecName.GZIP, 1, 1, 1, true, new Configuration(), new GzipEffort()),
                        file.getStoragePath(),
                        file.getFileSize(),
                        StructType.fromDDL(columns),
                        KeyFilters.of(batchKey, bloomIndex)::mayMatch)
                .orElseThrow()) {
            return keys.hasNext();
        }
    }
}
