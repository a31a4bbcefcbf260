package org.apache.hudi.dataframe.parity.upstream;

import org.apache.hudi.dataframe.parity.harness.Parity;
import org.apache.hudi.dataframe.parity.harness.SharedSpark;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/** A table's latest base files as Spark's plain readers see them. */
final class RawFiles {
    private RawFiles() {}

    static Dataset<Row> read(Parity table) {
        String[] paths = table.state().files().slices().stream()
                .map(slice -> slice.getBaseFile().get().getPath())
                .toArray(String[]::new);
        return SharedSpark.session()
                .read()
                .format(paths[0].endsWith(".orc") ? "orc" : "parquet")
                .load(paths);
    }
}
