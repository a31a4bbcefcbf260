package org.apache.hudi.dataframe.files.pages;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hudi.common.table.HoodieTableConfig;
import org.apache.hudi.config.HoodieWriteConfig;
import org.apache.hudi.dataframe.parquet.FileSettings;
import org.apache.hudi.dataframe.parquet.MergingWriter;
import org.apache.parquet.schema.MessageType;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;

/** Encodes new rows as a base file would have them, only to learn their size. */
public final class TrialFile {
    private static final String INSTANT = "20000101000000000";

    private final MessageType schema;
    private final StructType rowType;
    private final FileSettings settings;
    private final boolean metaFields;

    public TrialFile(HoodieWriteConfig config, Configuration hadoopConf, StructType dataType) {
        this.schema = new FileSchema(config, hadoopConf).parquet();
        this.rowType = MetaRow.typeOf(dataType);
        this.settings = PageMergeHandle.settings(config, hadoopConf);
        this.metaFields = config.populateMetaFields();
    }

    /** Whether the table's files are Parquet, with columns that can be encoded here. Any handle may write the real ones. */
    public static boolean isPossible(
            HoodieWriteConfig config, HoodieTableConfig tableConfig, Configuration hadoopConf) {
        return Obstacles.inTable(tableConfig)
                .or(() -> Obstacles.inSchema(config, hadoopConf))
                .isEmpty();
    }

    /** Without the bloom filter. Each entry is a key and its data. */
    public long bytes(List<Map.Entry<UTF8String, InternalRow>> rows) {
        ByteArrayOutputStream file = new ByteArrayOutputStream();
        MetaRow meta = new MetaRow(metaFields, INSTANT, 0, "", "");
        try (MergingWriter writer = MergingWriter.create(schema, rowType, settings, file)) {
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
