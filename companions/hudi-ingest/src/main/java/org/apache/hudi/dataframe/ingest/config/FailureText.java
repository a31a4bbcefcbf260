package org.apache.hudi.dataframe.ingest.config;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.hudi.dataframe.ingest.api.IngestException;
import org.apache.spark.sql.AnalysisException;

/** Words a failure without Spark's plans and stack traces. */
public final class FailureText {
    private FailureText() {}

    /** What each cause adds, down to the first that is ours. */
    public static String of(Throwable failure) {
        List<String> parts = new ArrayList<>();
        for (Throwable cause : ExceptionUtils.getThrowableList(failure)) {
            String message = cause instanceof AnalysisException analysis
                    ? analysis.getSimpleMessage()
                    : Objects.requireNonNullElse(cause.getMessage(), cause.toString());
            String part = StringUtils.substringBefore(message, "\n\tat ").strip();
            boolean repeatsCause = cause.getCause() != null
                    && (part.startsWith("Job aborted")
                            || Objects.equals(message, cause.getCause().toString()));
            if (!repeatsCause && parts.stream().noneMatch(earlier -> earlier.contains(part))) {
                parts.add(part);
            }
            if (cause instanceof IngestException) {
                break;
            }
        }
        return String.join("\nCaused by: ", parts);
    }
}
