package org.apache.hudi.dataframe.ingest.sink;

import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.hadoop.fs.Path;
import org.apache.hudi.dataframe.ingest.api.IngestException;
import org.apache.hudi.dataframe.ingest.config.FailureText;
import org.apache.hudi.dataframe.ingest.timeline.Commits;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SaveMode;
import org.apache.spark.sql.SparkSession;

/** The table that takes each round's rows and checkpoint in one commit. */
public final class Target {
    /** Writes natively even in a session that lacks the writer's extension. */
    private static final String WRITER = "org.apache.hudi.dataframe.DefaultSource";

    private final SparkSession spark;
    private final Path path;
    private final boolean local;
    private final WriteOptions options;

    /** The path has a scheme. */
    public Target(SparkSession spark, Path path, Map<String, String> writeOptions) {
        this.spark = spark;
        this.path = path;
        this.local = "file".equals(path.toUri().getScheme());
        this.options = new WriteOptions(spark, writeOptions, local);
    }

    /** Runs a round, which on a local disk no other runner may overlap. */
    public <T> T exclusively(Supplier<T> round) {
        return local ? LocalLock.holding(java.nio.file.Path.of(path.toUri()), round) : round.get();
    }

    /** {@link Checkpoint#NONE} for a table without commits. Empty if it has commits, but no checkpoint that can be read. */
    public Optional<Checkpoint> checkpoint() {
        return Commits.open(spark, path)
                .filter(table -> !table.getActiveTimeline()
                        .getCommitsTimeline()
                        .filterCompletedInstants()
                        .empty())
                .map(table -> CheckpointCommit.latest(table).flatMap(CheckpointCommit::checkpoint))
                .orElse(Optional.of(Checkpoint.NONE));
    }

    public CheckpointCommit commit(Dataset<Row> rows, Checkpoint before, Checkpoint after) {
        try {
            CommitFence.around(
                    before,
                    after,
                    options.usualStrategy(),
                    () -> rows.write()
                            .format(WRITER)
                            .options(options.with(after))
                            .mode(SaveMode.Append)
                            .save(path.toString()));
        } catch (Exception e) {
            throw new IngestException("Round " + after.round() + outcome(after, e) + FailureText.of(e), e);
        }
        return find(after)
                .orElseThrow(
                        () -> new IngestException("The write to " + path + " has left no commit with its checkpoint."));
    }

    private String outcome(Checkpoint checkpoint, Exception failure) {
        try {
            return find(checkpoint).isPresent()
                    ? " is committed, but a later step failed: "
                    : " has committed nothing: ";
        } catch (RuntimeException e) {
            failure.addSuppressed(e);
            return " has failed, and the next run will see whether it is committed: ";
        }
    }

    private Optional<CheckpointCommit> find(Checkpoint checkpoint) {
        return Commits.open(spark, path)
                .flatMap(table -> CheckpointCommit.newestFirst(
                                table.getActiveTimeline().getCommitsTimeline())
                        .filter(commit -> commit.holds(checkpoint))
                        .findFirst());
    }

    @Override
    public String toString() {
        return path.toString();
    }
}
