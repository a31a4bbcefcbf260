package org.apache.hudi.dataframe.commit;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hudi.common.engine.HoodieEngineContext;
import org.apache.hudi.common.model.FileSlice;
import org.apache.hudi.common.model.HoodieFileGroupId;
import org.apache.hudi.common.model.HoodieWriteStat;
import org.apache.hudi.common.util.collection.Pair;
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
    private MergeValidation() {}

    static void requireNoRowLost(HoodieEngineContext engine, Stream<FileSlice> rewritten, List<HoodieWriteStat> files) {
        Map<HoodieFileGroupId, String> oldFiles = rewritten
                .filter(slice -> slice.getBaseFile().isPresent())
                .collect(Collectors.toMap(
                        FileSlice::getFileGroupId,
                        slice -> slice.getBaseFile().get().getPath()));
        Map<String, Long> accountedFor = new HashMap<>();
        for (HoodieWriteStat file : files) {
            Optional.ofNullable(oldFiles.get(new HoodieFileGroupId(file.getPartitionPath(), file.getFileId())))
                    .ifPresent(old -> accountedFor.put(old, file.getNumWrites() + file.getNumDeletes()));
        }
        StorageConfiguration<?> conf = engine.getStorageConf();
        Map<String, Long> stored = engine.mapToPair(
                new ArrayList<>(accountedFor.keySet()),
                old -> Pair.of(old, rows(new StoragePath(old), conf)),
                Math.max(1, accountedFor.size()));
        accountedFor.forEach((old, rows) -> {
            if (rows < stored.getOrDefault(old, 0L)) {
                throw new HoodieCorruptedDataException(
                        Refusal.ROWS_UNACCOUNTED.message("Record write count decreased for file " + old + ": it holds "
                                + stored.get(old) + " rows, and " + rows + " were written or deleted"));
            }
        });
    }

    private static long rows(StoragePath file, StorageConfiguration<?> conf) {
        HoodieStorage storage = HoodieStorageUtils.getStorage(file, conf);
        return HoodieIOFactory.getIOFactory(storage).getFileFormatUtils(file).getRowCount(storage, file);
    }
}
