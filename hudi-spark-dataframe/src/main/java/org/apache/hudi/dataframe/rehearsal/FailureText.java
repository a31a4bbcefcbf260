package org.apache.hudi.dataframe.rehearsal;

import java.util.Objects;
import org.apache.commons.lang3.exception.ExceptionUtils;

/** Words a failure for someone at a command line. */
public final class FailureText {
    private FailureText() {}

    /** A refusal's own message; for anything else, the first lines of the failure and of its root cause. */
    public static String describe(Throwable failure) {
        if (failure instanceof IllegalArgumentException && failure.getMessage() != null) {
            return failure.getMessage();
        }
        Throwable root = ExceptionUtils.getRootCause(failure);
        return Objects.equals(root, failure)
                ? firstLine(failure)
                : firstLine(failure) + "\nCaused by " + firstLine(root);
    }

    private static String firstLine(Throwable failure) {
        return failure.toString().lines().findFirst().orElse("");
    }
}
