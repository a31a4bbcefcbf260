package org.apache.hudi.dataframe.parity.harness;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.hudi.common.engine.HoodieLocalEngineContext;
import org.apache.hudi.common.fs.FSUtils;
import org.apache.hudi.common.model.FileSlice;
import org.apache.hudi.common.model.HoodieLogFile;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.common.table.view.HoodieTableFileSystemView;
import org.apache.hudi.metadata.FileSystemBackedTableMetadata;
import org.apache.hudi.metadata.HoodieTableMetadata;

/** The latest file slices of each partition that has any. */
public record StoredFiles(Map<String, List<FileSlice>> byPartition) {
    static final StoredFiles NONE = new StoredFiles(Map.of());

    private static final Pattern BUCKET_PREFIX = Pattern.compile("0000\\d{4}-.*");

    static StoredFiles inStorage(HoodieTableMetaClient table) throws IOException {
        return listedBy(
                new FileSystemBackedTableMetadata(
                        new HoodieLocalEngineContext(table.getStorageConf()),
                        table.getTableConfig(),
                        table.getStorage(),
                        table.getBasePath().toString()),
                table);
    }

    static StoredFiles listedBy(HoodieTableMetadata listing, HoodieTableMetaClient table) throws IOException {
        Map<String, List<FileSlice>> slices = new TreeMap<>();
        // Not closed, as that would close the caller's listing.
        HoodieTableFileSystemView view = new HoodieTableFileSystemView(
                listing, table, table.getCommitsAndCompactionTimeline().filterCompletedAndCompactionInstants());
        for (String partition : listing.getAllPartitionPaths()) {
            slices.put(
                    partition,
                    view.getLatestMergedFileSlicesBeforeOrOn(partition, "99991231235959999")
                            .toList());
        }
        slices.values().removeIf(List::isEmpty);
        return new StoredFiles(slices);
    }

    public List<FileSlice> slices() {
        return byPartition.values().stream().flatMap(List::stream).toList();
    }

    public long baseFiles() {
        return slices().stream()
                .filter(slice -> slice.getBaseFile().isPresent())
                .count();
    }

    public long logFiles() {
        return slices().stream().flatMap(StoredFiles::dataLogs).count();
    }

    /** Each file's path and length. */
    Map<String, String> lengths() {
        Map<String, String> lengths = new TreeMap<>();
        for (FileSlice slice : slices()) {
            String folder = slice.getPartitionPath() + "/";
            slice.getBaseFile().ifPresent(base -> lengths.put(folder + base.getFileName(), "" + base.getFileSize()));
            slice.getLogFiles().forEach(log -> lengths.put(folder + log.getFileName(), "" + log.getFileSize()));
        }
        return lengths;
    }

    /** What a row's {@code _hoodie_file_name} points at, without the random part of the name. */
    String describe(String partition, String fileName) {
        String bucket = BUCKET_PREFIX.matcher(fileName).matches()
                ? " of bucket " + Integer.parseInt(fileName.substring(0, 8))
                : "";
        for (FileSlice slice : byPartition.getOrDefault(partition, List.of())) {
            if (slice.getBaseFile()
                    .map(base -> base.getFileName().equals(fileName))
                    .orElse(false)) {
                return "base file" + bucket;
            } else if (slice.getFileId().equals(fileName)) {
                return "log" + bucket;
            } else if (slice.getFileId().equals(fileId(fileName))) {
                return "earlier file" + bucket;
            }
        }
        return fileName.isEmpty() ? "" : "no live file group";
    }

    static Stream<HoodieLogFile> dataLogs(FileSlice slice) {
        return slice.getLogFiles().filter(log -> !log.isCDC());
    }

    static String fileId(String fileName) {
        return fileName.contains("_") ? FSUtils.getFileId(fileName) : fileName;
    }
}
