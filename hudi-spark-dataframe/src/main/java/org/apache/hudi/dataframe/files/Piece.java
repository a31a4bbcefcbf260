package org.apache.hudi.dataframe.files;

import java.io.Serializable;
import java.util.Optional;
import org.apache.hudi.common.model.FileSlice;
import org.jspecify.annotations.Nullable;

/** The rows that go to one file group, or to one run of new files: the unit of work of a task. */
public sealed interface Piece extends Serializable {
    String partition();

    /** The {@link Change#fileId} of the changes that it takes. */
    default Optional<String> takesChangesOf() {
        return Optional.empty();
    }

    /** The share of the partition's new keys that it takes. */
    default Optional<Share> newKeys() {
        return Optional.empty();
    }

    /** Of the ids of the files that it starts. */
    default String filePrefix() {
        return newKeys().orElseThrow().filePrefix();
    }

    /**
     * The new keys whose {@link Change#slot} lies in a range.
     *
     * @param bytes about how large these changes are together
     * @param last whether they are the partition's last, whose final file may be small
     * @param filePrefix of the ids of the files that they start: chosen once, so that a retry writes the same ones
     */
    record Share(long from, long to, long bytes, boolean last, String filePrefix) implements Serializable {}

    /** The changes that name a file group or its bucket. They are doubtful if any {@link Change.Verdict#DOUBTFUL} is. */
    record Changes(String fileId, boolean doubtful) implements Serializable {}

    /** New keys in new files. */
    record NewFiles(String partition, Share share) implements Piece {
        @Override
        public Optional<Share> newKeys() {
            return Optional.of(share);
        }
    }

    /** The first file of a bucket. */
    record NewBucket(String partition, String bucket, String filePrefix) implements Piece {
        @Override
        public Optional<String> takesChangesOf() {
            return Optional.of(bucket);
        }
    }

    /** A piece of a file group that the table holds. */
    sealed interface Stored extends Piece {
        FileSlice slice();

        @Nullable
        Changes changes();

        @Override
        default String partition() {
            return slice().getPartitionPath();
        }

        @Override
        default Optional<String> takesChangesOf() {
            return Optional.ofNullable(changes()).map(Changes::fileId);
        }

        default boolean isDoubtful() {
            Changes changes = changes();
            return changes != null && changes.doubtful();
        }
    }

    /** The next version of a base file, with changes, new keys or both; with neither, it is only converted. */
    record Rewrite(
            FileSlice slice,
            @Nullable Changes changes,
            @Nullable Share share) implements Stored {
        @Override
        public Optional<Share> newKeys() {
            return Optional.ofNullable(share);
        }
    }

    /** Changes for a file group's log. */
    record AppendLog(FileSlice slice, Changes changes) implements Stored {}
}
