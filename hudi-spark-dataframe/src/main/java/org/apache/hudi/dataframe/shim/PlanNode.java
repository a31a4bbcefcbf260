package org.apache.hudi.dataframe.shim;

import java.util.List;
import java.util.Map;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.jspecify.annotations.Nullable;
import scala.collection.immutable.Seq;

/**
 * A physical operator written in Java. It joins a plan that is already prepared, so no rule rewrites it. Its children
 * stay on the driver: Spark's operators ship the tree below them with every task, and this node cuts that short.
 */
@SuppressWarnings("serial") // Lives no longer than the job that ships it.
public abstract class PlanNode extends PlanNodeBase {
    private final String name;
    private final Seq<Attribute> output;
    private final transient @Nullable List<SparkPlan> inputs;

    protected PlanNode(String name, List<Attribute> output, List<SparkPlan> inputs) {
        this.name = name;
        this.output = Scala.seq(output);
        this.inputs = inputs;
    }

    protected final SparkPlan input() {
        return children().head();
    }

    /** By name, in the order that the UI shows them. */
    protected Map<String, SQLMetric> namedMetrics() {
        return Map.of();
    }

    @Override
    public final scala.collection.immutable.Map<String, SQLMetric> metrics() {
        return Scala.orderedMap(namedMetrics());
    }

    @Override
    public String nodeName() {
        return name;
    }

    @Override
    public Seq<Attribute> output() {
        return output;
    }

    @Override
    public AttributeSet producedAttributes() {
        return outputSet();
    }

    @Override
    public Seq<SparkPlan> children() {
        return Scala.seq(inputs == null ? List.of() : inputs);
    }

    @Override
    public int productArity() {
        return 0;
    }

    @Override
    public Object productElement(int index) {
        throw new IndexOutOfBoundsException(index);
    }

    @Override
    public boolean canEqual(Object other) {
        return other instanceof PlanNode;
    }
}
