package org.apache.hudi.dataframe.stages;

import java.io.Serializable;
import java.util.Iterator;
import java.util.List;
import java.util.function.Supplier;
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

    private final transient Supplier<RDD<InternalRow>> rows;

    private RowStage(String name, List<Attribute> output, SparkPlan input, Supplier<RDD<InternalRow>> rows) {
        super(name, output, List.of(input));
        this.rows = rows;
    }

    public RowStage(String name, List<Attribute> output, SparkPlan input, Step step) {
        this(
                name,
                output,
                input,
                () -> input.execute()
                        .toJavaRDD()
                        .mapPartitions(step::apply)
                        .setName(name)
                        .rdd());
    }

    /** For a step that keeps the columns. */
    public RowStage(String name, SparkPlan input, Step step) {
        this(name, Scala.list(input.output()), input, step);
    }

    /** For an input that is read in another way than by running it. */
    public static RowStage reading(String name, SparkPlan input, Supplier<RDD<InternalRow>> rows) {
        return new RowStage(name, Scala.list(input.output()), input, rows);
    }

    @Override
    public RDD<InternalRow> doExecute() {
        return rows.get();
    }
}
