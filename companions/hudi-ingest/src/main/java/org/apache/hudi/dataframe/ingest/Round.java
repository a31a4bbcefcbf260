package org.apache.hudi.dataframe.ingest;

import java.util.Map;
import java.util.Optional;

/**
 * What one round has done.
 *
 * @param commit empty if no source had anything new
 * @param sources by name, in the order of {@code hoodie.ingest.sources}
 */
public record Round(Optional<Commit> commit, Map<String, Read> sources) {
    /** The round's number and instant, and the rows that Hudi's write statistics count. */
    public record Commit(long round, String instant, long inserted, long updated, long deleted) {}

    /** The rows that were read between two positions. */
    public record Read(String from, String to, long rows) {}

    /** As the command prints it. */
    @Override
    public String toString() {
        StringBuilder text = new StringBuilder(
                commit.map(done -> "Round " + done.round() + ", commit " + done.instant() + ": " + done.inserted()
                                + " inserted, " + done.updated() + " updated, " + done.deleted() + " deleted")
                        .orElse("Nothing new"));
        sources.forEach((name, read) -> text.append("\n  ")
                .append(name)
                .append(": ")
                .append(
                        read.from().equals(read.to()) && read.rows() == 0
                                ? "idle at "
                                : read.rows() + " rows, from " + read.from() + " to ")
                .append(read.to()));
        return text.toString();
    }
}
