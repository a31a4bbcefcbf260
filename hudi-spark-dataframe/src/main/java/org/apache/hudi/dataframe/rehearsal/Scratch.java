package org.apache.hudi.dataframe.rehearsal;

import static org.apache.hudi.common.table.HoodieTableMetaClient.METAFOLDER_NAME;

import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.fs.Path;

/** A new folder for trial tables, which is deleted on closing. The user's table is only read. */
final class Scratch implements AutoCloseable {
    private final Configuration conf;
    private final Path root;

    Scratch(Path parent, Configuration conf) throws IOException {
        this.conf = conf;
        this.root = canonical(new Path(parent, "hudi-rehearsal-" + UUID.randomUUID()));
    }

    Scratch(Path parent, Path table, Configuration conf) throws IOException {
        this(parent, conf);
        if ((root + "/").startsWith(canonical(table) + "/")) {
            throw new IllegalArgumentException("The scratch folder " + parent + " is inside the table. Give another.");
        }
    }

    Path path(String name) {
        return new Path(root, name);
    }

    /** Copies the timeline, then the given partitions or else everything, so that no copied commit lacks a file. */
    Path copyTable(Path table, Optional<List<String>> partitions, String name) throws IOException {
        Path copy = path(name);
        delete(copy);
        copy(child(table, METAFOLDER_NAME), child(copy, METAFOLDER_NAME));
        FileSystem source = table.getFileSystem(conf);
        for (String partition : partitions.orElse(List.of(""))) {
            Path folder = child(table, partition);
            for (FileStatus entry : source.exists(folder) ? source.listStatus(folder) : new FileStatus[0]) {
                String entryName = entry.getPath().getName();
                if (entry.isFile() || (partitions.isEmpty() && !entryName.equals(METAFOLDER_NAME))) {
                    copy(entry.getPath(), child(child(copy, partition), entryName));
                }
            }
        }
        return copy;
    }

    private void copy(Path from, Path to) throws IOException {
        FileSystem source = from.getFileSystem(conf);
        if (source.getFileStatus(from).isFile()) {
            FileUtil.copy(source, from, to.getFileSystem(conf), to, /* deleteSource= */ false, conf);
            return;
        }
        to.getFileSystem(conf).mkdirs(to);
        for (FileStatus entry : source.listStatus(from)) {
            copy(entry.getPath(), child(to, entry.getPath().getName()));
        }
    }

    /** Joined as text, because Path would take a colon in a child's name for the end of a scheme. */
    private static Path child(Path folder, String name) {
        return new Path(folder + "/" + name);
    }

    private void delete(Path folder) throws IOException {
        folder.getFileSystem(conf).delete(folder, true);
    }

    private Path canonical(Path path) throws IOException {
        FileSystem fileSystem = path.getFileSystem(conf);
        return fileSystem.makeQualified(
                fileSystem instanceof LocalFileSystem local
                        ? new Path(local.pathToFile(path).getCanonicalPath())
                        : path);
    }

    @Override
    public void close() throws IOException {
        delete(root);
    }
}
