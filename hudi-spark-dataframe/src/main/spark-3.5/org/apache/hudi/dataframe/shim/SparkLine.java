package org.apache.hudi.dataframe.shim;

import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.LogicalRDD$;

/** The calls that Spark 3.5 spells in its own way. */
final class SparkLine {
    /** How the versions of this line begin. The compiler copies constants, so reading them loads no class. */
    static final String PREFIX = "3.5.";

    static final String SCALA = "2.12";

    private SparkLine() {}

    static Column column(Expression value) {
        return new Column(value);
    }

    static Expression expression(Column column) {
        return column.expr();
    }

    static SparkSession session(SparkSession spark) {
        return spark;
    }

    static Dataset<Row> dataset(SparkSession spark, LogicalPlan plan) {
        return Dataset.ofRows(spark, plan);
    }

    static LogicalPlan scan(RDD<InternalRow> rows, Dataset<Row> origin) {
        return LogicalRDD$.MODULE$.fromDataset(rows, origin, false);
    }
}
