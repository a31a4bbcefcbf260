package org.apache.hudi.dataframe.files.pages;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import org.apache.hudi.dataframe.parquet.MergingWriter;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.unsafe.types.UTF8String;

/** Encodes new rows as a base file would have them, only to learn their size. */
public final class TrialFile {
    private static final String INSTANT = "20000101000000000";

    private TrialFile() {}

    /** Without the bloom filter. Each entry is a key and its data. */
    public static long bytes(FileSchema schema, List<Map.Entry<UTF8String, InternalRow>> rows) {
        ByteArrayOutputStream file = new ByteArrayOutputStream();
        MetaRow meta = new MetaRow(schema.format().metaColumns(), INSTANT, 0, "", "", new SequenceNumbers());
        try (MergingWriter writer = MergingWriter.create(schema.parquet(), schema.rowType(), schema.settings(), file)) {
            long position = 0;
            for (Map.Entry<UTF8String, InternalRow> row : rows) {
                writer.append(meta.around(row.getKey(), row.getValue(), position++));
            }
            writer.finish(Map.of());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return file.size();
    }
}
