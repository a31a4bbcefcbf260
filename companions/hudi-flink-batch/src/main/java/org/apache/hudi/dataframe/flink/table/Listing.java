package org.apache.hudi.dataframe.flink.table;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.apache.hudi.common.config.HoodieMetadataConfig;
import org.apache.hudi.common.engine.HoodieLocalEngineContext;
import org.apache.hudi.common.model.FileSlice;
import org.apache.hudi.common.model.HoodieBaseFile;
import org.apache.hudi.common.model.HoodieLogFile;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.common.table.timeline.HoodieTimeline;
import org.apache.hudi.common.table.view.HoodieTableFileSystemView;
import org.apache.hudi.metadata.HoodieTableMetadata;

/**
 * The splits of a read.
 *
 * @param partitions every partition of the table, and whether it is read
 */
public record Listing(Map<String, Boolean> partitions, List<FileGroupSplit> splits) {
    @SuppressWarnings("try") // Hudi declares that closing its metadata throws any Exception.
    public static Listing of(PinnedTable pinned, boolean withLogs, Predicate<String> reads) throws Exception {
        Snapshot snapshot = pinned.snapshot();
        if (snapshot.isEmpty()) {
            return new Listing(Map.of(), List.of());
        }
        HoodieTableMetaClient table = pinned.connect();
        HoodieTimeline timeline = table.getCommitsAndCompactionTimeline()
                .filterCompletedAndCompactionInstants()
                .filter(write -> !snapshot.unfinished().contains(write.requestedTime()));
        HoodieMetadataConfig config = HoodieMetadataConfig.newBuilder()
                .enable(table.getTableConfig().isMetadataTableAvailable())
                .build();
        Map<String, Boolean> partitions = new HashMap<>();
        List<FileGroupSplit> splits = new ArrayList<>();
        try (HoodieTableMetadata metadata = table.getTableFormat()
                        .getMetadataFactory()
                        .create(
                                new HoodieLocalEngineContext(table.getStorageConf()),
                                table.getStorage(),
                                config,
                                pinned.path());
                HoodieTableFileSystemView view = new HoodieTableFileSystemView(metadata, table, timeline)) {
            for (String partition :
                    pinned.folders().fields().isEmpty() ? List.of("") : metadata.getAllPartitionPaths()) {
                partitions.put(partition, reads.test(partition));
            }
            List<String> chosen = partitions.entrySet().stream()
                    .filter(Map.Entry::getValue)
                    .map(Map.Entry::getKey)
                    .toList();
            view.loadPartitions(chosen);
            for (String partition : chosen) {
                view.getLatestMergedFileSlicesBeforeOrOn(partition, snapshot.instant())
                        .map(slice -> split(snapshot, slice, withLogs))
                        .filter(split ->
                                split.baseFile() != null || !split.logFiles().isEmpty())
                        .forEach(splits::add);
            }
        }
        // Only now, so that a clean during the listing is seen too.
        table.reloadActiveTimeline();
        snapshot.requireIntact(table);
        return new Listing(partitions, splits);
    }

    private static FileGroupSplit split(Snapshot snapshot, FileSlice slice, boolean withLogs) {
        // Hudi takes an unfinished write for an archived one if no commit is older.
        Optional<HoodieBaseFile> base =
                slice.getBaseFile().toJavaOptional().filter(file -> snapshot.sees(file.getCommitTime()));
        List<HoodieLogFile> logs = slice.getLogFiles()
                .filter(log -> withLogs && !log.isCDC() && snapshot.sees(log.getDeltaCommitTime()))
                .toList();
        return new FileGroupSplit(
                snapshot,
                slice.getPartitionPath(),
                slice.getFileId(),
                base.map(HoodieBaseFile::getPath).orElse(null),
                logs.stream().map(log -> log.getPath().toString()).toList(),
                base.map(HoodieBaseFile::getFileSize).orElse(0L)
                        + logs.stream().mapToLong(HoodieLogFile::getFileSize).sum(),
                0);
    }
}
