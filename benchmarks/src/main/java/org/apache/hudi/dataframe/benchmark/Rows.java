package org.apache.hudi.dataframe.benchmark;

import java.util.function.Function;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** Generated rows. The name is their key in the work folder, so equal names must mean equal rows. */
record Rows(String name, Function<SparkSession, Dataset<Row>> generator) {
    Dataset<Row> in(SparkSession spark) {
        return generator.apply(spark);
    }
}
