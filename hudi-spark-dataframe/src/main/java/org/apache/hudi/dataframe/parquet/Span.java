package org.apache.hudi.dataframe.parquet;

import java.io.ByteArrayInputStream;

/** A stretch of a file, held in part of an array that others share and nobody changes. */
@SuppressWarnings("ArrayRecordComponent") // Spans are never compared.
record Span(long fileOffset, byte[] array, int start, int end) {
    boolean holds(long offset, int size) {
        return offset >= fileOffset && offset + size <= fileOffset + end - start;
    }

    /** The offset is the file's. */
    Span part(long offset, int size) {
        int from = start + (int) (offset - fileOffset);
        return new Span(offset, array, from, from + size);
    }

    ByteArrayInputStream stream() {
        return new ByteArrayInputStream(array, start, end - start);
    }
}
