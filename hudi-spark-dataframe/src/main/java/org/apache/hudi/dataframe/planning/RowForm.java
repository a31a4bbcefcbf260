package org.apache.hudi.dataframe.planning;

/** What the rows of a write say besides their values. Only {@code MERGE INTO} uses more than the first. */
public enum RowForm {
    PLAIN,
    /** A row replaces a stored one only if both have an ordering value, as in SQL's {@code s.ts >= t.ts}. */
    STRICTLY_ORDERED,
    /**
     * Each row has {@link #DELETE_COLUMN} and the meta columns for key, partition and file. Those that are not null
     * are used as they are. The file counts only in a table without a key, which has no index to find it.
     */
    MERGED;

    public static final String DELETE_COLUMN = "_hoodie_merge_delete";
}
