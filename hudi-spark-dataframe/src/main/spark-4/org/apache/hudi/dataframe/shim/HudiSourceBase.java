package org.apache.hudi.dataframe.shim;

import java.util.Map;
import org.apache.hudi.Spark4DefaultSource;
import org.apache.spark.sql.SQLContext;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.streaming.Sink;
import org.apache.spark.sql.streaming.OutputMode;
import org.apache.spark.sql.types.DataType;
import scala.collection.immutable.Seq;

/** The part of {@link HudiSource} that has Scala 2.13's types. */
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

    /** Asked and not inherited, since Hudi's bundles for Spark 3 lack the class. */
    @Override
    public boolean supportsDataType(DataType type) {
        return new Spark4DefaultSource().supportsDataType(type);
    }
}
