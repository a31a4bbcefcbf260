package org.apache.hudi.dataframe.entry.folder;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Calls to storage from threads of the driver, which cancelling a job or stopping a stream does not interrupt. */
final class Parallel {
    /** The threads only wait: an object store copies on its own side. */
    private static final int THREADS = 32;

    interface Step<T> {
        void run(T item) throws IOException;
    }

    private Parallel() {}

    /** Returns or throws only when every call has ended. */
    static <T> void forEach(Collection<T> items, Step<T> step) throws IOException {
        ExecutorService threads = Executors.newFixedThreadPool(THREADS);
        try {
            CompletableFuture.allOf(items.stream()
                            .map(item -> CompletableFuture.runAsync(() -> run(step, item), threads))
                            .toArray(CompletableFuture<?>[]::new))
                    .join();
        } catch (CompletionException e) {
            if (e.getCause() instanceof UncheckedIOException failure) {
                throw failure.getCause();
            }
            throw e;
        } finally {
            threads.shutdown();
        }
    }

    static <T> void uninterrupted(T item, Step<T> step) throws IOException {
        forEach(List.of(item), step);
    }

    private static <T> void run(Step<T> step, T item) {
        try {
            step.run(item);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
