package org.apache.hudi.dataframe.stages;

import java.io.Serializable;
import java.util.Iterator;
import java.util.List;
import org.apache.hudi.dataframe.shim.PlanNode;
import org.apache.hudi.dataframe.shim.Scala;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.execution.SparkPlan;

/** An operator that passes each partition of its input through a function. */
@SuppressWarnings("serial")
public final class RowStage extends PlanNode {
    /** Takes and gives {@code UnsafeRow}s, each valid until the next is asked for. */
    public interface Step extends Serializable {
        Iterator<InternalRow> apply(Iterator<InternalRow> rows);
    }

    private final transient Step step;

    /** For a step that keeps the columns. */
    public RowStage(String name, SparkPlan input, Step step) {
        this(name, Scala.list(input.output()), input, step);
    }

    public RowStage(String name, List<Attribute> output, SparkPlan input, Step step) {
        super(name, output, List.of(input));
        this.step = step;
    }

    @Override
    public RDD<InternalRow> doExecute() {
        return input().execute()
                .toJavaRDD()
                .mapPartitions(step::apply)
                .setName(nodeName())
                .rdd();
    }
}
