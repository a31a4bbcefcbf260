package org.apache.hudi.dataframe.parity.faults;

import java.io.Serializable;
import java.util.Map;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SaveMode;
import org.apache.spark.sql.SparkSession;

/** A write that can be sent to a driver in another process. */
record Upsert(Input input, Map<String, String> options) implements Work {
    interface Input extends Serializable {
        Dataset<Row> rows(SparkSession spark);
    }

    record Query(String sql) implements Input {
        @Override
        public Dataset<Row> rows(SparkSession spark) {
            return spark.sql(sql);
        }
    }

    @Override
    public void run(SparkSession spark) {
        input.rows(spark)
                .write()
                .format("hudi")
                .options(options)
                .mode(SaveMode.Append)
                .save();
    }
}
