package org.apache.hudi.dataframe.shim;

import java.math.BigInteger;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.apache.hudi.SparkAdapterSupport$;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.command.DataWritingCommand;
import org.apache.spark.sql.execution.command.RunnableCommand;
import org.apache.spark.sql.types.StructType;

/** Conversions of DataFrames that Spark does not offer in its public API. */
public final class Datasets {
    private Datasets() {}

    /** What Spark expects the rows of an optimized plan to take, or 0 if it does not know. */
    public static long estimatedBytes(LogicalPlan optimized) {
        BigInteger bytes = optimized.stats().sizeInBytes().bigInteger();
        // Spark scales its figure for "unknown", the largest long, by the width of a projection.
        return bytes.bitLength() > 52 ? 0 : bytes.longValue();
    }

    public static Dataset<Row> of(SparkSession spark, LogicalPlan plan) {
        return SparkLine.dataset(spark, plan);
    }

    public static Dataset<Row> of(SparkSession spark, RDD<InternalRow> rows, StructType type) {
        return SparkAdapterSupport$.MODULE$.sparkAdapter().getUnsafeUtils().createDataFrameFromRDD(spark, rows, type);
    }

    /**
     * A batch DataFrame with the same columns, over the RDD that Spark plans for these rows. Every query on it shares
     * that RDD, so whatever lies before its last shuffle runs once. Planning may already run those stages.
     */
    public static Dataset<Row> planned(Dataset<Row> rows) {
        return planned(rows, UnaryOperator.identity());
    }

    /** The same, with a step that keeps the rows and their columns. */
    public static Dataset<Row> planned(Dataset<Row> rows, UnaryOperator<RDD<InternalRow>> step) {
        RDD<InternalRow> planned = RandomShuffles.remember(
                rows.queryExecution().analyzed(),
                step.apply(rows.queryExecution().toRdd()));
        return of(rows.sparkSession(), SparkLine.scan(planned, rows));
    }

    /** Runs a command that takes its rows from a query. */
    public static void write(SparkSession spark, DataWritingCommand command) {
        command.run(
                SparkLine.session(spark),
                of(spark, command.query()).queryExecution().executedPlan());
    }

    /** Runs a command in a copy of the session that has these settings too, so that no other thread sees them. */
    public static void runWith(SparkSession spark, Map<String, String> settings, RunnableCommand command) {
        SparkSession copy = SparkLine.session(spark).cloneSession();
        settings.forEach(copy.sessionState().conf()::setConfString);
        command.run(copy);
    }
}
