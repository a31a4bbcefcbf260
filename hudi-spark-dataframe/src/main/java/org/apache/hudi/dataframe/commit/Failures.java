package org.apache.hudi.dataframe.commit;

import org.apache.hudi.common.model.WriteOperationType;
import org.apache.hudi.exception.HoodieException;
import org.apache.hudi.exception.HoodieUpsertException;
import org.apache.hudi.exception.HoodieWriteConflictException;

/** Gives a failure the exception type that the legacy writer's has, and a first line that names its cause. */
final class Failures {
    private Failures() {}

    /** For whatever fails while the batch is read, keyed and located. */
    static HoodieUpsertException beforeWriting(WriteOperationType operation, String instant, Exception failure) {
        // The innermost of Hudi's exceptions names the field or option; Spark's only say which task failed.
        Throwable named = failure;
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof HoodieException || !(named instanceof HoodieException)) {
                named = cause;
            }
        }
        String action = WriteOperationType.isDelete(operation) ? "delete" : "upsert";
        return new HoodieUpsertException(
                "Failed to " + action + " for commit time " + instant + ": " + named.getMessage(), failure);
    }

    /** For what follows a commit, such as catalog sync. A conflict loses its type, which would have it retried. */
    static RuntimeException afterCommit(RuntimeException failure) {
        String message =
                "The rows are committed, so do not write them again. A later step failed: " + failure.getMessage();
        if (failure instanceof HoodieWriteConflictException) {
            return new HoodieException(message, failure);
        }
        failure.addSuppressed(new HoodieException(message));
        return failure;
    }
}
