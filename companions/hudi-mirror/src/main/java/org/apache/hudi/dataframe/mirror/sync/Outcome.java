package org.apache.hudi.dataframe.mirror.sync;

import java.util.Locale;

/**
 * What a sync did to one mirror.
 *
 * @param instant the Hudi commit that the mirror now shows, or empty for a table without any
 * @param added how many files it added, which are those whose footers it read
 * @param files how many the mirror now has
 */
public record Outcome(Format format, Kind kind, String instant, int added, int removed, int files) {
    /** How much of the Hudi table the sync looked at. */
    public enum Kind {
        /** The mirror was up to date, and nothing was written. */
        UNCHANGED,
        /** The partitions that commits have touched since the last sync. */
        INCREMENTAL,
        /** All partitions. */
        FULL
    }

    @Override
    public String toString() {
        return String.format(
                Locale.ROOT,
                "%s: %s, at %s; files: %d added, %d removed, %d in all",
                format,
                kind.name().toLowerCase(Locale.ROOT),
                instant.isEmpty() ? "no commit" : "commit " + instant,
                added,
                removed,
                files);
    }
}
