package org.apache.hudi.dataframe;

import org.apache.hudi.DataSourceWriteOptions;
import org.apache.hudi.HoodieEmptyRelation;
import org.apache.hudi.HoodieSparkSqlWriter;
import org.apache.hudi.dataframe.entry.OtherRelease;
import org.apache.hudi.dataframe.entry.Writes;
import org.apache.hudi.dataframe.entry.streaming.DataFrameSink;
import org.apache.hudi.dataframe.planning.DataFrameOptions;
import org.apache.hudi.dataframe.planning.WriteRequest;
import org.apache.hudi.dataframe.shim.Scala;
import org.apache.hudi.exception.HoodieException;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SQLContext;
import org.apache.spark.sql.SaveMode;
import org.apache.spark.sql.execution.streaming.Sink;
import org.apache.spark.sql.sources.BaseRelation;
import org.apache.spark.sql.streaming.OutputMode;
import scala.collection.Seq;

/** Hudi's data source, with batch and streaming writes on the native path when the flag is on. Everything else is inherited. */
@SuppressWarnings("serial")
public class DefaultSource extends org.apache.hudi.DefaultSource {
    @Override
    public BaseRelation createRelation(
            SQLContext sql, SaveMode mode, scala.collection.immutable.Map<String, String> options, Dataset<Row> rows) {
        if (OtherRelease.isRunning()) {
            OtherRelease.admit(sql.sparkSession(), Scala.javaMap(options));
            return super.createRelation(sql, mode, options, rows);
        }
        WriteRequest request = WriteRequest.of(mode, Scala.javaMap(options), rows);
        boolean bootstrap = DataSourceWriteOptions.BOOTSTRAP_OPERATION_OPT_VAL()
                .equals(request.options().get(DataSourceWriteOptions.OPERATION().key()));
        if (!request.dataFrameOptions().enabled()) {
            // Hudi would refuse a flag that switches off what the table switches on.
            return super.createRelation(
                    sql,
                    mode,
                    options.contains(DataFrameOptions.ENABLE) ? Scala.map(request.hudiOptions()) : options,
                    rows);
        }
        try {
            if (!(bootstrap ? Writes.bootstrap(request) : Writes.write(request)).succeeded()) {
                throw new HoodieException("Failed to write to Hudi");
            }
        } finally {
            HoodieSparkSqlWriter.cleanup();
        }
        return new HoodieEmptyRelation(sql, rows.schema());
    }

    @Override
    public Sink createSink(
            SQLContext sql,
            scala.collection.immutable.Map<String, String> options,
            Seq<String> partitionColumns,
            OutputMode mode) {
        Sink stock = super.createSink(sql, options, partitionColumns, mode);
        if (OtherRelease.isRunning()) {
            OtherRelease.admit(sql.sparkSession(), Scala.javaMap(options));
            return stock;
        }
        return DataFrameSink.ifEnabled(sql.sparkSession(), Scala.javaMap(options), mode)
                .orElse(stock);
    }
}
