package org.apache.hudi.dataframe.mirror.table;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.hudi.common.config.HoodieMetadataConfig;
import org.apache.hudi.common.engine.HoodieLocalEngineContext;
import org.apache.hudi.common.model.FileSlice;
import org.apache.hudi.common.model.HoodieFileFormat;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.common.table.timeline.HoodieTimeline;
import org.apache.hudi.common.table.view.HoodieTableFileSystemView;
import org.apache.hudi.metadata.HoodieTableMetadata;
import org.apache.hudi.metadata.NativeTableMetadataFactory;

/**
 * The files of one partition that a query reads, relative to the table's folder.
 *
 * @param anyLog one of its log files, if it has any
 */
record Listing(List<String> baseFiles, Optional<String> anyLog) {
    /**
     * By folder, from the metadata table where there is one, as Hudi's own reader has them.
     *
     * @param partitions all if absent
     */
    @SuppressWarnings("try") // Hudi declares that closing may throw anything.
    static Map<String, Listing> of(HudiTable table, Optional<Set<String>> partitions) throws Exception {
        HoodieTableMetaClient meta = table.meta();
        HoodieTimeline visible = meta.getCommitsAndCompactionTimeline().filterCompletedAndCompactionInstants();
        if (visible.empty() || partitions.filter(Set::isEmpty).isPresent()) {
            return Map.of();
        }
        HoodieMetadataConfig config = HoodieMetadataConfig.newBuilder()
                .enable(meta.getTableConfig().isMetadataTableAvailable())
                .build();
        try (HoodieTableMetadata metadata = NativeTableMetadataFactory.getInstance()
                        .create(
                                new HoodieLocalEngineContext(meta.getStorageConf()),
                                meta.getStorage(),
                                config,
                                table.folder().toString(),
                                /* reuse= */ false);
                HoodieTableFileSystemView view = new HoodieTableFileSystemView(metadata, meta, visible)) {
            List<String> names =
                    partitions.isPresent() ? List.copyOf(partitions.get()) : metadata.getAllPartitionPaths();
            view.loadPartitions(names);
            String last = visible.lastInstant().get().requestedTime();
            Map<String, Listing> listings = new HashMap<>();
            for (String name : names) {
                String folder = folderOf(name);
                listings.put(
                        folder,
                        of(
                                table,
                                folder,
                                view.getLatestMergedFileSlicesBeforeOrOn(name, last)
                                        .toList()));
            }
            return listings;
        }
    }

    private static Listing of(HudiTable table, String folder, List<FileSlice> slices) {
        List<String> baseFiles = slices.stream()
                .flatMap(slice -> slice.getBaseFile().toJavaOptional().stream())
                .map(file -> folder + file.getFileName())
                .toList();
        for (String file : baseFiles) {
            if (!file.endsWith(HoodieFileFormat.PARQUET.getFileExtension())) {
                throw table.notParquet("It has the base file " + file);
            }
        }
        return new Listing(
                baseFiles,
                slices.stream()
                        .flatMap(FileSlice::getLogFiles)
                        // Hudi lists captured changes among the logs, though no query of the rows reads them.
                        .filter(log -> !log.isCDC())
                        .map(log -> folder + log.getFileName())
                        .findAny());
    }

    /** With a slash after each part and nowhere else, so that a file's name can follow. */
    private static String folderOf(String partition) {
        return Arrays.stream(partition.split("/", -1))
                .filter(part -> !part.isEmpty())
                .map(part -> part + "/")
                .collect(Collectors.joining());
    }
}
