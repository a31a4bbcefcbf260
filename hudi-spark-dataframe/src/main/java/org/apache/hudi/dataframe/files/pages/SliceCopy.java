package org.apache.hudi.dataframe.files.pages;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.apache.hudi.common.model.FileSlice;
import org.apache.hudi.common.util.collection.ClosableIterator;
import org.apache.hudi.dataframe.parquet.MergingWriter;
import org.apache.hudi.dataframe.parquet.OpenResources;
import org.apache.hudi.dataframe.table.SliceReader;
import org.apache.hudi.exception.HoodieIOException;
import org.apache.hudi.storage.HoodieStorage;
import org.apache.hudi.storage.HoodieStorageUtils;
import org.apache.hudi.storage.StoragePath;
import org.apache.hudi.storage.StoragePathInfo;
import org.apache.spark.SparkEnv;
import org.apache.spark.sql.catalyst.InternalRow;

/**
 * The rows of a file slice in one Parquet file on the executor's disk, in the write's schema and with their meta columns
 * as they were. It stands in for a base file that has logs, or whose pages cannot be copied.
 */
public record SliceCopy(Destination to, FileSlice slice, Path path) implements AutoCloseable {

    public static SliceCopy of(Destination to, SliceReader reader, FileSlice slice) {
        FileSchema schema = to.schema();
        try (OpenResources opening = new OpenResources();
                ClosableIterator<InternalRow> rows = reader.read(slice)) {
            Path path = SparkEnv.get()
                    .blockManager()
                    .diskBlockManager()
                    .createTempLocalBlock()
                    ._2()
                    .toPath();
            SliceCopy copy = new SliceCopy(to, slice, path);
            opening.own(copy::close);
            try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(path));
                    MergingWriter writer = MergingWriter.create(
                            schema.parquetWithNullElements(), schema.rowType(), schema.settings(), out)) {
                while (rows.hasNext()) {
                    writer.append(rows.next());
                }
                writer.finish(Map.of());
            }
            return opening.handOver(copy);
        } catch (IOException e) {
            throw new HoodieIOException("Cannot copy file group " + slice.getFileGroupId() + " to the local disk", e);
        }
    }

    public StoragePathInfo file() {
        return new StoragePathInfo(new StoragePath(path.toUri()), path.toFile().length(), false, (short) 1, 0, 0);
    }

    /** The next version of the file group, made from this copy. */
    public PageMergeHandle merge() {
        StoragePath copy = file().getPath();
        HoodieStorage disk = HoodieStorageUtils.getStorage(copy, to.table().getStorageConf());
        return PageMergeHandle.merge(
                StoredFile.open(to, disk, copy).orElseThrow(),
                slice.getPartitionPath(),
                slice.getFileId(),
                slice.getBaseFile().orElse(null));
    }

    @Override
    public void close() {
        try {
            Files.deleteIfExists(path);
        } catch (IOException e) {
            throw new HoodieIOException("Cannot delete " + path, e);
        }
    }
}
