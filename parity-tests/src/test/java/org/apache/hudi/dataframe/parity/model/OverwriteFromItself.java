package org.apache.hudi.dataframe.parity.model;

import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SaveMode;

/** Replaces the table with some of its own rows, which the write reads from the table. */
record OverwriteFromItself(Condition kept) implements Step {
    @Override
    public void apply(Model model) {
        List<Cells> rows = model.rows().stream().filter(kept::holds).toList();
        model.replace(List.of());
        model.insert(rows);
    }

    @Override
    public void run(Client client) {
        Dataset<Row> rows = client.read()
                .where(kept.toString())
                .selectExpr(client.schema().names().stream().map(Schema::quoted).toArray(String[]::new));
        client.writer(rows)
                .options(Write.Operation.INSERT.options())
                .mode(SaveMode.Overwrite)
                .save();
    }

    @Override
    public String toString() {
        return "overwrite with its own rows where " + kept;
    }
}
