package org.apache.hudi.dataframe.ingest.source;

/** What one round reads of one source: after {@code from}, up to and including {@code to}. */
public record Range(String from, String to) {
    public boolean isEmpty() {
        return from.equals(to);
    }
}
