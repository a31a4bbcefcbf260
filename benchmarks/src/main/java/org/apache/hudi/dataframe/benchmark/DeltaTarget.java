package org.apache.hudi.dataframe.benchmark;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.delta.DeltaLog;

/** A Delta table with Delta's defaults, but for deletion vectors where the workload asks for them. */
record DeltaTarget(SparkSession spark, Path path, Workload workload) implements Target {
    @Override
    public String baseName() {
        return workload.hudi().rewritesNoFile() ? "delta-vectors" : "delta";
    }

    @Override
    public void create() {
        load(workload.source().table().in(spark));
    }

    @Override
    public Runnable prepare(List<Path> batches) {
        // Delta caches logs by path, and this path held another table a moment ago.
        DeltaLog.clearCache();
        Dataset<Row> rows = spark.read().parquet(batches.get(0).toString());
        return workload.operation().loads()
                ? () -> load(rows)
                : Statements.prepare(workload, "delta.`" + path.toString().replace("`", "``") + "`", rows);
    }

    @Override
    public Optional<Dataset<Row>> read() {
        return Optional.of(spark.read().format("delta").load(path.toString()));
    }

    private void load(Dataset<Row> rows) {
        DeltaLog.clearCache();
        rows.write()
                .format("delta")
                .options(workload.hudi().rewritesNoFile() ? Map.of("delta.enableDeletionVectors", "true") : Map.of())
                .partitionBy(workload.source().layout().partition())
                .save(path.toString());
    }
}
