package org.apache.hudi.dataframe.shim;

import java.util.Map;
import java.util.function.Function;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SQLContext;
import org.apache.spark.sql.SaveMode;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.streaming.Sink;
import org.apache.spark.sql.sources.BaseRelation;
import org.apache.spark.sql.streaming.OutputMode;
import scala.collection.Seq;

/** Hudi's data source, with its writes in Java's types. It must link on releases that the jar does not support. */
@SuppressWarnings("serial")
public abstract class HudiSource extends org.apache.hudi.DefaultSource {
    /** The function runs Hudi's own write, with the options that it is given. */
    protected abstract BaseRelation save(
            SaveMode mode,
            Map<String, String> options,
            Dataset<Row> rows,
            Function<Map<String, String>, BaseRelation> legacy);

    protected abstract Sink sink(SparkSession spark, Map<String, String> options, OutputMode mode, Sink legacy);

    @Override
    public final BaseRelation createRelation(
            SQLContext sql, SaveMode mode, scala.collection.immutable.Map<String, String> options, Dataset<Row> rows) {
        Map<String, String> given = Scala.javaMap(options);
        // Spark's own map ignores the case of keys, so it is kept where it can be.
        return save(
                mode,
                given,
                rows,
                chosen -> super.createRelation(sql, mode, chosen.equals(given) ? options : Scala.map(chosen), rows));
    }

    @Override
    public final Sink createSink(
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
