package org.apache.hudi.dataframe.parquet;

import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.jspecify.annotations.Nullable;

/** A compressed version 1 data page or dictionary page, without its header. */
final class Page {
    final CompressionCodecName codec;
    final byte[] bytes;
    final int offset;
    final int length;
    final int uncompressedLength;
    final int entries;

    int rows;

    /** What the page's ids refer to; null when its values are plain. */
    @Nullable
    Dictionary dictionary;

    /** The size that {@link #dictionary} had when the page was encoded. */
    int idLimit;

    /** Where in a base file the page comes from; null when it was encoded here. */
    @Nullable
    String origin;

    /** Null until known. */
    @Nullable
    Statistics<?> statistics;

    /** Whether {@link #statistics} come from a column index, which may have shortened them. */
    boolean looseBounds;

    Page(CompressionCodecName codec, byte[] bytes, int offset, int length, int uncompressedLength, int entries) {
        this.codec = codec;
        this.bytes = bytes;
        this.offset = offset;
        this.length = length;
        this.uncompressedLength = uncompressedLength;
        this.entries = entries;
    }

    BytesInput content() {
        return BytesInput.from(bytes, offset, length);
    }
}
