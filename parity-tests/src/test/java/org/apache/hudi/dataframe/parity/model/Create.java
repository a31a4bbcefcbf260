package org.apache.hudi.dataframe.parity.model;

import static org.apache.spark.sql.functions.col;

import java.util.List;

/** The first step of a history. Its rows have different keys. */
record Create(Way way, @Override List<Cells> rows) implements Step {
    enum Way {
        DATAFRAME,
        /** An insert of rows that are grouped by partition already. */
        GROUPED_LOAD,
        CREATE_AND_INSERT,
        CREATE_AS_SELECT
    }

    @Override
    public void apply(Model model) {
        model.insert(rows);
    }

    @Override
    public void run(Client client) {
        String clauses = " USING hudi LOCATION '$path' " + client.settings().tableClauses();
        switch (way) {
            case DATAFRAME -> client.writer(client.frame(rows)).save();
            case GROUPED_LOAD ->
                client.writer(client.frame(rows).repartition(2, col(Schema.PARTITION)))
                        .options(Write.Operation.INSERT.options())
                        .save();
            case CREATE_AND_INSERT -> {
                client.define("CREATE TABLE $table (" + client.schema().ddl() + ")" + clauses);
                new Insert(Insert.Form.INTO, rows).run(client);
            }
            case CREATE_AS_SELECT -> {
                client.frame(rows).createOrReplaceTempView("source");
                client.define("CREATE TABLE $table" + clauses + " AS SELECT * FROM source");
            }
        }
    }

    @Override
    public boolean isBulkInsert() {
        return way == Way.CREATE_AS_SELECT;
    }

    @Override
    public String toString() {
        return "create by " + way;
    }
}
