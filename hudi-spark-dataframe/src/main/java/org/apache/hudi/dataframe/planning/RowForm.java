package org.apache.hudi.dataframe.planning;

/** What the rows of a write say besides their values. Only statements use more than the first. */
public enum RowForm {
    PLAIN,
    /** A row replaces a stored one only if both have an ordering value, as in SQL's {@code s.ts >= t.ts}. */
    STRICTLY_ORDERED,
    /**
     * Each row inserts a key that the table lacks, or replaces or deletes the stored row that its meta columns name,
     * whatever their ordering values. It also has the two flags that {@code Input} names.
     */
    MERGED
}
