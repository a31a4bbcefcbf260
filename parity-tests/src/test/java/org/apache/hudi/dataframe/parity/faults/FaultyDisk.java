package org.apache.hudi.dataframe.parity.faults;

import java.io.BufferedOutputStream;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.util.Progressable;
import org.apache.hudi.dataframe.parity.faults.Events.Kind;
import org.apache.hudi.dataframe.parity.harness.ForklessFileSystem;

/** The local disk, which reports each change as an {@link Events event} and fails if the listener throws. */
public final class FaultyDisk extends ForklessFileSystem {
    private static final int SECTOR = 512;

    /** From a listener, has a rename or a delete return false. */
    static final class Refusal extends IOException {
        private static final long serialVersionUID = 1L;
    }

    /** From a listener, fails a rename as an object store can: with the copy made and the source still there. */
    static final class FailureAfterCopy extends IOException {
        private static final long serialVersionUID = 1L;
    }

    @Override
    public FSDataOutputStream create(
            Path path,
            FsPermission permission,
            boolean overwrite,
            int buffer,
            short replication,
            long block,
            Progressable progress)
            throws IOException {
        Events.fire(Kind.CREATE, path);
        OutputStream file = super.create(path, permission, overwrite, buffer, replication, block, progress);
        OutputStream watched = new FilterOutputStream(file) {
            private boolean closed;

            @Override
            public void write(byte[] bytes, int offset, int length) throws IOException {
                // A failure leaves a file that is torn at the end of a sector.
                int half = length / 2 / SECTOR * SECTOR;
                file.write(bytes, offset, half);
                Events.fire(Kind.WRITE, path);
                file.write(bytes, offset + half, length - half);
            }

            @Override
            public void close() throws IOException {
                if (!closed) {
                    closed = true;
                    file.close();
                    try {
                        Events.fire(Kind.CLOSE, path);
                    } catch (IOException e) {
                        loseEnd(path);
                        throw e;
                    }
                }
            }
        };
        return new FSDataOutputStream(new BufferedOutputStream(watched, 1 << 16), null);
    }

    /** A data file whose close fails is not whole. */
    private void loseEnd(Path path) throws IOException {
        if (Subject.isDataFile(path.toString())) {
            try (RandomAccessFile file = new RandomAccessFile(pathToFile(path), "rw")) {
                file.setLength(file.length() / 2 / SECTOR * SECTOR);
            }
        }
    }

    @Override
    public boolean rename(Path from, Path to) throws IOException {
        try {
            Events.fire(Kind.RENAME, to);
        } catch (Refusal e) {
            return false;
        } catch (FailureAfterCopy e) {
            FileUtil.copy(this, from, this, to, false, getConf());
            throw e;
        }
        return super.rename(from, to);
    }

    @Override
    public boolean delete(Path path, boolean recursive) throws IOException {
        try {
            Events.fire(Kind.DELETE, path);
        } catch (Refusal e) {
            return false;
        }
        return super.delete(path, recursive);
    }
}
