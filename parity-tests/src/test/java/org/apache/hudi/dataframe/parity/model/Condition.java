package org.apache.hudi.dataframe.parity.model;

import static java.util.stream.Collectors.joining;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A filter: all of its terms must hold. */
record Condition(List<Term> terms) {
    enum Operator {
        EQUAL("%s = %s"),
        UNEQUAL("%s <> %s"),
        BELOW("%s < %s"),
        AT_MOST("%s <= %s"),
        ABOVE("%s > %s"),
        AT_LEAST("%s >= %s"),
        STARTS_WITH("%s LIKE concat(%s, '%%')"),
        IS_NULL("%s IS NULL"),
        IS_NOT_NULL("%s IS NOT NULL");

        private final String format;

        Operator(String format) {
            this.format = format;
        }
    }

    record Term(String column, Operator operator, @Nullable Object literal) {
        boolean holds(Cells row) {
            Object value = row.get(column);
            if (value == null || literal == null) {
                return operator == (value == null ? Operator.IS_NULL : Operator.IS_NOT_NULL);
            }
            int order = Values.compare(value, literal);
            return switch (operator) {
                case EQUAL -> order == 0;
                case UNEQUAL -> order != 0;
                case BELOW -> order < 0;
                case AT_MOST -> order <= 0;
                case ABOVE -> order > 0;
                case AT_LEAST -> order >= 0;
                case STARTS_WITH -> ((String) value).startsWith((String) literal);
                case IS_NULL -> false;
                case IS_NOT_NULL -> true;
            };
        }

        String sql(String qualifier) {
            return operator.format.formatted(qualifier + Schema.quoted(column), Values.sql(literal));
        }
    }

    static final Condition ALWAYS = new Condition(List.of());

    static Condition of(Term term) {
        return new Condition(List.of(term));
    }

    boolean holds(Cells row) {
        return terms.stream().allMatch(term -> term.holds(row));
    }

    String sql(String qualifier) {
        return terms.isEmpty()
                ? "true"
                : terms.stream().map(term -> term.sql(qualifier)).collect(joining(" AND "));
    }

    /** Nothing if it always holds. */
    String sqlAfterAnd(String qualifier) {
        return terms.isEmpty() ? "" : " AND " + sql(qualifier);
    }

    @Override
    public String toString() {
        return sql("");
    }
}
