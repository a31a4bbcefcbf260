package org.apache.hudi.dataframe.parquet;

import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.Map;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hudi.parquet.io.OutputStreamBackedOutputFile;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.hadoop.metadata.ParquetMetadata;
import org.apache.parquet.schema.MessageType;

/** The output file and the row group that is being built for it, as one merger per column. */
final class RowGroups implements Closeable {
    /** A column chunk's entry in the footer, roughly. */
    private static final int CHUNK_OVERHEAD = 160;

    /** Headers and footers are written a few bytes at a time. */
    private static final int WRITE_BUFFER = 64 * 1024;

    /** Longer bounds are shortened in the footer. Parquet would leave them out, and the count of nulls with them. */
    static final int LONGEST_BOUND = 1024;

    final ColumnMerger[] mergers;
    private final FileSettings settings;
    private final FSDataOutputStream out;
    private final ParquetFileWriter file;
    private int groupsWritten;
    private long pagesCopied;
    private long pagesEncoded;

    RowGroups(MessageType schema, FileSettings settings, PageCodec codec, OutputStream stream) throws IOException {
        this.settings = settings;
        this.mergers = schema.getColumns().stream()
                .map(column -> new ColumnMerger(new LeafColumn(column), settings, codec))
                .toArray(ColumnMerger[]::new);
        this.out = new FSDataOutputStream(new BufferedOutputStream(stream, WRITE_BUFFER), null);
        this.file = new ParquetFileWriter(
                new OutputStreamBackedOutputFile(out),
                schema,
                ParquetFileWriter.Mode.CREATE,
                settings.rowGroupBytes(),
                0,
                ParquetProperties.DEFAULT_COLUMN_INDEX_TRUNCATE_LENGTH,
                LONGEST_BOUND,
                true);
        file.start();
    }

    long bufferedBytes() {
        return Arrays.stream(mergers)
                .mapToLong(merger -> merger.output().bufferedBytes())
                .sum();
    }

    long estimatedBytes() throws IOException {
        long bytes = out.getPos() + (groupsWritten + 1L) * mergers.length * CHUNK_OVERHEAD;
        for (ColumnMerger merger : mergers) {
            bytes += merger.estimatedBytes();
        }
        return bytes;
    }

    /** Writes what the columns hold as a row group, unless that is nothing. */
    void endGroup() throws IOException {
        long rows = mergers[0].output().rows();
        if (Arrays.stream(mergers).anyMatch(merger -> merger.output().rows() != rows)) {
            throw new IllegalStateException("Cannot end a row group whose columns differ in their row counts");
        }
        if (rows == 0) {
            return;
        }
        file.startBlock(rows);
        for (ColumnMerger merger : mergers) {
            ChunkPages chunk = merger.finishChunk();
            chunk.writeTo(file, settings.codec());
            long copied =
                    chunk.list().stream().filter(page -> page.origin != null).count();
            pagesCopied += copied;
            pagesEncoded += chunk.list().size() - copied;
        }
        file.endBlock();
        groupsWritten++;
    }

    ParquetMetadata finish(Map<String, String> metadata) throws IOException {
        endGroup();
        file.end(metadata);
        // Hudi's adapter leaves the stream open.
        out.close();
        return file.getFooter();
    }

    long pagesCopied() {
        return pagesCopied;
    }

    long pagesEncoded() {
        return pagesEncoded;
    }

    @Override
    public void close() throws IOException {
        out.close();
    }
}
