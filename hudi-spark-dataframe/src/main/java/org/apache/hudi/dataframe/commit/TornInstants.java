package org.apache.hudi.dataframe.commit;

import java.io.IOException;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.common.table.timeline.HoodieInstant;
import org.apache.hudi.common.table.timeline.HoodieTimeline;
import org.apache.hudi.common.table.timeline.TimelineUtils;
import org.apache.hudi.exception.HoodieIOException;
import org.apache.hudi.storage.StoragePath;

/**
 * Hudi writes an instant's file under a temporary name, and renames it into place even if writing failed. Readers or
 * the next rollback would then fail on it for good. Without it, the commit is one that died just before the rename.
 */
final class TornInstants {
    private TornInstants() {}

    /** Deletes the file of this instant, in the table or its metadata table, that the failure says was not written. */
    static void remove(Supplier<HoodieTableMetaClient> tables, String instant, Exception failure) {
        // Hudi's message is the only record of which file it was.
        Pattern failedWrite =
                Pattern.compile("Failed to create file (.+/" + Pattern.quote(instant) + "[._][^/]+)\\.[-0-9a-f]{36}");
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            Matcher message = failedWrite.matcher(String.valueOf(cause.getMessage()));
            if (cause instanceof HoodieIOException && message.matches()) {
                StoragePath file = new StoragePath(message.group(1));
                try {
                    HoodieTableMetaClient table = tables.get();
                    if (!committedWhole(table, instant) && table.getStorage().exists(file)) {
                        table.getStorage().deleteFile(file);
                    }
                } catch (IOException | RuntimeException e) {
                    failure.addSuppressed(new IOException("If " + file + " is incomplete, delete it", e));
                }
            }
        }
    }

    /** A failed close has the same message, and may leave a commit that others have already seen. */
    private static boolean committedWhole(HoodieTableMetaClient table, String instant) {
        HoodieTimeline commits = table.getCommitsTimeline().filterCompletedInstants();
        return commits.getInstantsAsStream()
                .anyMatch(commit -> commit.requestedTime().equals(instant) && readable(commit, commits));
    }

    private static boolean readable(HoodieInstant commit, HoodieTimeline commits) {
        try {
            TimelineUtils.getCommitMetadata(commit, commits);
            return !commits.isEmpty(commit);
        } catch (IOException | RuntimeException torn) {
            return false;
        }
    }
}
