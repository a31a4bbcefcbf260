package org.apache.hudi.dataframe.accounting;

/** What a write counts. {@link Ledger} states how the row counts must add up. */
public enum Count {
    /** Rows of the input. */
    INPUT,
    /** Rows that lost to, or were folded into, another row of the batch. */
    SUPERSEDED,
    /** Extra outcomes of rows that have several: a move to another partition, a key stored in several files. */
    FANNED_OUT,
    /** Rows dropped before the routing shuffle, because the stored row is newer. */
    LATE,
    /** Rows dropped before the routing shuffle: deletes of unknown keys, and inserts of known ones. */
    SKIPPED,
    /** Rows that entered the routing shuffle. */
    ROUTED,
    /** An order-independent checksum of the routed rows, less that of the rows that the write tasks took. */
    ROUTING_BALANCE,
    /** Rows that a write task handed to a file. */
    APPLIED,
    /** Extra outcomes of rows whose key a write task found several times in their file. */
    FANNED_OUT_IN_FILE,
    /** Rows that a write task dropped, because the stored row or another row of the batch is newer. */
    LATE_IN_FILE,
    /** Deletes by key that a write task dropped, because their bucket has no file. */
    SKIPPED_IN_FILE,
    /** An order-independent checksum of a stage's rows, which tells two runs of a task apart. */
    CHECKSUM,
    /** Rows that a query finds only after the write. This and the next two are exact only under {@code FileJob.Census}. */
    INSERTED,
    /** Stored rows that were replaced. */
    UPDATED,
    /** Stored rows that a query no longer finds. */
    DELETED,
    /** Rows that an index has moved to another partition. Each is also counted as deleted and as inserted. */
    MOVED,
    FILES_CREATED,
    FILES_MERGED_BY_PAGE,
    FILES_MERGED_BY_HUDI,
    LOG_FILES,
    PAGES_COPIED,
    PAGES_REWRITTEN
}
