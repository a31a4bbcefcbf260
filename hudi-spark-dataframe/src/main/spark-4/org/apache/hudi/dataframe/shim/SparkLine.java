package org.apache.hudi.dataframe.shim;

import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.classic.ColumnNodeToExpressionConverter$;
import org.apache.spark.sql.classic.ExpressionUtils;
import org.apache.spark.sql.execution.LogicalRDD$;

/** The calls that Spark 4 spells in its own way. Its API has interfaces, which the "classic" classes implement. */
final class SparkLine {
    /** How the versions of this line begin. The compiler copies constants, so reading them loads no class. */
    static final String PREFIX = "4.";

    static final String SCALA = "2.13";

    private SparkLine() {}

    static Column column(Expression value) {
        return ExpressionUtils.column(value);
    }

    static Expression expression(Column column) {
        return ColumnNodeToExpressionConverter$.MODULE$.apply(column.node());
    }

    static org.apache.spark.sql.classic.SparkSession session(SparkSession spark) {
        return (org.apache.spark.sql.classic.SparkSession) spark;
    }

    static Dataset<Row> dataset(SparkSession spark, LogicalPlan plan) {
        return org.apache.spark.sql.classic.Dataset.ofRows(session(spark), plan);
    }

    static LogicalPlan scan(RDD<InternalRow> rows, Dataset<Row> origin) {
        return LogicalRDD$.MODULE$.fromDataset(rows, (org.apache.spark.sql.classic.Dataset<Row>) origin, false);
    }
}
