package org.apache.hudi.dataframe.routing;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import org.apache.hadoop.conf.Configuration;
import org.apache.hudi.common.model.HoodieRecord;
import org.apache.hudi.config.HoodieWriteConfig;
import org.apache.hudi.dataframe.parquet.FileSettings;
import org.apache.hudi.dataframe.parquet.MergingWriter;
import org.apache.hudi.dataframe.plan.WriteContext;
import org.apache.hudi.dataframe.write.Change;
import org.apache.hudi.dataframe.write.pages.PageMergeHandle;
import org.apache.parquet.avro.HoodieAvroParquetSchemaConverter;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.Types;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.JoinedRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;

/** Measures how well new rows compress, by encoding a sample of them into a file that is thrown away. */
final class SampleFile {
    /** What a row's sequence number takes, compressed. The other meta columns but the key are constant. */
    private static final double META_BYTES_PER_ROW = 3;

    private SampleFile() {}

    /** Bytes in a file for each byte in memory; empty if there is no sample, or its type has no Parquet form here. */
    static OptionalDouble bytesPerByte(WriteContext write, List<UnsafeRow> sample) {
        HoodieWriteConfig config = write.config();
        Configuration hadoop = write.spark().hadoopConfiguration();
        StructType dataType = write.settings().fileType();
        StructType rowType = dataType.add(HoodieRecord.RECORD_KEY_METADATA_FIELD, DataTypes.StringType);
        if (sample.isEmpty()
                || PageMergeHandle.obstacle(config, write.settings().target().tableConfig(), hadoop)
                        .isPresent()) {
            return OptionalDouble.empty();
        }
        MessageType schema = HoodieAvroParquetSchemaConverter.getAvroSchemaConverter(hadoop)
                .convert(write.settings().fileSchema())
                .union(Types.buildMessage()
                        .optional(PrimitiveType.PrimitiveTypeName.BINARY)
                        .as(LogicalTypeAnnotation.stringType())
                        .named(HoodieRecord.RECORD_KEY_METADATA_FIELD)
                        .named("sample"));
        String codec = config.getParquetCompressionCodec();
        FileSettings settings = new FileSettings(
                codec.isEmpty() ? CompressionCodecName.UNCOMPRESSED : CompressionCodecName.fromConf(codec),
                config.getParquetBlockSize(),
                config.getParquetPageSize(),
                ParquetProperties.DEFAULT_PAGE_ROW_COUNT_LIMIT,
                config.parquetDictionaryEnabled(),
                hadoop);

        // The second half alone tells the cost of further rows: the first also pays for dictionaries and the footer.
        List<Change> rows = sample.stream().map(Change::new).toList();
        int half = rows.size() / 2;
        double fileBytes =
                size(rows, schema, rowType, settings) - size(rows.subList(0, half), schema, rowType, settings);
        List<Change> measured = rows.subList(half, rows.size());
        return OptionalDouble.of((Math.max(0, fileBytes) + META_BYTES_PER_ROW * measured.size())
                / measured.stream().mapToLong(Change::bytes).sum());
    }

    private static long size(List<Change> rows, MessageType schema, StructType rowType, FileSettings settings) {
        ByteArrayOutputStream file = new ByteArrayOutputStream();
        try (MergingWriter writer = MergingWriter.create(schema, rowType, settings, file)) {
            for (Change row : rows) {
                writer.append(
                        new JoinedRow(row.data(rowType.size() - 1), new GenericInternalRow(new Object[] {row.key()})));
            }
            writer.finish(Map.of());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return file.size();
    }
}
