package org.apache.hudi.dataframe.files.pages;

import java.io.IOException;
import java.util.Optional;
import org.apache.hudi.common.fs.FSUtils;
import org.apache.hudi.common.model.HoodieBaseFile;
import org.apache.hudi.common.util.collection.ClosableIterator;
import org.apache.hudi.dataframe.parquet.BaseFile;
import org.apache.hudi.dataframe.parquet.OpenResources;
import org.apache.hudi.dataframe.parquet.RowScan;
import org.apache.hudi.dataframe.parquet.SchemaMatch;
import org.apache.hudi.dataframe.table.StoredColumns;
import org.apache.hudi.exception.HoodieIOException;
import org.apache.hudi.storage.HoodieStorage;
import org.apache.hudi.storage.StoragePath;
import org.apache.spark.sql.catalyst.InternalRow;

/** An open base file whose pages mean the same in the destination's schema. */
public record StoredFile(Destination to, StoragePath path, BaseFile file, SchemaMatch match) implements AutoCloseable {
    /** Empty when its pages cannot be copied. */
    public static Optional<StoredFile> open(Destination to, String partition, HoodieBaseFile base) {
        if (to.schema().namesHaveChanged(base, to.table().getMetaClient())) {
            return Optional.empty();
        }
        StoragePath folder =
                FSUtils.constructAbsolutePath(to.table().getMetaClient().getBasePath(), partition);
        return open(to, to.table().getStorage(), new StoragePath(folder, base.getFileName()));
    }

    static Optional<StoredFile> open(Destination to, HoodieStorage storage, StoragePath path) {
        try (OpenResources opening = new OpenResources()) {
            Optional<BaseFile> opened = StoredColumns.open(
                            storage, path, storage.getPathInfo(path).getLength())
                    .map(opening::own);
            return opened.flatMap(to.schema()::match)
                    .map(match -> opening.handOver(new StoredFile(to, path, opened.orElseThrow(), match)));
        } catch (IOException e) {
            throw failure(path, e);
        }
    }

    /** Waits for room for one stored row group and its next version, until {@link TaskHeap#release}. */
    public void requireHeap() {
        new TaskHeap("a row group of " + path, "cluster the table with a smaller hoodie.parquet.block.size")
                .require(2 * file.largestGroupBytes());
    }

    /** Its rows, with their meta columns. Each holds until the next is taken. Closing them closes the file. */
    public ClosableIterator<InternalRow> rows() {
        RowScan scan =
                new RowScan(file, match, to.schema().rowType(), to.schema().settings());
        return new StoredColumns(scan, scan, path, file.rows());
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
