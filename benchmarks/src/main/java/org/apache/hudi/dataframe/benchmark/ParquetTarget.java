package org.apache.hudi.dataframe.benchmark;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** Plain Spark reads the Hudi table's files and writes them again, unchanged: the floor of a row-by-row rewrite. */
record ParquetTarget(HudiTarget base) implements Target {
    @Override
    public String baseName() {
        return base.baseName();
    }

    @Override
    public void create() {
        base.create();
    }

    @Override
    public Runnable prepare(List<Path> batches) {
        SparkSession spark = base.spark();
        String output = base.path().resolveSibling("rewritten").toString();
        if (base.workload().operation().loads()) {
            Dataset<Row> rows = spark.read().parquet(batches.get(0).toString());
            return () -> rows.write()
                    .partitionBy(base.workload().source().layout().partition())
                    .parquet(output);
        }
        return () -> spark.read()
                .option("recursiveFileLookup", "true")
                .parquet(base.path().toString())
                .write()
                .parquet(output);
    }

    @Override
    public Optional<Dataset<Row>> read() {
        return Optional.empty();
    }
}
