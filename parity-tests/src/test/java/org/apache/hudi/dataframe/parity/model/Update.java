package org.apache.hudi.dataframe.parity.model;

import static java.util.stream.Collectors.joining;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** SQL's {@code UPDATE}. */
record Update(List<Assignment> assignments, Condition where) implements Step {
    sealed interface Assignment {
        String column();

        String sql();

        @Nullable
        Object value(Cells row, Settings settings);
    }

    record Constant(@Override String column, @Nullable Object constant) implements Assignment {
        @Override
        public String sql() {
            return Values.sql(constant);
        }

        @Override
        public @Nullable Object value(Cells row, Settings settings) {
            return constant;
        }
    }

    /** Adds one to an {@code int}, which at its limit wraps around, or fails under ANSI rules. */
    record Increment(@Override String column) implements Assignment {
        @Override
        public String sql() {
            return Schema.quoted(column) + " + 1";
        }

        @Override
        public @Nullable Object value(Cells row, Settings settings) {
            if (!(row.get(column) instanceof Integer number)) {
                return null;
            }
            if (number == Integer.MAX_VALUE && settings.has(Settings.Trait.ANSI)) {
                throw new Refusal("ARITHMETIC_OVERFLOW");
            }
            return number + 1;
        }
    }

    @Override
    public void apply(Model model) {
        model.update(where::holds, row -> {
            Cells changed = row;
            for (Assignment assignment : assignments) {
                changed = changed.with(assignment.column(), assignment.value(row, model.settings()));
            }
            return changed;
        });
    }

    @Override
    public void run(Client client) {
        client.sql(toString());
    }

    @Override
    public String toString() {
        return assignments.stream()
                .map(assignment -> Schema.quoted(assignment.column()) + " = " + assignment.sql())
                .collect(joining(", ", "UPDATE $table SET ", " WHERE " + where));
    }
}
