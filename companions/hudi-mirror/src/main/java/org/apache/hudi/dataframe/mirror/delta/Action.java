package org.apache.hudi.dataframe.mirror.delta;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;

/** One line of a Delta commit, or one row of a checkpoint. */
record Action(String kind, JsonNode body) {
    static final String ADD = "add";
    static final String REMOVE = "remove";
    static final String COMMIT_INFO = "commitInfo";

    /** Receives the actions of a log. */
    interface Receiver {
        void accept(Action action) throws IOException;
    }

    String path() {
        return body.path("path").asText();
    }

    /** What a later action must be about to supersede this one. A mirror has one of each kind that is not for a file. */
    String subject() {
        return body.has("path") ? "/" + path() : kind;
    }
}
