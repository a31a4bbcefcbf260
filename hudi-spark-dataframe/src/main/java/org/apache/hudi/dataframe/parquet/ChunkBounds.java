package org.apache.hudi.dataframe.parquet;

import java.io.IOException;
import java.nio.ByteBuffer;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.ColumnReader;
import org.apache.parquet.column.impl.ColumnReadStoreImpl;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.example.DummyRecordConverter;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.internal.column.columnindex.ColumnIndex;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.io.api.GroupConverter;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.jspecify.annotations.Nullable;

/** Bounds of every value in a stored column chunk. The footer has none where the chunk holds NaN or long values. */
public final class ChunkBounds {
    private ChunkBounds() {}

    /** With the exact count of nulls. NaN is the greatest number. Pages are read only where nothing else tells. */
    public static Statistics<?> of(ParquetFileReader file, int group, ColumnChunkMetaData chunk) throws IOException {
        PrimitiveType type = chunk.getPrimitiveType();
        Statistics<?> footer = chunk.getStatistics();
        if (footer != null && footer.isNumNullsSet()) {
            boolean bounded = footer.hasNonNullValue()
                    && !mayIgnoreNaN(type, file.getFileMetaData().getCreatedBy());
            if (bounded || footer.getNumNulls() == chunk.getValueCount()) {
                return footer;
            } else if (isFloating(type)) {
                return anyNumber(type, footer.getNumNulls());
            }
        }
        ColumnIndex index = isFloating(type) ? null : file.readColumnIndex(chunk);
        return index == null || index.getNullCounts() == null ? ofValues(file, group, chunk) : ofPages(index, type);
    }

    /** Parquet's format tells writers to leave NaN out of the bounds. Its Java writer does not. */
    static boolean mayIgnoreNaN(PrimitiveType type, @Nullable String createdBy) {
        return isFloating(type) && (createdBy == null || !createdBy.startsWith("parquet-mr"));
    }

    static boolean isFloating(PrimitiveType type) {
        return type.getPrimitiveTypeName() == PrimitiveTypeName.FLOAT
                || type.getPrimitiveTypeName() == PrimitiveTypeName.DOUBLE;
    }

    static byte[] bytesOf(ByteBuffer bound) {
        return Binary.fromConstantByteBuffer(bound).getBytes();
    }

    private static Statistics<?> anyNumber(PrimitiveType type, long nulls) {
        Statistics<?> bounds = Statistics.createStats(type);
        bounds.incrementNumNulls(nulls);
        if (type.getPrimitiveTypeName() == PrimitiveTypeName.FLOAT) {
            bounds.updateStats(Float.NEGATIVE_INFINITY);
            bounds.updateStats(Float.NaN);
        } else {
            bounds.updateStats(Double.NEGATIVE_INFINITY);
            bounds.updateStats(Double.NaN);
        }
        return bounds;
    }

    private static Statistics<?> ofPages(ColumnIndex index, PrimitiveType type) {
        Statistics<?> bounds = Statistics.createStats(type);
        for (int page = 0; page < index.getNullPages().size(); page++) {
            Statistics.Builder ofPage = Statistics.getBuilderForReading(type)
                    .withNumNulls(index.getNullCounts().get(page));
            if (!index.getNullPages().get(page)) {
                ofPage.withMin(bytesOf(index.getMinValues().get(page)));
                ofPage.withMax(bytesOf(index.getMaxValues().get(page)));
            }
            bounds.mergeStatistics(ofPage.build());
        }
        return bounds;
    }

    private static Statistics<?> ofValues(ParquetFileReader file, int group, ColumnChunkMetaData chunk)
            throws IOException {
        MessageType schema = file.getFileMetaData().getSchema();
        ColumnDescriptor column = schema.getColumnDescription(chunk.getPath().toArray());
        file.setRequestedSchema(new MessageType("", schema.getType(column.getPath()[0])));
        GroupConverter unused = new DummyRecordConverter(schema).getRootConverter();
        String createdBy = file.getFileMetaData().getCreatedBy();
        ColumnReader values =
                new ColumnReadStoreImpl(file.readRowGroup(group), unused, schema, createdBy).getColumnReader(column);
        Statistics<?> bounds = Statistics.createStats(chunk.getPrimitiveType());
        for (long i = 0; i < chunk.getValueCount(); i++, values.consume()) {
            if (values.getCurrentDefinitionLevel() < column.getMaxDefinitionLevel()) {
                bounds.incrementNumNulls();
                continue;
            }
            switch (chunk.getPrimitiveType().getPrimitiveTypeName()) {
                case BOOLEAN -> bounds.updateStats(values.getBoolean());
                case INT32 -> bounds.updateStats(values.getInteger());
                case INT64 -> bounds.updateStats(values.getLong());
                case FLOAT -> bounds.updateStats(values.getFloat());
                case DOUBLE -> bounds.updateStats(values.getDouble());
                case BINARY, FIXED_LEN_BYTE_ARRAY, INT96 -> bounds.updateStats(values.getBinary());
            }
        }
        return bounds;
    }
}
