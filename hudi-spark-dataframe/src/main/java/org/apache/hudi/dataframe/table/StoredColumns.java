package org.apache.hudi.dataframe.table;

import java.io.Closeable;
import java.io.IOException;
import java.util.Optional;
import java.util.function.Predicate;
import org.apache.hudi.common.util.collection.ClosableIterator;
import org.apache.hudi.dataframe.parquet.BaseFile;
import org.apache.hudi.dataframe.parquet.ColumnScan;
import org.apache.hudi.dataframe.parquet.FileSettings;
import org.apache.hudi.dataframe.parquet.OpenResources;
import org.apache.hudi.dataframe.parquet.StoredRows;
import org.apache.hudi.dataframe.rows.RowIterator;
import org.apache.hudi.dataframe.shim.ParquetColumns;
import org.apache.hudi.exception.HoodieIOException;
import org.apache.hudi.hadoop.fs.HadoopFSUtils;
import org.apache.hudi.io.SeekableDataInputStream;
import org.apache.hudi.storage.HoodieStorage;
import org.apache.hudi.storage.HoodieStorageUtils;
import org.apache.hudi.storage.StoragePath;
import org.apache.parquet.hadoop.metadata.ParquetMetadata;
import org.apache.parquet.io.DelegatingSeekableInputStream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** Reads columns of a Parquet base file: by the page engine where it can, whose gzip is faster than Spark's. */
public final class StoredColumns extends RowIterator<InternalRow> implements ClosableIterator<InternalRow> {
    private static final int READ_BUFFER = 64 * 1024;

    private final StoredRows scan;
    private final Closeable file;
    private final StoragePath path;
    private final long rows;
    private long position;

    /** The first so many rows of a scan. */
    public StoredColumns(StoredRows scan, Closeable file, StoragePath path, long rows) {
        this.scan = scan;
        this.file = file;
        this.path = path;
        this.rows = rows;
    }

    /** Empty if the file lacks a column or holds it as another type. It has no rows if its footer is not wanted. */
    static Optional<ClosableIterator<InternalRow>> read(
            FileSettings settings,
            StoragePath path,
            long bytes,
            StructType columns,
            Predicate<ParquetMetadata> wanted) {
        if (ColumnScan.suits(columns)) {
            HoodieStorage storage =
                    HoodieStorageUtils.getStorage(path, HadoopFSUtils.getStorageConf(settings.hadoopConf()));
            try (OpenResources opening = new OpenResources()) {
                BaseFile file = open(storage, path, bytes).map(opening::own).orElse(null);
                if (file != null) {
                    long rows = wanted.test(file.footer()) ? file.rows() : 0;
                    Optional<ColumnScan> scan = ColumnScan.of(file, columns, settings);
                    if (scan.isPresent()) {
                        return Optional.of(
                                opening.handOver(new StoredColumns(scan.get()::row, scan.get(), path, rows)));
                    }
                }
            } catch (IOException e) {
                throw failure(path, e);
            }
        }
        return ParquetColumns.read(settings.hadoopConf(), path, bytes, columns, wanted);
    }

    /** Empty if the page engine cannot read the file. */
    public static Optional<BaseFile> open(HoodieStorage storage, StoragePath path, long length) throws IOException {

        SeekableDataInputStream in = storage.openSeekable(path, READ_BUFFER, false);
        DelegatingSeekableInputStream seekable = new DelegatingSeekableInputStream(in) {
            @Override
            public long getPos() throws IOException {
                return in.getPos();
            }

            @Override
            public void seek(long position) throws IOException {
                in.seek(position);
            }
        };
        return BaseFile.open(path.toString(), seekable, length);
    }

    @Override
    protected @Nullable InternalRow advance() {
        try {
            return position < rows ? scan.at(position++) : null;
        } catch (IOException e) {
            throw failure(path, e);
        }
    }

    @Override
    public void close() {
        try {
            file.close();
        } catch (IOException e) {
            throw failure(path, e);
        }
    }

    private static HoodieIOException failure(StoragePath path, IOException cause) {
        return new HoodieIOException("Cannot read " + path + ": " + cause.getMessage(), cause);
    }
}
