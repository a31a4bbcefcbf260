package org.apache.hudi.dataframe.shim;

import java.util.List;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.ExpressionWithRandomSeed;
import org.apache.spark.sql.catalyst.expressions.InputFileName;
import org.apache.spark.sql.catalyst.expressions.MonotonicallyIncreasingID;
import org.apache.spark.sql.catalyst.expressions.SparkPartitionID;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.Generate;
import org.apache.spark.sql.catalyst.plans.logical.LeafNode;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.SubqueryAlias;
import org.apache.spark.sql.catalyst.plans.logical.Union;
import org.apache.spark.sql.catalyst.plans.logical.View;
import org.apache.spark.sql.execution.LogicalRDD;

/** Tells from an analyzed plan whether one of its shuffles could come out differently on a second run. */
public final class RandomShuffles {
    private static final String RDD_NAME = "rows of a random shuffle";

    private RandomShuffles() {}

    public static boolean precedesShuffle(LogicalPlan plan) {
        if (plan instanceof LogicalRDD || mayShuffle(plan)) {
            return plan.exists(RandomShuffles::isRandom);
        }
        return Scala.list(plan.children()).stream().anyMatch(RandomShuffles::precedesShuffle);
    }

    /** Keeps the answer for when this RDD stands in for its plan. */
    static RDD<InternalRow> remember(LogicalPlan plan, RDD<InternalRow> rows) {
        return precedesShuffle(plan) ? rows.setName(RDD_NAME) : rows;
    }

    private static boolean isRandom(LogicalPlan node) {
        return node instanceof LogicalRDD planned
                ? RDD_NAME.equals(planned.rdd().name())
                : Scala.list(node.expressions()).stream().anyMatch(value -> varies(value, node));
    }

    /** Values that follow from a row's place, as those of {@code rand()} do, vary only once a shuffle has mixed the rows. */
    private static boolean varies(Expression value, LogicalPlan owner) {
        if (value.deterministic()) {
            return false;
        }
        if (value instanceof ExpressionWithRandomSeed
                || value instanceof MonotonicallyIncreasingID
                || value instanceof SparkPartitionID
                || value instanceof InputFileName) {
            return owner.exists(RandomShuffles::mayShuffle);
        }
        List<Expression> parts = Scala.list(value.children());
        return parts.stream().allMatch(Expression::deterministic)
                || parts.stream().anyMatch(part -> varies(part, owner));
    }

    private static boolean mayShuffle(LogicalPlan plan) {
        return !(plan instanceof LeafNode
                || plan instanceof Project
                || plan instanceof Filter
                || plan instanceof Generate
                || plan instanceof Union
                || plan instanceof SubqueryAlias
                || plan instanceof View);
    }
}
