package org.apache.hudi.dataframe.files;

import java.io.Serializable;
import org.apache.hudi.common.model.FileSlice;
import org.jspecify.annotations.Nullable;

/**
 * The rows that go to one file group, or to one run of new files: the unit of work of a task. Its routing key is
 * {@code u:} for the changes of a stored file group, {@code s:} where new keys fill a small file (with that group's
 * {@code u:} rows, if any), and {@code i:} for new keys in new files.
 *
 * @param slice the stored file group, if any
 * @param fileId the {@link Change#fileId} of the changes that it takes, if any
 * @param newKeys the share of the partition's new keys that it takes
 * @param toLog whether the changes are appended to a log file, and the base file left alone
 * @param doubtful whether any of its changes is {@link Change.Verdict#DOUBTFUL}
 * @param newFilePrefix of the ids of the files that it creates: chosen once, so that a retry writes the same ones
 */
public record Piece(
        String partition,
        @Nullable FileSlice slice,
        @Nullable String fileId,
        Share newKeys,
        boolean toLog,
        boolean doubtful,
        String newFilePrefix)
        implements Serializable {

    /**
     * The new keys whose {@link Change#slot} lies in a range.
     *
     * @param bytes about how large these changes are together
     * @param last whether they are the partition's last, whose final file may be small
     */
    public record Share(long from, long to, long bytes, boolean last) implements Serializable {
        public static final Share NONE = new Share(0, 0, 0, true);

        public boolean isEmpty() {
            return from >= to;
        }
    }

    public String routingKey() {
        if (slice == null) {
            return "i:" + partition + "," + (fileId == null ? newFilePrefix : fileId);
        }
        return (newKeys.isEmpty() ? "u:" : "s:") + slice.getFileId();
    }
}
