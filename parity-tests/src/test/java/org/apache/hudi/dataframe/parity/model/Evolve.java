package org.apache.hudi.dataframe.parity.model;

import java.util.List;

/** A write whose rows have a new column, or a wider type in one. */
record Evolve(String column, Type type, Write write) implements Step {
    @Override
    public void apply(Model model) {
        model.evolve(column, type);
        write.apply(model);
    }

    @Override
    public void run(Client client) {
        write.writer(client, client.frame(client.schema().with(column, type), rows()))
                .save();
    }

    @Override
    public List<Cells> rows() {
        return write.rows();
    }

    @Override
    public boolean isBulkInsert() {
        return write.isBulkInsert();
    }

    @Override
    public String toString() {
        return write + " with " + column + " as " + type.ddl();
    }
}
