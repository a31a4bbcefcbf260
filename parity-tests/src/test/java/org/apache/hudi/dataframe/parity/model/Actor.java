package org.apache.hudi.dataframe.parity.model;

/** Who takes a step. Each has a Spark session of its own. */
enum Actor {
    NATIVE,
    /** Writes natively, after the first session has read the table and so remembers its files. */
    SECOND_SESSION,
    LEGACY
}
