package org.apache.hudi.dataframe.reasons;

import java.io.Serializable;
import java.util.List;
import java.util.stream.Collectors;

/** One option or property of a write, and what it leads to. */
public record Reason(Code.Explained code, String subject) implements Serializable {
    public static String joined(List<Reason> reasons) {
        return reasons.stream().map(Reason::toString).collect(Collectors.joining("; "));
    }

    @Override
    public String toString() {
        return subject + " (" + code.why() + ") " + code.tag();
    }
}
