package org.apache.hudi.dataframe.plan;

import java.util.List;
import java.util.OptionalInt;

/**
 * How changes are shared out among file groups.
 *
 * @param smallFileBytes below which a stored file is filled up with new rows
 * @param smallFiles how many of a partition's files at most
 * @param historyCommits how many commits the profiler may look back
 * @param defaultRowBytes for when nothing tells the size of a row in a file
 * @param namedPartitions those that an {@code insert_overwrite} names; without any it replaces those that it writes to
 */
public record Layout(
        Updates updates,
        Grouping grouping,
        long maxFileBytes,
        long smallFileBytes,
        long smallFiles,
        Profiler profiler,
        int historyCommits,
        long defaultRowBytes,
        List<String> namedPartitions,
        Listing listing,
        Placement placement) {
    /** How rows get to the task that writes their file. */
    public sealed interface Placement {}

    public record Shuffled() implements Placement {}

    /** The input's own tasks write, joined if they are too many. Each ends its partitions with a file that may be small. */
    public record InPlace(OptionalInt maxTasks, Sorting sorting) implements Placement {}

    /** By partition and key. */
    public enum Sorting {
        NONE,
        IN_TASKS,
        /** The rows are first shuffled into ranges, which then are the tasks. */
        ACROSS_TASKS
    }

    public boolean sortsAcrossTasks() {
        return placement instanceof InPlace own && own.sorting() == Sorting.ACROSS_TASKS;
    }

    /** Where the changes of stored rows go. */
    public enum Updates {
        BASE_FILES,
        LOGS
    }

    public enum Grouping {
        BY_SIZE,
        BY_BUCKET
    }

    /** Where the expected size of new rows comes from. */
    public enum Profiler {
        METADATA,
        SHUFFLE_STATS
    }

    /** Where Hudi learns of partitions and files. */
    public enum Listing {
        METADATA_TABLE,
        STORAGE
    }
}
