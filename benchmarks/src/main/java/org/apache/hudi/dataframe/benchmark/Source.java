package org.apache.hudi.dataframe.benchmark;

/** A generated table. */
interface Source {
    long rows();

    Layout layout();

    /** The table's first rows, with the rows of each file in one task, so that every format writes the same files. */
    Rows table();
}
