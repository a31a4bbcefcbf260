package org.apache.hudi.dataframe.parquet;

import java.io.Closeable;
import java.io.IOException;
import org.apache.parquet.io.SeekableInputStream;

/** Reads a file, and its end only once, because on an object store each read is a request. */
final class FileBytes implements Closeable {
    /** Enough for the page indexes and a footer with Hudi's default bloom filter, and so for a small file whole. */
    private static final int TAIL_BYTES = 2 << 20;

    private final SeekableInputStream in;
    private final long length;
    private final Span tail;

    FileBytes(SeekableInputStream in, long length) throws IOException {
        int size = (int) Math.min(length, TAIL_BYTES);
        this.in = in;
        this.length = length;
        this.tail = fetch(in, length - size, size);
    }

    long length() {
        return length;
    }

    Span read(long offset, int size) throws IOException {
        return tail.holds(offset, size) ? tail.part(offset, size) : fetch(in, offset, size);
    }

    private static Span fetch(SeekableInputStream in, long offset, int size) throws IOException {
        byte[] bytes = new byte[size];
        in.seek(offset);
        in.readFully(bytes);
        return new Span(offset, bytes, 0, size);
    }

    @Override
    public void close() throws IOException {
        in.close();
    }
}
