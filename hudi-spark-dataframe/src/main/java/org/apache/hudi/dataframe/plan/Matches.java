package org.apache.hudi.dataframe.plan;

import java.io.Serializable;

/** What becomes of a row that the look-up has matched with a stored one. */
public record Matches(KnownKeys knownKeys, LateRows late, NewPartition newPartition, RecordIndex recordIndex)
        implements Serializable {

    /** What an insert does with a key that the table holds. */
    public enum KnownKeys {
        KEEP,
        DROP,
        FAIL
    }

    /** A row is late if the stored row has a higher ordering value. */
    public enum LateRows {
        NOT_WEIGHED,
        /** They go on to their file, where a log takes them and a base file does not. */
        PASSED_ON,
        /** The same but for deletes, which would take their key out of an index. */
        DELETES_DROPPED,
        DROPPED,
        /** As by SQL's {@code s.ts >= t.ts}: a row is also dropped if either value is null. */
        DROPPED_WITH_NULLS
    }

    /** What a row does whose partition is not that of the stored one. */
    public enum NewPartition {
        STAYS,
        MOVES
    }

    /** Hudi derives a record index's entries from the changes, also where another index locates the rows. */
    public enum RecordIndex {
        NONE_OR_IN_USE,
        KEPT_BESIDE_LOGS
    }
}
