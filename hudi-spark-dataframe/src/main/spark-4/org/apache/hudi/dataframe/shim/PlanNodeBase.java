package org.apache.hudi.dataframe.shim;

import org.apache.spark.sql.execution.SparkPlan;
import scala.collection.immutable.IndexedSeq;

/** The part of {@link PlanNode} that has Scala 2.13's types. */
@SuppressWarnings("serial") // Lives no longer than the job that ships it.
abstract class PlanNodeBase extends SparkPlan {
    @Override
    public SparkPlan withNewChildrenInternal(IndexedSeq<SparkPlan> children) {
        throw new IllegalStateException("Cannot rewrite " + nodeName() + ": it is part of a running write");
    }
}
