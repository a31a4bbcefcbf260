package org.apache.hudi.dataframe.files.pages;

import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;

/** Closes what was opened for an object that then did not come about. */
final class OpenResources implements Closeable {
    private final Deque<Closeable> opened = new ArrayDeque<>();

    <T extends Closeable> T own(T resource) {
        opened.push(resource);
        return resource;
    }

    /** From here on, closing is the business of {@code owner}. */
    <T> T handOver(T owner) {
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
