package org.apache.hudi.dataframe.parity.model;

import java.util.List;

/** An upsert whose rows have a new column, or a wider type in one. */
record Evolve(String column, Type type, @Override List<Cells> rows) implements Step {
    @Override
    public void apply(Model model) {
        model.evolve(column, type);
        model.upsert(rows);
    }

    @Override
    public void run(Client client) {
        client.writer(client.frame(client.schema().with(column, type), rows)).save();
    }

    @Override
    public String toString() {
        return "df.write UPSERT with " + column + " as " + type.ddl();
    }
}
