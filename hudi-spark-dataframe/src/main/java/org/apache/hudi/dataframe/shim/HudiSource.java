package org.apache.hudi.dataframe.shim;

import java.util.Map;
import java.util.function.Function;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SQLContext;
import org.apache.spark.sql.SaveMode;
import org.apache.spark.sql.sources.BaseRelation;

/** Hudi's data source, with its writes in Java's types. It must link on releases that the jar does not support. */
@SuppressWarnings("serial")
public abstract class HudiSource extends HudiSourceBase {
    /** The function runs Hudi's own write, with the options that it is given. */
    protected abstract BaseRelation save(
            SaveMode mode,
            Map<String, String> options,
            Dataset<Row> rows,
            Function<Map<String, String>, BaseRelation> legacy);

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
}
