package org.apache.hudi.dataframe.entry.folder;

import static org.apache.hudi.common.table.HoodieTableMetaClient.METAFOLDER_NAME;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.SparkSession;

/** A table's folder. Each change throws where Hadoop would return false, and can be made again after any failure. */
record Folder(FileSystem storage, Path root) {
    static Folder at(SparkSession spark, String path) throws IOException {
        Path root = new Path(path);
        return new Folder(root.getFileSystem(spark.sparkContext().hadoopConfiguration()), root);
    }

    /** Joined as text, since Hadoop would take what precedes a colon in a child's name for a scheme. */
    Path path(String relative) {
        return relative.isEmpty() ? root : new Path(root.toString().replaceFirst("/$", "") + "/" + relative);
    }

    Folder child(String relative) {
        return new Folder(storage, path(relative));
    }

    boolean has(String relative) throws IOException {
        return storage.exists(path(relative));
    }

    /** Empty if there is no such folder. */
    List<FileStatus> entries(String relative) throws IOException {
        try {
            return List.of(storage.listStatus(path(relative)));
        } catch (FileNotFoundException absent) {
            return List.of();
        }
    }

    /** Everything but the table's {@code .hoodie} folder, and other tables that lie inside this one. */
    Contents contents() throws IOException {
        Set<String> files = ConcurrentHashMap.newKeySet();
        Set<String> folders = new HashSet<>();
        Set<String> level = has("") ? Set.of("") : Set.of();
        while (!level.isEmpty()) {
            folders.addAll(level);
            Set<String> below = ConcurrentHashMap.newKeySet();
            Parallel.forEach(level, folder -> {
                List<FileStatus> entries = entries(folder);
                if (folder.isEmpty() || entries.stream().noneMatch(Folder::isMetaFolder)) {
                    entries.stream()
                            .filter(entry -> !isMetaFolder(entry))
                            .forEach(entry -> (entry.isDirectory() ? below : files).add(join(folder, entry)));
                }
            });
            level = below;
        }
        return new Contents(files, folders);
    }

    static String join(String folder, FileStatus entry) {
        return (folder.isEmpty() ? "" : folder + "/") + entry.getPath().getName();
    }

    private static boolean isMetaFolder(FileStatus entry) {
        return entry.getPath().getName().equals(METAFOLDER_NAME);
    }

    /** With all that is in it. */
    void delete(String relative) throws IOException {
        if (!storage.delete(path(relative), /* recursive= */ true)) {
            requireGone(relative);
        }
    }

    private void requireGone(String relative) throws IOException {
        if (has(relative)) {
            throw new IOException("Storage refused to delete " + path(relative));
        }
    }

    /** The deepest first, so that a folder of empty folders goes too. */
    void deleteIfEmpty(Collection<String> folders) throws IOException {
        TreeMap<Integer, Set<String>> byDepth = folders.stream()
                .collect(Collectors.groupingBy(folder -> path(folder).depth(), TreeMap::new, Collectors.toSet()));
        for (Set<String> level : byDepth.descendingMap().values()) {
            Parallel.forEach(level, folder -> {
                if (entries(folder).isEmpty() && !storage.delete(path(folder), /* recursive= */ false)) {
                    requireGone(folder);
                }
            });
        }
    }

    /** To the same place in another folder. On an object store, a move that failed may have left its copy there. */
    void move(String relative, Folder target) throws IOException {
        if (has(relative)) {
            if (target.has(relative)) {
                target.delete(relative);
            }
            rename(path(relative), target.path(relative));
        }
    }

    void create(String folder) throws IOException {
        if (!storage.mkdirs(path(folder))) {
            throw new IOException("Storage refused to create " + path(folder));
        }
    }

    void rename(Path from, Path to) throws IOException {
        if (!storage.rename(from, to)) {
            throw new IOException("Storage refused to rename " + from + " to " + to);
        }
    }
}
