package org.apache.hudi.dataframe.benchmark;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.xxhash64;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.SparkSession;

/**
 * Keeps staged batches and base tables between runs. Every table is created and written at one path, {@link #table()},
 * because Iceberg's metadata holds absolute paths.
 */
final class WorkFolder implements AutoCloseable {
    static final String NAMESPACE = "live";
    static final String TABLE_NAME = "target";

    private static final int BATCH_FILES = 4;

    private final Path root;
    private final FileChannel lock;

    interface Creation {
        void run() throws IOException;
    }

    WorkFolder(Path root) throws IOException {
        this.root = Files.createDirectories(root).toRealPath();
        this.lock = FileChannel.open(root.resolve("lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
        if (lock.tryLock() == null) {
            lock.close();
            throw new IllegalArgumentException("Another run is using " + root + ". Wait, or give another --work.");
        }
    }

    static Path defaultRoot() {
        return Path.of(System.getProperty("benchmark.work", "target/work"));
    }

    Path root() {
        return root;
    }

    Path table() {
        return tableIn(root);
    }

    static Path tableIn(Path root) {
        return root.resolve(NAMESPACE).resolve(TABLE_NAME);
    }

    /** Without the checksum files that only a local disk has. */
    Set<Path> tableFiles() throws IOException {
        try (Stream<Path> walk = Files.walk(root.resolve(NAMESPACE))) {
            return walk.filter(file ->
                            Files.isRegularFile(file) && !file.toString().endsWith(".crc"))
                    .collect(Collectors.toSet());
        }
    }

    /** The batch as Parquet files, in an order unrelated to the table's. */
    Path stage(SparkSession spark, Rows batch, Layout layout) throws IOException {
        Path staged = root.resolve("batches").resolve(batch.name());
        if (!Files.exists(staged.resolve("_SUCCESS"))) {
            Progress.say("staging " + batch.name());
            Column shuffled = xxhash64(col(layout.key().get(0)), col(layout.ordering()));
            batch.in(spark)
                    .repartition(BATCH_FILES, shuffled)
                    .sortWithinPartitions(shuffled)
                    .write()
                    .mode("overwrite")
                    .parquet(staged.toString());
        }
        return staged;
    }

    void clearTable() throws IOException {
        FileUtils.deleteDirectory(root.resolve(NAMESPACE).toFile());
        Files.createDirectories(root.resolve(NAMESPACE));
    }

    /** Puts a copy of the named base table at {@link #table()}. If none is kept, {@code create} writes one there. */
    void restoreTable(String name, Creation create) throws IOException {
        Path base = Files.createDirectories(root.resolve("tables")).resolve(name);
        clearTable();
        if (!Files.exists(base)) {
            Progress.say("creating " + name);
            create.run();
            Files.move(table(), base);
        }
        copy(base, table());
    }

    /** Links Parquet files, which no engine changes once they are written, and copies the rest. */
    private static void copy(Path from, Path to) throws IOException {
        List<Path> entries;
        try (Stream<Path> walk = Files.walk(from)) {
            entries = walk.toList();
        }
        for (Path entry : entries) {
            Path target = to.resolve(from.relativize(entry));
            if (entry.toString().endsWith(".parquet")) {
                Files.createLink(target, entry);
            } else {
                Files.copy(entry, target);
            }
        }
    }

    @Override
    public void close() throws IOException {
        lock.close();
    }
}
