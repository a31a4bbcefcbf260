package org.apache.hudi.dataframe.mirror.harness;

import java.io.IOException;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.util.Progressable;

/** The local disk, which tells a test what is read, and lets it step in before each change to a mirror. */
public final class Disk extends LocalFileSystem {
    /** Sees the file that is about to change. */
    public interface Step {
        void before(Path file) throws IOException;
    }

    private static final Step NONE = file -> {};
    private static final Queue<String> OPENED = new ConcurrentLinkedQueue<>();
    private static volatile Step step = NONE;

    public Disk() {
        super(new RawLocalFileSystem() {
            /** Without its native library, Hadoop would start a process for each file. */
            @Override
            public void setPermission(Path file, FsPermission permission) {}
        });
    }

    public static void during(Step chosen, Runnable work) {
        step = chosen;
        try {
            work.run();
        } finally {
            step = NONE;
        }
    }

    /** After so many changes to a mirror, no more take effect, not even those that would tidy up. */
    public static Step killedAfter(int changes) {
        AtomicInteger left = new AtomicInteger(changes);
        return file -> {
            if (left.getAndDecrement() <= 0) {
                throw new IOException("killed");
            }
        };
    }

    /** The names of the base files that the work opens, once for each time. */
    public static List<String> baseFilesOpenedBy(Runnable work) {
        OPENED.clear();
        work.run();
        return OPENED.stream()
                .filter(name -> name.matches(".*_\\d+-\\d+-\\d+_\\d+\\.parquet"))
                .toList();
    }

    private static void changing(Path file) throws IOException {
        if (file.toString().matches(".*/(_delta_log|metadata)/[^/]*")
                && !file.toString().contains("/.hoodie/")) {
            step.before(file);
        }
    }

    @Override
    public FSDataInputStream open(Path file, int buffer) throws IOException {
        OPENED.add(file.getName());
        return super.open(file, buffer);
    }

    @Override
    public FSDataOutputStream create(
            Path file,
            FsPermission permission,
            boolean overwrite,
            int buffer,
            short copies,
            long block,
            Progressable progress)
            throws IOException {
        changing(file);
        return super.create(file, permission, overwrite, buffer, copies, block, progress);
    }

    @Override
    public boolean rename(Path from, Path to) throws IOException {
        changing(to);
        return super.rename(from, to);
    }

    @Override
    public boolean delete(Path file, boolean recursive) throws IOException {
        changing(file);
        return super.delete(file, recursive);
    }
}
