package org.apache.hudi.dataframe.rehearsal;

import java.io.IOException;
import java.util.Collection;
import java.util.UUID;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hudi.common.table.HoodieTableMetaClient;

/** A new folder for copies of a table, which is deleted on closing. The table itself is only read. */
final class Scratch implements AutoCloseable {
    private final Configuration conf;
    private final Path root;

    Scratch(Path parent, Path table, Configuration conf) throws IOException {
        this.conf = conf;
        this.root = canonical(new Path(parent, "hudi-rehearsal-" + UUID.randomUUID()));
        if ((root + "/").startsWith(canonical(table) + "/")) {
            throw new IllegalArgumentException("The scratch folder " + parent + " is inside the table. Give another.");
        }
    }

    Path path(String name) {
        return new Path(root, name);
    }

    Path copyWhole(Path table, String name) throws IOException {
        Path copy = startCopy(table, name);
        for (FileStatus entry : table.getFileSystem(conf).listStatus(table)) {
            String entryName = entry.getPath().getName();
            if (!entryName.equals(HoodieTableMetaClient.METAFOLDER_NAME)) {
                copy(entry.getPath(), child(copy, entryName));
            }
        }
        return copy;
    }

    Path copyPartitions(Path table, Collection<String> partitions, String name) throws IOException {
        Path copy = startCopy(table, name);
        FileSystem source = table.getFileSystem(conf);
        for (String partition : partitions) {
            Path folder = child(table, partition);
            if (source.exists(folder)) {
                for (FileStatus file : source.listStatus(folder)) {
                    if (file.isFile()) {
                        copy(
                                file.getPath(),
                                child(child(copy, partition), file.getPath().getName()));
                    }
                }
            }
        }
        return copy;
    }

    /** Copies the timeline. It comes first, so that every file of a commit in the copy is there to be copied. */
    private Path startCopy(Path table, String name) throws IOException {
        Path copy = path(name);
        delete(copy);
        copy(child(table, HoodieTableMetaClient.METAFOLDER_NAME), child(copy, HoodieTableMetaClient.METAFOLDER_NAME));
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
