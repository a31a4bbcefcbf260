package org.apache.hudi.dataframe.benchmark;

import static org.apache.spark.sql.functions.col;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.apache.hudi.dataframe.shim.Scala;
import org.apache.spark.sql.CreateTableWriter;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.analysis.TableAlreadyExistsException;

/** An Iceberg table in a Hadoop catalog, with Iceberg's defaults but for deletion vectors where the workload asks for them. */
record IcebergTarget(SparkSession spark, Workload workload) implements Target {
    private static final String TABLE = "iceberg." + WorkFolder.NAMESPACE + "." + WorkFolder.TABLE_NAME;

    @Override
    public String baseName() {
        return workload.hudi().rewritesNoFile() ? "iceberg-vectors" : "iceberg";
    }

    @Override
    public void create() {
        load(workload.source().table().in(spark));
    }

    @Override
    public Runnable prepare(List<Path> batches) {
        Dataset<Row> rows = spark.read().parquet(batches.get(0).toString());
        return workload.operation().loads() ? () -> load(rows) : Statements.prepare(workload, TABLE, rows);
    }

    @Override
    public Optional<Dataset<Row>> read() {
        return Optional.of(spark.table(TABLE));
    }

    private void load(Dataset<Row> rows) {
        CreateTableWriter<Row> table = rows.writeTo(TABLE)
                .using("iceberg")
                .partitionedBy(col(workload.source().layout().partition()), Scala.seqOf());
        if (workload.hudi().rewritesNoFile()) {
            table = table.tableProperty("format-version", "3").tableProperty("write.merge.mode", "merge-on-read");
        }
        try {
            table.create();
        } catch (TableAlreadyExistsException e) {
            throw new IllegalStateException("The work folder still holds the previous table.", e);
        }
    }
}
