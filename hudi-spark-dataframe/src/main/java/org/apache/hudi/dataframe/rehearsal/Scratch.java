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
        Path copy = path(name);
        delete(copy);
        copy(table, copy);
        return copy;
    }

    /** Copies the timeline first, so that every file of a commit in the copy is there to be copied. */
    Path copyPartitions(Path table, Collection<String> partitions, String name) throws IOException {
        Path copy = path(name);
        copy(
                new Path(table, HoodieTableMetaClient.METAFOLDER_NAME),
                new Path(copy, HoodieTableMetaClient.METAFOLDER_NAME));
        FileSystem source = table.getFileSystem(conf);
        for (String partition : partitions) {
            // Joined as text, because Path would take a colon in a child's name for the end of a scheme.
            Path folder = new Path(table + "/" + partition);
            if (source.exists(folder)) {
                for (FileStatus file : source.listStatus(folder)) {
                    if (file.isFile()) {
                        copy(
                                file.getPath(),
                                new Path(copy + "/" + partition + "/"
                                        + file.getPath().getName()));
                    }
                }
            }
        }
        return copy;
    }

    private void copy(Path from, Path to) throws IOException {
        FileUtil.copy(from.getFileSystem(conf), from, to.getFileSystem(conf), to, /* deleteSource= */ false, conf);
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
