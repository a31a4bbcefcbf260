package org.apache.hudi.dataframe.shim;

import java.util.Map;
import org.apache.spark.sql.SQLContext;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.streaming.Sink;
import org.apache.spark.sql.streaming.OutputMode;
import scala.collection.Seq;

/** The part of {@link HudiSource} that has Scala 2.12's types. */
@SuppressWarnings("serial")
abstract class HudiSourceBase extends org.apache.hudi.DefaultSource {
    protected abstract Sink sink(SparkSession spark, Map<String, String> options, OutputMode mode, Sink legacy);

    @Override
    public Sink createSink(
            SQLContext sql,
            scala.collection.immutable.Map<String, String> options,
            Seq<String> partitionColumns,
            OutputMode mode) {
        return sink(
                sql.sparkSession(),
                Scala.javaMap(options),
                mode,
                super.createSink(sql, options, partitionColumns, mode));
    }
}
