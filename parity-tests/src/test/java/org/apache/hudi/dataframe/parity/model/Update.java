package org.apache.hudi.dataframe.parity.model;

import java.util.List;

/** SQL's {@code UPDATE}. */
record Update(List<Assignment> assignments, Condition where) implements Step {
    boolean assigns(String column) {
        return assignments.stream().anyMatch(assignment -> assignment.column().equals(column));
    }

    @Override
    public void apply(Model model) {
        model.change(
                row -> where.holds(row)
                        ? Model.Fate.becomes(Assignment.apply(assignments, row, Cells.EMPTY, model.settings()))
                        : Model.Fate.STAYS,
                List.of());
    }

    @Override
    public void run(Client client) {
        client.sql(toString());
    }

    @Override
    public String toString() {
        return "UPDATE $table SET " + Assignment.sql(assignments, "") + " WHERE " + where;
    }
}
