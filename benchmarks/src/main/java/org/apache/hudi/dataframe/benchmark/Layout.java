package org.apache.hudi.dataframe.benchmark;

import java.util.ArrayList;
import java.util.List;

/**
 * The roles of a table's columns.
 *
 * @param deletes whether rows carry {@link #DELETE_MARKER}
 */
record Layout(List<String> key, String partition, String ordering, boolean deletes) {
    static final String DELETE_MARKER = "_hoodie_is_deleted";

    /** The columns that identify a row. As in Hudi's default index, a key is unique within its partition. */
    List<String> identity() {
        List<String> columns = new ArrayList<>(key);
        columns.add(partition);
        return columns;
    }
}
