package org.apache.hudi.dataframe.mirror.table;

import java.util.List;

/**
 * A point on Hudi's timeline.
 *
 * @param instant when the write that completed last was requested, or empty if there is none
 * @param completed when it completed
 * @param pending the writes and table services that had been requested but had not completed
 */
public record Position(String instant, String completed, List<String> pending) {
    public boolean endsLike(Position other) {
        return instant.equals(other.instant) && completed.equals(other.completed);
    }
}
