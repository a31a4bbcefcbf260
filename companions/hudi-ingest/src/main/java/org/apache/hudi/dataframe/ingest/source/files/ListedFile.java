package org.apache.hudi.dataframe.ingest.source.files;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Comparator;
import java.util.List;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.GlobFilter;
import org.apache.hadoop.fs.Path;
import org.apache.hudi.dataframe.ingest.api.IngestException;

/**
 * A data file of a folder.
 *
 * @param id a hash of its path within the folder
 * @param version a hash of its size and time
 */
record ListedFile(Path path, long bytes, long modified, String id, String version) {
    static final int ID_LENGTH = 12;
    static final int VERSION_LENGTH = 4;

    /** The files of the folder and its subfolders, oldest first. */
    static List<ListedFile> in(Path folder, String glob, Configuration conf) {
        try {
            List<ListedFile> files = new ArrayList<>();
            FileSystem storage = folder.getFileSystem(conf);
            if (!storage.getFileStatus(folder).isDirectory()) {
                throw new IngestException(folder + " is a file. Name the folder that it is in.");
            }
            add(storage, folder, "", new GlobFilter(glob), files);
            files.sort(Comparator.comparingLong(ListedFile::modified).thenComparing(ListedFile::path));
            return files;
        } catch (IOException e) {
            throw new IngestException("Cannot list " + folder + ": " + e.getMessage(), e);
        }
    }

    private static void add(FileSystem storage, Path folder, String within, GlobFilter wanted, List<ListedFile> files)
            throws IOException {
        for (FileStatus file : storage.listStatus(folder, path -> !isHidden(path.getName()))) {
            String name = within + file.getPath().getName();
            if (file.isDirectory()) {
                add(storage, file.getPath(), name + "/", wanted, files);
            } else if (file.getLen() > 0 && wanted.accept(file.getPath())) {
                long modified = file.getModificationTime();
                files.add(new ListedFile(
                        file.getPath(),
                        file.getLen(),
                        modified,
                        hash(name, ID_LENGTH),
                        hash(file.getLen() + " " + modified, VERSION_LENGTH)));
            }
        }
    }

    /** The names that Spark's readers pass over. */
    private static boolean isHidden(String name) {
        return name.startsWith(".") || (name.startsWith("_") && !name.contains("=")) || name.endsWith("._COPYING_");
    }

    private static String hash(String text, int length) {
        return Base64.getUrlEncoder().encodeToString(DigestUtils.sha256(text)).substring(0, length);
    }
}
