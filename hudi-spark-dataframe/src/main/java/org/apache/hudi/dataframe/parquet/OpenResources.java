package org.apache.hudi.dataframe.parquet;

import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;

/** Closes what was opened for an object that then did not come about. */
public final class OpenResources implements Closeable {
    private final Deque<Closeable> opened = new ArrayDeque<>();

    public <T extends Closeable> T own(T resource) {
        opened.push(resource);
        return resource;
    }

    /** From here on, closing is the business of {@code owner}. */
    public <T> T handOver(T owner) {
        opened.clear();
        return owner;
    }

    @Override
    public void close() throws IOException {
        if (!opened.isEmpty()) {
            try {
                opened.pop().close();
            } finally {
                close();
            }
        }
    }
}
