package org.apache.hudi.dataframe.parity.model;

/**
 * How many rows a step has changed.
 *
 * @param moved those of the updated rows that have gone to another partition
 */
record Counts(long updated, long deleted, long inserted, long moved) {
    static final Counts NONE = new Counts(0, 0, 0, 0);

    Counts plus(Counts more) {
        return new Counts(updated + more.updated, deleted + more.deleted, inserted + more.inserted, moved + more.moved);
    }

    long affected() {
        return updated + deleted + inserted;
    }
}
