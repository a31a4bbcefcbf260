package org.apache.hudi.dataframe.stages;

import java.util.List;
import java.util.function.Supplier;
import org.apache.hudi.dataframe.shim.PlanNode;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.execution.SparkPlan;

/** An operator whose rows come from an RDD, made when the plan runs. */
@SuppressWarnings("serial")
public final class RowSource extends PlanNode {
    private final transient Supplier<RDD<InternalRow>> rows;

    /** The origin is the operators that the rows derive from, for the plan's picture. */
    public RowSource(String name, List<Attribute> output, List<SparkPlan> origin, Supplier<RDD<InternalRow>> rows) {
        super(name, output, origin);
        this.rows = rows;
    }

    @Override
    public RDD<InternalRow> doExecute() {
        return rows.get();
    }
}
