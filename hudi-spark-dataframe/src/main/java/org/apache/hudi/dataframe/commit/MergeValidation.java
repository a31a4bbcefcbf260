package org.apache.hudi.dataframe.commit;

import java.io.Serializable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.hudi.common.engine.HoodieEngineContext;
import org.apache.hudi.common.model.FileSlice;
import org.apache.hudi.common.model.HoodieFileGroupId;
import org.apache.hudi.common.model.HoodieWriteStat;
import org.apache.hudi.dataframe.reasons.Refusal;
import org.apache.hudi.exception.HoodieCorruptedDataException;
import org.apache.hudi.io.storage.HoodieIOFactory;
import org.apache.hudi.storage.HoodieStorage;
import org.apache.hudi.storage.HoodieStorageUtils;
import org.apache.hudi.storage.StorageConfiguration;
import org.apache.hudi.storage.StoragePath;

/**
 * The check of {@code hoodie.merge.data.validation.enabled}: a file's new version has written or deleted at least as
 * many rows as the old one holds. Hudi makes it in its merge handle, which a merge by page does not use.
 */
final class MergeValidation {
    private static final class Rewrite implements Serializable {
        private static final long serialVersionUID = 1L;

        private final String oldFile;
        private final long accountedFor;

        Rewrite(String oldFile, long accountedFor) {
            this.oldFile = oldFile;
            this.accountedFor = accountedFor;
        }

        long storedRows(StorageConfiguration<?> conf) {
            StoragePath path = new StoragePath(oldFile);
            HoodieStorage storage = HoodieStorageUtils.getStorage(path, conf);
            return HoodieIOFactory.getIOFactory(storage)
                    .getFileFormatUtils(path)
                    .getRowCount(storage, path);
        }
    }

    private MergeValidation() {}

    static void requireNoRowLost(HoodieEngineContext engine, Stream<FileSlice> rewritten, List<HoodieWriteStat> files) {
        Map<HoodieFileGroupId, String> oldFiles = new HashMap<>();
        rewritten.forEach(
                slice -> slice.getBaseFile().ifPresent(base -> oldFiles.put(slice.getFileGroupId(), base.getPath())));
        List<Rewrite> rewrites = files.stream()
                .flatMap(file -> Stream.ofNullable(
                                oldFiles.get(new HoodieFileGroupId(file.getPartitionPath(), file.getFileId())))
                        .map(old -> new Rewrite(old, file.getNumWrites() + file.getNumDeletes())))
                .toList();
        if (rewrites.isEmpty()) {
            return;
        }
        StorageConfiguration<?> conf = engine.getStorageConf();
        List<Long> stored = engine.map(rewrites, rewrite -> rewrite.storedRows(conf), rewrites.size());
        for (int i = 0; i < rewrites.size(); i++) {
            Rewrite rewrite = rewrites.get(i);
            if (rewrite.accountedFor < stored.get(i)) {
                throw new HoodieCorruptedDataException(
                        Refusal.ROWS_UNACCOUNTED.message("Record write count decreased for file " + rewrite.oldFile
                                + ": it holds " + stored.get(i) + " rows, and " + rewrite.accountedFor
                                + " were written or deleted"));
            }
        }
    }
}
