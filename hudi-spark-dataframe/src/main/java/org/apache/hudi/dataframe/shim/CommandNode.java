package org.apache.hudi.dataframe.shim;

import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Statistics;
import org.apache.spark.sql.catalyst.trees.TreePattern;
import org.apache.spark.sql.execution.command.DataWritingCommand;
import org.apache.spark.sql.execution.command.RunnableCommand;
import org.apache.spark.sql.execution.metric.SQLMetric;
import scala.Enumeration;
import scala.collection.immutable.Seq;

/** A command written in Java, for a plan that is already analyzed. It has no children, so no rule rewrites it. */
@SuppressWarnings("serial") // Never leaves the driver.
public sealed class CommandNode extends CommandNodeBase permits ResultCommand {
    private final LogicalPlan replaced;
    private final List<Attribute> columns;
    private final Map<String, SQLMetric> metrics;
    private final Supplier<List<Row>> body;

    /** @param replaced gives its output, and is shown below this node */
    public CommandNode(LogicalPlan replaced, Map<String, SQLMetric> metrics, Supplier<List<Row>> body) {
        this(replaced, Scala.list(replaced.output()), metrics, body);
    }

    public CommandNode(
            LogicalPlan replaced, List<Attribute> columns, Map<String, SQLMetric> metrics, Supplier<List<Row>> body) {
        this.replaced = replaced;
        this.columns = columns;
        this.metrics = metrics;
        this.body = body;
    }

    /** Those that a command shows in Spark's UI. */
    public static Map<String, SQLMetric> metricsOf(LogicalPlan command) {
        if (command instanceof RunnableCommand runnable) {
            return Scala.javaMap(runnable.metrics());
        }
        return command instanceof DataWritingCommand writing ? Scala.javaMap(writing.metrics()) : Map.of();
    }

    @Override
    public Seq<Row> run(SparkSession spark) {
        return Scala.seq(body.get());
    }

    @Override
    public scala.collection.immutable.Map<String, SQLMetric> metrics() {
        return Scala.map(metrics);
    }

    @Override
    public String nodeName() {
        return "HoodieDataFrameCommand";
    }

    @Override
    public Seq<Attribute> output() {
        return Scala.seq(columns);
    }

    @Override
    @SuppressWarnings({"rawtypes", "unchecked"}) // Scala narrows its type in a way that Java cannot repeat.
    public Seq innerChildren() {
        return Scala.seqOf(replaced);
    }

    @Override
    public Seq<LogicalPlan> children() {
        return Scala.seqOf();
    }

    @Override
    LogicalPlan withChild(LogicalPlan child) {
        throw new IllegalStateException(nodeName() + " has no child");
    }

    @Override
    public AttributeSet producedAttributes() {
        return outputSet();
    }

    @Override
    public Statistics stats() {
        return replaced.stats();
    }

    @Override
    public Seq<Enumeration.Value> nodePatterns() {
        return Scala.seqOf(TreePattern.COMMAND());
    }

    @Override
    public LogicalPlan clone() {
        return this;
    }

    /** Spark copies a plan to compare it with the cached ones, by a constructor that only a case class has. */
    @Override
    public LogicalPlan makeCopy(Object[] none) {
        return new CommandNode(replaced, columns, metrics, body);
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
        return other instanceof CommandNode;
    }
}
