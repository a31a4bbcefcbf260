package org.apache.hudi.dataframe.plan;

import java.util.List;
import org.apache.avro.Schema;
import org.apache.hudi.dataframe.rows.keys.KeyExpressions;
import org.apache.hudi.dataframe.rows.keys.KeySettings;

/**
 * How the user's rows get their keys.
 *
 * @param writerSchema the columns that keys are built from: the evolved table schema, or a delete's own
 * @param orderingFields by which the rows are compared
 * @param neverNull the fields that no row may leave null, though their columns allow it
 */
public record Input(
        Schema writerSchema,
        KeySettings keySettings,
        Form form,
        List<String> orderingFields,
        List<String> neverNull,
        DeleteMarkers deleteMarkers) {
    /** True in the {@link Form#MERGED} rows that a delete clause gives. */
    public static final String DELETE_COLUMN = "_hoodie_merge_delete";

    /** True in those of them whose key the same write brings in elsewhere. */
    public static final String MOVES_OUT_COLUMN = "_hoodie_merge_moves_out";

    /** What becomes of a row that is marked as a delete. */
    public enum DeleteMarkers {
        DELETE,
        STORED
    }

    public enum Form {
        /** Keys and partition paths are built from the rows' columns. */
        NEW,
        /** The rows were read from the table, and bring their key and file in their meta columns. */
        STORED,
        /** A statement's mix of both, with one row at most for each stored row or new key. Meta columns that are not null are used as they are. */
        MERGED
    }

    /** Fails with the legacy writer's exception if a key option is bad, or a field is missing. */
    public KeyExpressions keys() {
        return KeyExpressions.of(keySettings, writerSchema);
    }
}
