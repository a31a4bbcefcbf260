package org.apache.hudi.dataframe.ingest.sink;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.apache.hudi.dataframe.ingest.api.IngestException;

/** Keeps other runners out of a local table for a round. The operating system frees it when its process dies. */
final class LocalLock {
    /** Closing a second channel to the file would free the lock of this JVM's first. */
    private static final Set<Path> HELD = ConcurrentHashMap.newKeySet();

    private LocalLock() {}

    static <T> T holding(Path table, Supplier<T> round) {
        try {
            Path file = Files.createDirectories(table).toRealPath().resolve(".ingest.lock");
            if (!HELD.add(file)) {
                throw taken(table);
            }
            try (FileChannel channel = FileChannel.open(file, StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
                if (channel.tryLock() == null) {
                    throw taken(table);
                }
                return round.get();
            } finally {
                HELD.remove(file);
            }
        } catch (IOException e) {
            throw new IngestException("Cannot lock " + table + ": " + e, e);
        }
    }

    private static IngestException taken(Path table) {
        return new IngestException("Another runner is in a round on " + table + ". This one has committed nothing.");
    }
}
