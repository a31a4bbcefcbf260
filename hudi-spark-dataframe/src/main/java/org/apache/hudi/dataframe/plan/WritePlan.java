package org.apache.hudi.dataframe.plan;

import java.util.Map;
import org.apache.hudi.common.model.WriteOperationType;
import org.apache.hudi.config.HoodieWriteConfig;

/**
 * What a native write will do, from its input to its commit. The stages act on this value, and read no option.
 *
 * @param scope within which a key names one record
 */
public record WritePlan(
        String table,
        WriteOperationType operation,
        Input input,
        Scope scope,
        Dedup dedup,
        Locator locator,
        Matches matches,
        Layout layout,
        FileJob files,
        Commit commit) {

    public enum Scope {
        PARTITION,
        TABLE
    }

    /** How the versions of a key in the batch become one row. */
    public enum Dedup {
        NONE,
        /** The one with the highest ordering value wins whole. */
        LATEST,
        /** The same, but the earlier row wins a tie, as in Hudi's bulk insert. */
        FIRST_OF_LATEST,
        /** Their columns are combined, in input order. */
        FOLD,
        /** The same by ordering value, since a placeholder stands for the value of the version just before it. */
        FOLD_BY_ORDERING
    }

    /**
     * What the legacy writer, which makes the commit, is given.
     *
     * @param retries after a conflict with another writer
     * @param validatesMerges whether each rewritten file's row count is checked against its last version
     * @param keepsGlobalRecordIndex also beside an index of another kind, which then finds the rows
     */
    public record Commit(
            HoodieWriteConfig config,
            Map<String, String> options,
            int retries,
            boolean validatesMerges,
            boolean keepsGlobalRecordIndex) {}

    /** Dedup and the look-up share one shuffle. A sort across tasks samples that, and so not the input. */
    public boolean shufflesByKey() {
        return comparesKeys() || layout.sortsAcrossTasks();
    }

    public boolean comparesKeys() {
        return dedup != Dedup.NONE || locator.lookUp().isPresent();
    }

    public boolean deletes() {
        return WriteOperationType.isDelete(operation);
    }

    /** Whether a row may start a partition. */
    public boolean addsRows() {
        return !deletes() && input.form() != Input.Form.STORED;
    }

    /** Whether rows replace or delete stored rows with the same key. */
    public boolean changesRows() {
        return WriteOperationType.isChangingRecords(operation);
    }

    /** Whether the write replaces file groups instead of adding to them. */
    public boolean overwrites() {
        return WriteOperationType.isOverwrite(operation);
    }

    public MergeRules rules() {
        return files.rules();
    }
}
