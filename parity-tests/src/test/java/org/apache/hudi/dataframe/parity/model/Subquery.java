package org.apache.hudi.dataframe.parity.model;

import java.util.List;

/**
 * A term of a {@code WHEN} clause that looks at other rows: those of the source, or of the table before the statement.
 *
 * @param where chooses among those rows
 */
record Subquery(Form form, boolean ofTable, Condition where) {
    enum Form {
        KEY_AMONG("%s.id IN (SELECT o.id FROM %s o WHERE %s)"),
        KEY_NOT_AMONG("%s.id NOT IN (SELECT o.id FROM %s o WHERE %s)"),
        KEY_EXISTS("EXISTS (SELECT 1 FROM %2$s o WHERE o.id = %1$s.id AND %3$s)"),
        NO_HIGHER_KEY("NOT EXISTS (SELECT 1 FROM %2$s o WHERE o.id > %1$s.id AND %3$s)"),
        BELOW_HIGHEST_KEY("%s.id < (SELECT max(o.id) FROM %s o WHERE %s)");

        private final String format;

        Form(String format) {
            this.format = format;
        }
    }

    boolean holds(Cells row, List<Cells> table, List<Cells> source) {
        List<Integer> orders = (ofTable ? table : source)
                .stream()
                        .filter(where::holds)
                        .map(other -> Integer.signum(Values.compare(other.key(), row.key())))
                        .toList();
        return switch (form) {
            case KEY_AMONG, KEY_EXISTS -> orders.contains(0);
            case KEY_NOT_AMONG -> !orders.contains(0);
            case NO_HIGHER_KEY -> !orders.contains(1);
            case BELOW_HIGHEST_KEY -> orders.contains(1);
        };
    }

    /** @param row the alias of the side that it is asked for */
    String sql(String row, String source) {
        return form.format.formatted(row, ofTable ? "$table" : source, where.sql("o."));
    }
}
