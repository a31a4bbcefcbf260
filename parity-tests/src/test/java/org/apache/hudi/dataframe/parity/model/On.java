package org.apache.hudi.dataframe.parity.model;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.stream.Stream;

/**
 * The {@code ON} of a {@code MERGE INTO}: every link and both conditions must hold. Without a link it is {@code false}.
 */
record On(List<Link> links, Condition target, Condition source) {
    enum Comparison {
        EQUAL("="),
        NULL_SAFE("<=>"),
        BELOW("<"),
        AT_MOST("<=");

        private final String sql;

        Comparison(String sql) {
            this.sql = sql;
        }
    }

    /** Compares the target's value of a column with the source's. */
    record Link(String column, Comparison comparison) {
        boolean equates() {
            return comparison == Comparison.EQUAL || comparison == Comparison.NULL_SAFE;
        }

        boolean holds(Cells target, Cells source, boolean nullsEqual) {
            Object left = target.get(column);
            Object right = source.get(column);
            if (left == null || right == null) {
                return left == null
                        && right == null
                        && (comparison == Comparison.NULL_SAFE || (nullsEqual && equates()));
            }
            int order = Values.compare(left, right);
            return equates() ? order == 0 : order < 0 || (order == 0 && comparison == Comparison.AT_MOST);
        }

        @Override
        public String toString() {
            return "t.%s %s src.%1$s".formatted(Schema.quoted(column), comparison.sql);
        }
    }

    static On equating(String... columns) {
        return new On(
                Stream.of(columns)
                        .map(column -> new Link(column, Comparison.EQUAL))
                        .toList(),
                Condition.ALWAYS,
                Condition.ALWAYS);
    }

    boolean equates(String column) {
        return links.stream().anyMatch(link -> link.equates() && link.column().equals(column));
    }

    /** Whether it equates the key, and beyond that at most the partition column. */
    boolean isByKeyAlone(Settings settings) {
        return equates(Schema.KEY)
                && links.size() == (settings.partitioned() && equates(Schema.PARTITION) ? 2 : 1)
                && target.equals(Condition.ALWAYS)
                && source.equals(Condition.ALWAYS);
    }

    /** Beside the key, a null partition value equals a null. */
    boolean holds(Cells targetRow, Cells sourceRow, Settings settings) {
        boolean asStored = settings.partitioned() && equates(Schema.KEY);
        return !links.isEmpty()
                && target.holds(targetRow)
                && source.holds(sourceRow)
                && links.stream()
                        .allMatch(link -> link.holds(
                                targetRow, sourceRow, asStored && link.column().equals(Schema.PARTITION)));
    }

    @Override
    public String toString() {
        return (links.isEmpty() ? "false" : links.stream().map(Link::toString).collect(joining(" AND ")))
                + target.sqlAfterAnd("t.")
                + source.sqlAfterAnd("src.");
    }
}
