package org.apache.hudi.dataframe.parity.harness;

import java.util.List;
import java.util.Map;

/** All that is compared of one table after a step. Instant times appear as step numbers, its name as {@code $table}. */
public final class State {
    final Map<String, String> properties;
    final History.Timeline timeline;
    final Map<String, String> statistics;
    final Map<String, String> commitMetadata;
    final Map<String, String> logBlocks;
    final StoredFiles files;
    final Map<Queries.Query, Rows> results;
    /** What is wrong with this table even without a second one to compare it with. */
    final List<Difference> faults;

    State(
            Map<String, String> properties,
            History.Timeline timeline,
            Map<String, String> statistics,
            Map<String, String> commitMetadata,
            Map<String, String> logBlocks,
            StoredFiles files,
            Map<Queries.Query, Rows> results,
            List<Difference> faults) {
        this.properties = properties;
        this.timeline = timeline;
        this.statistics = statistics;
        this.commitMetadata = commitMetadata;
        this.logBlocks = logBlocks;
        this.files = files;
        this.results = results;
        this.faults = faults;
    }

    static State noTable() {
        return new State(
                Map.of(),
                History.Timeline.EMPTY,
                Map.of(),
                Map.of(),
                Map.of(),
                StoredFiles.NONE,
                Map.of(Queries.SNAPSHOT, Rows.NONE),
                List.of());
    }

    public Rows snapshot() {
        return results.get(Queries.SNAPSHOT);
    }

    /** The result of the query of this kind that ran after the step. */
    public Rows result(Difference.Kind kind) {
        return results.entrySet().stream()
                .filter(result -> result.getKey().kind() == kind)
                .map(Map.Entry::getValue)
                .findFirst()
                .orElseThrow(() -> new AssertionError("No " + kind + " query ran after this step"));
    }

    public Map<String, String> properties() {
        return properties;
    }

    /** The active timeline, as in {@code step 2 deltacommit UPSERT} or {@code step 3 compaction REQUESTED}. */
    public List<String> actions() {
        return timeline.actions();
    }

    public List<Commit> commits() {
        return timeline.commits();
    }

    public Commit lastCommit() {
        return commits().get(commits().size() - 1);
    }

    /** See {@link LogBlocks#kinds}. */
    public Map<String, String> logBlocks() {
        return logBlocks;
    }

    public StoredFiles files() {
        return files;
    }
}
