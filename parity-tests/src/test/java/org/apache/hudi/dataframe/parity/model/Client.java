package org.apache.hudi.dataframe.parity.model;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.hudi.DataSourceUtils;
import org.apache.hudi.client.SparkRDDWriteClient;
import org.apache.hudi.dataframe.shim.Schemas;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.DataFrameWriter;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SaveMode;
import org.apache.spark.sql.SparkSession;

/** What a step works with: its actor's session, and the table as it is before the step. */
record Client(RealTable table, Actor actor, SparkSession spark, Settings settings, Schema schema, Tuning tuning) {
    Dataset<Row> frame(List<Cells> rows) {
        return frame(schema, rows);
    }

    Dataset<Row> frame(Schema columns, List<Cells> rows) {
        return SparkRows.frame(spark, columns, rows);
    }

    Map<String, String> options() {
        Map<String, String> options = settings.tableOptions();
        options.putAll(tuning.options());
        options.put("hoodie.table.name", table.name());
        options.put("path", table.path());
        return options;
    }

    DataFrameWriter<Row> writer(Dataset<Row> rows) {
        return rows.write().format("hudi").options(options()).mode(SaveMode.Append);
    }

    Dataset<Row> read() {
        spark.conf().set(KnownFaults.CALENDAR_IN_READ, "CORRECTED");
        return spark.read().format("hudi").load(table.path());
    }

    /** Runs a statement in which {@code $table} stands for the table. */
    void sql(String statement) {
        // The native writer has to keep a column that the catalog has not heard of.
        if (actor == Actor.LEGACY || !table.catalogSuffices(schema, statement)) {
            table.register(schema);
        }
        spark.conf().set(KnownFaults.CALENDAR_IN_READ, "CORRECTED");
        table.returned(spark.sql(statement.replace("$table", table.name())).collectAsList());
    }

    /** Runs a statement that creates {@code $table} at {@code $path}. */
    void define(String statement) {
        spark.sql(statement.replace("$table", table.name()).replace("$path", table.path()));
        table.registered(schema);
    }

    /** In the order in which {@code INSERT} takes them. */
    List<String> catalogColumns() {
        table.register(schema);
        return Stream.of(spark.table(table.name()).columns())
                .filter(schema.names()::contains)
                .toList();
    }

    /** The caller closes it. */
    SparkRDDWriteClient<?> hudisClient() throws Exception {
        return DataSourceUtils.createHoodieClient(
                JavaSparkContext.fromSparkContext(spark.sparkContext()),
                Schemas.latest(table.metaClient()).orElseThrow().toString(),
                table.path(),
                table.name(),
                options());
    }

    /** A folder beside the table. */
    Path folder(String name) {
        return table.folder(name);
    }
}
