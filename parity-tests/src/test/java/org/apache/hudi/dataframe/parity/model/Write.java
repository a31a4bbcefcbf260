package org.apache.hudi.dataframe.parity.model;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.hudi.dataframe.parity.harness.Options;
import org.apache.spark.sql.DataFrameWriter;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SaveMode;

/** A {@code df.write} to the table's path. */
record Write(Operation operation, @Override List<Cells> rows) implements Step {
    enum Operation {
        UPSERT(Options.UPSERT),
        INSERT(Options.INSERT),
        INSERT_DROPPING_KNOWN_KEYS(Options.INSERT + "hoodie.datasource.insert.dup.policy=drop"),
        INSERT_REFUSING_KNOWN_KEYS(Options.INSERT + "hoodie.datasource.insert.dup.policy=fail"),
        BULK_INSERT(Options.BULK_INSERT),
        DELETE(Options.DELETE),
        DELETE_PARTITION(Options.WRITE + "operation=delete_partition"),
        INSERT_OVERWRITE(Options.INSERT_OVERWRITE),
        INSERT_OVERWRITE_TABLE(Options.INSERT_OVERWRITE_TABLE),
        SAVE_MODE_OVERWRITE("");

        private final String options;

        Operation(String options) {
            this.options = options;
        }

        Map<String, String> options() {
            return Options.apply(new HashMap<>(), options);
        }
    }

    @Override
    public void apply(Model model) {
        switch (operation) {
            case UPSERT -> model.upsert(rows);
            case INSERT, BULK_INSERT -> model.insert(rows);
            case INSERT_DROPPING_KNOWN_KEYS -> model.insertUnknownKeys(rows);
            case INSERT_REFUSING_KNOWN_KEYS -> model.insertRefusingKnownKeys(rows);
            case DELETE -> model.deleteKeys(rows);
            case DELETE_PARTITION -> model.deletePartitionsOf(rows);
            case INSERT_OVERWRITE -> {
                model.deletePartitionsOf(rows);
                model.insert(rows);
            }
            case INSERT_OVERWRITE_TABLE -> {
                model.delete(row -> true);
                model.insert(rows);
            }
            case SAVE_MODE_OVERWRITE -> model.replace(rows);
        }
    }

    @Override
    public void run(Client client) {
        writer(client, client.frame(rows)).save();
    }

    DataFrameWriter<Row> writer(Client client, Dataset<Row> input) {
        return client.writer(input)
                .options(operation.options())
                .mode(operation == Operation.SAVE_MODE_OVERWRITE ? SaveMode.Overwrite : SaveMode.Append);
    }

    @Override
    public boolean isBulkInsert() {
        return operation == Operation.BULK_INSERT;
    }

    @Override
    public boolean isHandedOver() {
        return operation == Operation.DELETE_PARTITION;
    }

    @Override
    public String toString() {
        return "df.write " + operation;
    }
}
