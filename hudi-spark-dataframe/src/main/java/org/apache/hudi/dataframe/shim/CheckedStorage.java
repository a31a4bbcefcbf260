package org.apache.hudi.dataframe.shim;

import java.io.IOException;
import java.io.OutputStream;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import org.apache.commons.io.output.ProxyOutputStream;
import org.apache.hudi.common.fs.ConsistencyGuard;
import org.apache.hudi.io.storage.HoodieSparkIOFactory;
import org.apache.hudi.storage.HoodieStorage;
import org.apache.hudi.storage.StorageConfiguration;
import org.apache.hudi.storage.StoragePath;
import org.apache.hudi.storage.hadoop.HoodieHadoopStorage;

/**
 * On HDFS and local disks Hudi writes an instant under a temporary name. It then renames the file even if writing
 * failed, and ignores a rename that returns false. This storage makes both throw, so that an instant is whole or absent
 * and its writer knows which.
 */
public final class CheckedStorage extends HoodieHadoopStorage {
    private static final Pattern TEMPORARY_NAME = Pattern.compile(".+\\.[-0-9a-f]{36}");

    private final Map<StoragePath, IOException> failedWrites = new ConcurrentHashMap<>();

    private CheckedStorage(
            StoragePath path,
            StorageConfiguration<?> conf,
            boolean retries,
            long longestPauseMillis,
            int maxRetries,
            long firstPauseMillis,
            String retriedExceptions,
            ConsistencyGuard guard) {
        super(path, conf, retries, longestPauseMillis, maxRetries, firstPauseMillis, retriedExceptions, guard);
    }

    /** Hudi asks it for the storage of each table that it opens. A client has one factory, so any other must extend it. */
    public static class Factory extends HoodieSparkIOFactory {
        public Factory(HoodieStorage storage) {
            super(storage);
        }

        @Override
        public HoodieStorage getStorage(
                StoragePath path,
                boolean retries,
                long longestPauseMillis,
                int maxRetries,
                long firstPauseMillis,
                String retriedExceptions,
                ConsistencyGuard guard) {
            return new CheckedStorage(
                    path,
                    storage.getConf(),
                    retries,
                    longestPauseMillis,
                    maxRetries,
                    firstPauseMillis,
                    retriedExceptions,
                    guard);
        }
    }

    @Override
    public OutputStream create(StoragePath path, boolean overwrite) throws IOException {
        OutputStream file = super.create(path, overwrite);
        if (!TEMPORARY_NAME.matcher(path.getName()).matches()) {
            return file;
        }
        return new ProxyOutputStream(file) {
            @Override
            protected void handleIOException(IOException failure) throws IOException {
                failedWrites.putIfAbsent(path, failure);
                throw failure;
            }
        };
    }

    @Override
    public boolean rename(StoragePath from, StoragePath to) throws IOException {
        IOException failedWrite = failedWrites.remove(from);
        if (failedWrite != null) {
            throw new IOException("Could not write " + from, failedWrite);
        }
        boolean renamed = super.rename(from, to);
        // Tasks race to create a partition's metadata file, and Hudi expects the losers to get false.
        if (!renamed && !exists(to)) {
            throw new IOException("Storage refused to rename " + from + " to " + to);
        }
        return renamed;
    }
}
