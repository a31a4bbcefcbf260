package org.apache.hudi.dataframe.shim;

/** What the supported releases of Hudi do differently, where none of its functions can be asked. */
@SuppressWarnings("ImmutableEnumChecker") // Nothing changes the array.
public enum HudiTrait {
    /** Its blocks of Avro records take Spark rows too. */
    LOGS_TAKE_ROWS(1, 2, 0),
    /** A delete in a log removes a key from the record index, even where only the base file holds that key. */
    INDEX_FOLLOWS_LOG_DELETES(1, 2, 0),
    /** Its client refuses to write while {@code spark.speculation} is on. */
    REFUSES_SPECULATION(1, 2, 0),
    /** A read names a nested partition field by its whole path, and not as a column of its last name. */
    READS_NESTED_PARTITIONS(1, 2, 0),
    /** Spaces and empty names in a list of key or bucket fields do not count. */
    TRIMS_FIELD_LISTS(1, 2, 1),
    /** A batch that is combined by event time may hold no null ordering value. */
    REFUSES_NULL_ORDERING(1, 2, 1),
    /** Its reader decodes {@code %} escapes in a partition value that has slashes too. */
    DECODES_SLASHED_PARTITIONS(1, 2, 1),
    /** A commit callback that fails does not fail the write. */
    OUTLIVES_CALLBACKS(1, 2, 1);

    private final int[] since;

    HudiTrait(int... since) {
        this.since = since;
    }

    public boolean holds() {
        return Versions.RUNNING.hudiIsAtLeast(since);
    }
}
