package org.apache.hudi.dataframe.parity.services;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.apache.hudi.common.bloom.BloomFilter;
import org.apache.hudi.common.model.HoodieBaseFile;
import org.apache.hudi.common.util.ParquetUtils;
import org.apache.hudi.dataframe.parity.harness.Parity;
import org.apache.hudi.dataframe.parity.harness.Rows;
import org.apache.hudi.dataframe.parity.harness.Table;
import org.apache.hudi.storage.HoodieStorage;
import org.apache.parquet.hadoop.metadata.ParquetMetadata;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/** A live base file, as it lies in storage. */
record BaseFile(Table table, HoodieBaseFile file) {
    static List<BaseFile> all(Parity tables) {
        return tables.state().files().slices().stream()
                .map(slice ->
                        new BaseFile(tables.candidate(), slice.getBaseFile().get()))
                .toList();
    }

    static BaseFile only(Parity tables) {
        List<BaseFile> files = all(tables);
        assertThat(files).hasSize(1);
        return files.get(0);
    }

    /** The rows' values in the order of the file; see {@link Rows#text}. */
    List<String> text(String columns) {
        Dataset<Row> stored = table.spark().read().parquet(file.getPath());
        return new Rows(stored.schema(), stored.collectAsList()).text(columns);
    }

    ParquetMetadata footer() {
        return ParquetUtils.readMetadata(table.metaClient().getStorage(), file.getStoragePath());
    }

    /** What the bloom index and incremental readers take from the file itself. */
    void expectItsOwnNameAndKeys() {
        HoodieStorage storage = table.metaClient().getStorage();
        List<String> keys = text("_key").stream().sorted().toList();
        BloomFilter filter = new ParquetUtils().readBloomFilterFromMetadata(storage, file.getStoragePath());
        assertThat(keys).allMatch(filter::mightContain);
        assertThat(new ParquetUtils().readMinMaxRecordKeys(storage, file.getStoragePath()))
                .containsExactly(keys.get(0), keys.get(keys.size() - 1));
        assertThat(text("_file")).containsOnly(file.getFileName());
    }
}
