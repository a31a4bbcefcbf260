package org.apache.hudi.dataframe.parity.model;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Optional;

/**
 * One {@code WHEN} clause of a {@code MERGE INTO}. It inserts, deletes, or else updates.
 *
 * @param assignments none stands for {@code *}
 */
record Clause(When when, boolean deletes, Guard guard, List<Assignment> assignments) {
    enum When {
        MATCHED,
        NOT_MATCHED,
        NOT_MATCHED_BY_SOURCE
    }

    /** What a clause asks of the two rows. Its subquery is about the target's row, if there is one. */
    record Guard(Condition source, Condition target, Optional<Subquery> subquery) {
        static final Guard NONE = new Guard(Condition.ALWAYS, Condition.ALWAYS, Optional.empty());
    }

    static final Clause UPDATE_ALL = new Clause(When.MATCHED, false, Guard.NONE, List.of());
    static final Clause INSERT_ALL = new Clause(When.NOT_MATCHED, false, Guard.NONE, List.of());
    static final Clause DELETE_ALL = new Clause(When.MATCHED, true, Guard.NONE, List.of());

    /** The row that it stores. The side that is missing is an empty row. */
    Cells result(Cells target, Cells source, Settings settings) {
        return assignments.isEmpty() ? source : Assignment.apply(assignments, target, source, settings);
    }

    String sql(String source) {
        return " WHEN " + when.name().replace('_', ' ') + guard.source().sqlAfterAnd("src.")
                + guard.target().sqlAfterAnd("t.")
                + guard.subquery()
                        .map(query -> " AND " + query.sql(when == When.NOT_MATCHED ? "src" : "t", source))
                        .orElse("")
                + " THEN " + action();
    }

    private String action() {
        if (deletes) {
            return "DELETE";
        } else if (when != When.NOT_MATCHED) {
            return "UPDATE SET " + (assignments.isEmpty() ? "*" : Assignment.sql(assignments, "t."));
        }
        return assignments.isEmpty()
                ? "INSERT *"
                : "INSERT (%s) VALUES (%s)"
                        .formatted(
                                assignments.stream()
                                        .map(Assignment::column)
                                        .map(Schema::quoted)
                                        .collect(joining(", ")),
                                assignments.stream()
                                        .map(assignment -> assignment.sql(""))
                                        .collect(joining(", ")));
    }
}
