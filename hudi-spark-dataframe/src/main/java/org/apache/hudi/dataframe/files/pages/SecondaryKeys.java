package org.apache.hudi.dataframe.files.pages;

import java.io.IOException;
import java.util.Arrays;
import java.util.Objects;
import org.apache.hudi.client.IndexStats;
import org.apache.hudi.common.model.HoodieIndexDefinition;
import org.apache.hudi.dataframe.parquet.ColumnProbe;
import org.apache.hudi.dataframe.parquet.MergingWriter;
import org.jspecify.annotations.Nullable;

/**
 * Reports the entries that a file's changes add to and remove from one secondary index.
 *
 * @param column null when the schema lacks the indexed column, whose values Hudi then takes as null
 */
record SecondaryKeys(String indexName, @Nullable ColumnProbe column, IndexStats stats) {
    SecondaryKeys(HoodieIndexDefinition index, MergingWriter writer, IndexStats stats) {
        this(index.getIndexName(), writer.probe(index.getSourceFieldsKey()).orElse(null), stats);
    }

    void appended(String key) {
        stats.addSecondaryIndexStats(indexName, key, latest(), false);
    }

    void updated(long position, String key) throws IOException {
        String after = latest();
        String before = stored(position);
        if (!Objects.equals(before, after)) {
            stats.addSecondaryIndexStats(indexName, key, before, true);
            stats.addSecondaryIndexStats(indexName, key, after, false);
        }
    }

    void deleted(long position, String key) throws IOException {
        stats.addSecondaryIndexStats(indexName, key, stored(position), true);
    }

    private @Nullable String latest() {
        return column == null ? null : text(column.latest());
    }

    private @Nullable String stored(long position) throws IOException {
        return column == null ? null : text(column.stored(position));
    }

    /** As Avro prints its values. */
    private static @Nullable String text(@Nullable Object value) {
        return value instanceof byte[] fixed ? Arrays.toString(fixed) : Objects.toString(value, null);
    }
}
