package org.apache.hudi.dataframe.flink;

/** Which files of a merge-on-read table are read. The two are the same for a copy-on-write table. */
public enum QueryType {
    /** Base files, merged with their logs. */
    SNAPSHOT,
    /** Base files alone. */
    READ_OPTIMIZED
}
