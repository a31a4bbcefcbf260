package org.apache.hudi.dataframe.planning;

/** What the rows of a write say besides their values. Only {@code MERGE INTO} uses more than the first. */
public enum RowForm {
    PLAIN,
    /** A row replaces a stored one only if both have an ordering value, as in SQL's {@code s.ts >= t.ts}. */
    STRICTLY_ORDERED,
    /**
     * Each row has {@code Input.DELETE_COLUMN} and the meta columns for key, partition, file and sequence number. Those
     * that are not null are used as they are.
     */
    MERGED
}
