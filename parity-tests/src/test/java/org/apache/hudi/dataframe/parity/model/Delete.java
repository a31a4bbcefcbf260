package org.apache.hudi.dataframe.parity.model;

/** SQL's {@code DELETE}. */
record Delete(Condition where) implements Step {
    @Override
    public void apply(Model model) {
        model.delete(where::holds);
    }

    @Override
    public void run(Client client) {
        client.sql(toString());
    }

    @Override
    public String toString() {
        return "DELETE FROM $table WHERE " + where;
    }
}
