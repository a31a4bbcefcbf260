package org.apache.hudi.dataframe.mirror.footer;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hudi.dataframe.mirror.table.Columns;
import org.apache.parquet.HadoopReadOptions;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.util.HadoopInputFile;

/** Reads the footers of a table's files on the driver, many at a time, and each only once for all formats. */
public final class Footers {
    /** They mostly wait for storage. */
    private static final int THREADS = 16;

    private static final int FILES_PER_REPORT = 1000;

    private final Configuration hadoop;
    private final Path folder;
    private final Consumer<String> progress;
    private final Map<Columns, Map<String, Footer>> known = new HashMap<>();

    public Footers(Configuration hadoop, Path folder, Consumer<String> progress) {
        this.hadoop = hadoop;
        this.folder = folder;
        this.progress = progress;
    }

    /** The check sees each footer as it arrives, and can end the reading by throwing. */
    public List<Footer> read(Set<String> files, Columns columns, Consumer<Footer> check) throws IOException {
        Map<String, Footer> earlier = known.computeIfAbsent(columns, unused -> new HashMap<>());
        List<Footer> footers = new ArrayList<>();
        ExecutorService readers = Executors.newFixedThreadPool(THREADS);
        try {
            List<Future<Footer>> coming = files.stream()
                    .sorted()
                    .map(file -> earlier.containsKey(file)
                            ? CompletableFuture.completedFuture(earlier.get(file))
                            : readers.submit(() -> read(file, columns)))
                    .toList();
            for (Future<Footer> next : coming) {
                Footer footer = next.get();
                boolean isNew = earlier.put(footer.path(), footer) == null;
                check.accept(footer);
                footers.add(footer);
                if (isNew && (footers.size() % FILES_PER_REPORT == 0 || footers.size() == files.size())) {
                    progress.accept("Read the footers of " + footers.size() + " of " + files.size() + " files");
                }
            }
            return footers;
        } catch (ExecutionException e) {
            throw new IOException("Cannot read a footer: " + e.getCause(), e.getCause());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("Interrupted while reading footers");
        } finally {
            readers.shutdownNow();
        }
    }

    private Footer read(String file, Columns columns) throws IOException {
        // Joined as text, since Hadoop would take what precedes a colon in a child's name for a scheme.
        Path path = new Path(folder + "/" + file);
        FileStatus status = path.getFileSystem(hadoop).getFileStatus(path);
        try (ParquetFileReader reader = ParquetFileReader.open(
                HadoopInputFile.fromStatus(status, hadoop),
                HadoopReadOptions.builder(hadoop, path).build())) {
            FileColumns stored = new FileColumns(columns, reader.getFooter());
            return new Footer(
                    file,
                    status.getLen(),
                    status.getModificationTime(),
                    reader.getRecordCount(),
                    List.copyOf(stored.flaws),
                    List.copyOf(stored.ranges));
        }
    }
}
