package org.apache.hudi.dataframe.parity.model;

/** {@code ALTER TABLE ... ADD COLUMNS}. */
record AddColumn(String column, Type type) implements Step {
    @Override
    public void apply(Model model) {
        model.evolve(column, type);
    }

    @Override
    public void run(Client client) {
        client.sql(toString());
    }

    @Override
    public boolean isHandedOver() {
        return true;
    }

    @Override
    public String toString() {
        return "ALTER TABLE $table ADD COLUMNS (" + Schema.quoted(column) + " " + type.ddl() + ")";
    }
}
