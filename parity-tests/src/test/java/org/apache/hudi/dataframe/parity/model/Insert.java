package org.apache.hudi.dataframe.parity.model;

import static java.util.stream.Collectors.joining;

import java.util.List;

/** SQL's {@code INSERT}. */
record Insert(Form form, @Override List<Cells> rows) implements Step {
    enum Form {
        INTO,
        OVERWRITE_TABLE,
        /** All rows go to the partition of the first. */
        OVERWRITE_PARTITION
    }

    @Override
    public void apply(Model model) {
        switch (form) {
            case INTO -> {}
            case OVERWRITE_TABLE -> model.delete(row -> true);
            case OVERWRITE_PARTITION -> model.deletePartitionsOf(rows);
        }
        model.insert(rows);
    }

    @Override
    public void run(Client client) {
        client.frame(rows).createOrReplaceTempView("source");
        String columns = client.catalogColumns().stream()
                .filter(name -> form != Form.OVERWRITE_PARTITION || !name.equals(Schema.PARTITION))
                .map(Schema::quoted)
                .collect(joining(", "));
        client.sql(this + " SELECT " + columns + " FROM source");
    }

    @Override
    public String toString() {
        return switch (form) {
            case INTO -> "INSERT INTO $table";
            case OVERWRITE_TABLE -> "INSERT OVERWRITE $table";
            case OVERWRITE_PARTITION ->
                "INSERT OVERWRITE $table PARTITION (p = "
                        + Values.sql(rows.get(0).partition()) + ")";
        };
    }
}
