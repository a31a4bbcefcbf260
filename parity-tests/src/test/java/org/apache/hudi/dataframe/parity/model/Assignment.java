package org.apache.hudi.dataframe.parity.model;

import static java.util.stream.Collectors.joining;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** One item of a {@code SET}. Its column may be the field of a struct, such as {@code s.lo}. */
sealed interface Assignment {
    String column();

    /** Its right side, with this qualifier before the target's columns. */
    String sql(String target);

    @Nullable
    Object value(Cells target, Cells source, Settings settings);

    record Constant(@Override String column, @Nullable Object constant) implements Assignment {
        @Override
        public String sql(String target) {
            return Values.sql(constant);
        }

        @Override
        public @Nullable Object value(Cells target, Cells source, Settings settings) {
            return constant;
        }
    }

    /** Adds one to an {@code int}, which at its limit wraps around, or fails under ANSI rules. */
    record Increment(@Override String column) implements Assignment {
        @Override
        public String sql(String target) {
            return target + Schema.quoted(column) + " + 1";
        }

        @Override
        public @Nullable Object value(Cells target, Cells source, Settings settings) {
            if (!(target.get(column) instanceof Integer number)) {
                return null;
            }
            if (number == Integer.MAX_VALUE && settings.has(Settings.Trait.ANSI)) {
                throw new Refusal("ARITHMETIC_OVERFLOW");
            }
            return number + 1;
        }
    }

    record FromSource(@Override String column) implements Assignment {
        @Override
        public String sql(String target) {
            return "src." + Schema.quoted(column);
        }

        @Override
        public @Nullable Object value(Cells target, Cells source, Settings settings) {
            return source.get(column);
        }
    }

    record FromTarget(@Override String column, String other) implements Assignment {
        @Override
        public String sql(String target) {
            return target + Schema.quoted(other);
        }

        @Override
        public @Nullable Object value(Cells target, Cells source, Settings settings) {
            return target.get(other);
        }
    }

    /** Takes the source's value where the target has none. */
    record FillIn(@Override String column) implements Assignment {
        @Override
        public String sql(String target) {
            return "coalesce(%s%s, src.%2$s)".formatted(target, Schema.quoted(column));
        }

        @Override
        public @Nullable Object value(Cells target, Cells source, Settings settings) {
            return target.get(column) == null ? source.get(column) : target.get(column);
        }
    }

    /** Every value is worked out from the row as it was. */
    static Cells apply(List<Assignment> assignments, Cells target, Cells source, Settings settings) {
        Cells changed = target;
        for (Assignment assignment : assignments) {
            changed = changed.with(assignment.column(), assignment.value(target, source, settings));
        }
        return changed;
    }

    static String sql(List<Assignment> assignments, String target) {
        return assignments.stream()
                .map(one -> target + Schema.quoted(one.column()) + " = " + one.sql(target))
                .collect(joining(", "));
    }
}
