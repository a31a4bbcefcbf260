package org.apache.hudi.dataframe.entry.folder;

import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hudi.common.fs.FSUtils;
import org.apache.hudi.common.model.HoodieFileFormat;
import org.apache.hudi.common.model.HoodiePartitionMetadata;

/** What lies in a table's folder, as paths relative to it. The folder itself is the empty path. */
record Contents(Set<String> files, Set<String> folders) {
    /** Stricter than Hudi's own pattern, which takes {@code sales_2024_01.parquet} for a base file. */
    private static final Pattern BASE_FILE = Pattern.compile("[^_]+_\\d+-\\d+-\\d+_\\d+\\.\\w+");

    /** The folders that Hudi takes for partitions. */
    Set<String> partitions() {
        return files.stream()
                .filter(Contents::marksPartition)
                .map(Contents::parent)
                .collect(Collectors.toSet());
    }

    /** The files in these partitions that Hudi has named. All others are someone else's. */
    List<String> tableFiles(Set<String> partitions) {
        return files.stream()
                .filter(file -> partitions.contains(parent(file)) && (holdsRows(file) || marksPartition(file)))
                .toList();
    }

    static boolean holdsRows(String file) {
        String name = name(file);
        return FSUtils.isLogFile(name)
                || (BASE_FILE.matcher(name).matches()
                        && HoodieFileFormat.BASE_FILE_EXTENSIONS.contains(FSUtils.getFileExtension(name)));
    }

    /** For a file that {@link #holdsRows holds rows}. */
    static String instant(String file) {
        return FSUtils.getCommitTime(name(file));
    }

    /** The folders that these files lie in, at any depth, without the table's own. */
    static Set<String> foldersOf(List<String> files) {
        return files.stream()
                .flatMap(file -> Stream.iterate(parent(file), folder -> !folder.isEmpty(), Contents::parent))
                .collect(Collectors.toSet());
    }

    private static boolean marksPartition(String file) {
        return name(file).startsWith(HoodiePartitionMetadata.HOODIE_PARTITION_METAFILE_PREFIX);
    }

    private static String name(String path) {
        return path.substring(path.lastIndexOf('/') + 1);
    }

    private static String parent(String path) {
        return path.substring(0, Math.max(0, path.lastIndexOf('/')));
    }
}
