package org.apache.hudi.dataframe.benchmark;

import static org.apache.spark.sql.functions.col;

import java.nio.file.Path;
import java.util.Optional;
import org.apache.hudi.dataframe.shim.Scala;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.analysis.TableAlreadyExistsException;

/** A copy-on-write Iceberg table in a Hadoop catalog. */
record IcebergTarget(SparkSession spark, Workload workload) implements Target {
    private static final String TABLE = "iceberg." + WorkFolder.NAMESPACE + "." + WorkFolder.TABLE_NAME;

    @Override
    public String baseName() {
        return "iceberg";
    }

    @Override
    public void create() {
        load(workload.source().table().in(spark));
    }

    @Override
    public Runnable prepare(Path batch) {
        Dataset<Row> rows = spark.read().parquet(batch.toString());
        return workload.operation() == Operation.LOAD ? () -> load(rows) : Statements.prepare(workload, TABLE, rows);
    }

    @Override
    public Optional<Dataset<Row>> read() {
        return Optional.of(spark.table(TABLE));
    }

    private void load(Dataset<Row> rows) {
        try {
            rows.writeTo(TABLE)
                    .using("iceberg")
                    .partitionedBy(col(workload.source().layout().partition()), Scala.seqOf())
                    .tableProperty("write.parquet.compression-codec", "snappy")
                    .create();
        } catch (TableAlreadyExistsException e) {
            throw new IllegalStateException("The work folder still holds the previous table.", e);
        }
    }
}
