package org.apache.hudi.dataframe.parity.harness;

import java.io.IOException;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.fs.permission.FsPermission;

/** Hadoop's local file system without permissions, for which it would start {@code chmod} or {@code ls} per file. */
public class ForklessFileSystem extends LocalFileSystem {
    public ForklessFileSystem() {
        super(new RawLocalFileSystem() {
            @Override
            public void setPermission(Path path, FsPermission permission) {}

            @Override
            public FileStatus getFileStatus(Path path) throws IOException {
                FileStatus lazy = super.getFileStatus(path);
                return new FileStatus(
                        lazy.getLen(),
                        lazy.isDirectory(),
                        lazy.getReplication(),
                        lazy.getBlockSize(),
                        lazy.getModificationTime(),
                        lazy.getPath());
            }
        });
    }
}
