package org.apache.hudi.dataframe.commit;

import java.io.IOException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hudi.exception.HoodieIOException;
import org.apache.hudi.storage.HoodieStorage;
import org.apache.hudi.storage.StoragePath;

/**
 * Hudi writes an instant's file under a temporary name, and renames it into place even if writing failed. Readers or
 * the next rollback would then fail on it for good. Without it, the commit is one that died just before the rename.
 */
final class TornInstants {
    /** Hudi's message is the only record of which file it was. */
    private static final Pattern FAILED_WRITE = Pattern.compile("Failed to create file (.+)\\.[-0-9a-f]{36}");

    private TornInstants() {}

    /** Deletes the file of this instant, in the table or its metadata table, that the failure says was not written. */
    static void remove(HoodieStorage storage, String instant, Exception failure) {
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            Matcher message = FAILED_WRITE.matcher(String.valueOf(cause.getMessage()));
            if (cause instanceof HoodieIOException && message.matches()) {
                StoragePath file = new StoragePath(message.group(1));
                try {
                    if (file.getName().startsWith(instant) && storage.exists(file)) {
                        storage.deleteFile(file);
                    }
                } catch (IOException | RuntimeException e) {
                    failure.addSuppressed(new IOException("Delete the incomplete file " + file + " by hand", e));
                }
            }
        }
    }
}
