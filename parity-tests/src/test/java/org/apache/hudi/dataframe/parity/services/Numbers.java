package org.apache.hudi.dataframe.parity.services;

import static org.apache.hudi.dataframe.parity.harness.Options.INSERT;
import static org.apache.hudi.dataframe.parity.harness.Options.NO_PADDING;

import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.UUID;
import java.util.stream.IntStream;
import org.apache.hudi.dataframe.parity.harness.Batch;
import org.apache.hudi.dataframe.parity.harness.Parity;
import org.apache.spark.sql.types.StructType;

/** Batches that are large enough for several pages and files. */
final class Numbers {
    static final String SMALL_PAGES = "hoodie.parquet.page.size=1024;";

    private Numbers() {}

    /** The ids from {@code from} up to but not including {@code to}, in partition {@code a}, with values that differ. */
    static Batch between(int from, int to) {
        return Batch.of(
                StructType.fromDDL(Batch.DEFAULT_COLUMNS),
                IntStream.range(from, to).mapToObj(id -> new Object[] {id, "a", 5L, valueOf(id)}));
    }

    /** Does not follow the order of the ids, and hardly compresses. */
    static String valueOf(int id) {
        return UUID.nameUUIDFromBytes(Integer.toString(id).getBytes(StandardCharsets.UTF_8))
                .toString();
    }

    /** One small file for each batch. */
    static Parity.Step filesOf(Batch... batches) {
        return table -> List.of(batches).forEach(batch -> table.write(batch, INSERT, NO_PADDING));
    }
}
