package org.apache.hudi.dataframe.ingest.api;

import org.jspecify.annotations.Nullable;

/** Why a run has stopped, in words for its user. */
public final class IngestException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public IngestException(String message) {
        super(message);
    }

    public IngestException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
