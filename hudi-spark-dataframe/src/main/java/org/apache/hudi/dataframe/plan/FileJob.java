package org.apache.hudi.dataframe.plan;

import java.io.Serializable;
import org.apache.avro.Schema;
import org.apache.hudi.common.model.WriteOperationType;
import org.apache.hudi.dataframe.rows.keys.KeySettings;
import org.apache.hudi.dataframe.shim.Schemas;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * How tasks write the files of a plan. It holds no session and no DataFrame.
 *
 * @param schema of the files, without the meta columns
 * @param stored the table's schema before the write, in which its files are read
 * @param storedHistory under schema-on-read, the same with column ids, as JSON
 * @param virtualKeys how keys are built from stored rows, in a table without meta columns
 * @param maxNewRows in one new file
 * @param conversion the promotion for which every stored file is written anew, if there is one
 * @param indexesByBaseFiles whether Hudi updates a record index by comparing each base file with its last version
 * @param unavailableValue the placeholder for an unchanged value, where Hudi cannot be left to replace it
 */
public record FileJob(
        WriteOperationType operation,
        Effect effect,
        MergeRules rules,
        Schema schema,
        Schema stored,
        @Nullable String storedHistory,
        @Nullable KeySettings virtualKeys,
        Layout.Grouping grouping,
        long maxFileBytes,
        long maxNewRows,
        PageFormat format,
        Handles handles,
        @Nullable Promotion conversion,
        boolean indexesByBaseFiles,
        @Nullable String unavailableValue,
        Census census)
        implements Serializable {

    private static final long serialVersionUID = 1L;

    static {
        // On an executor this runs before the fields are read.
        Schemas.registerTypes();
    }

    /** What a change does to the stored rows of its key. */
    public enum Effect {
        /** Nothing: it is added beside them. In a log it is weighed against them all the same. */
        APPEND,

        /** It replaces those whose ordering value is not higher. */
        UPSERT,

        /** It deletes them all. */
        DELETE,
        /** It replaces or deletes the row of its sequence number, whatever their ordering values. Without one it is new. */
        UPDATE_ROW,
        /** It deletes the row of its sequence number. */
        DELETE_ROW;

        public boolean deletes() {
            return this == DELETE || this == DELETE_ROW;
        }

        /** Whether a statement has chosen the stored rows. */
        public boolean isExact() {
            return this == UPDATE_ROW || this == DELETE_ROW;
        }
    }

    /** Whether a task must learn what becomes of the changes that it leaves to Hudi, which can take a read of their file group. */
    public enum Census {
        NOT_TAKEN,
        OF_DISTINCT_KEYS,
        OF_REPEATED_KEYS
    }

    public StructType dataType() {
        return format.dataType();
    }

    public boolean bucketed() {
        return grouping == Layout.Grouping.BY_BUCKET;
    }

    /** Whether the ordering values of stored rows matter. */
    public boolean weighsStoredRows() {
        return operation == WriteOperationType.UPSERT
                || ((operation == WriteOperationType.INSERT || operation == WriteOperationType.BULK_INSERT)
                        && bucketed()
                        && rules.logs());
    }
}
