package org.apache.hudi.dataframe.shim;

import java.util.List;
import java.util.function.Function;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.analysis.AnalysisContext;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.plans.logical.AnalysisOnlyCommand;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.types.StructType;
import scala.collection.immutable.Seq;

/**
 * Gives columns to a command that has none, since a DataFrame takes its schema from the analyzed plan. The command is a child
 * only during analysis. Spark would run a child while it plans the parent, and again whenever it retries that.
 */
@SuppressWarnings({"serial", "unchecked"}) // Never leaves the driver. The inherited innerChildren has a raw type.
public final class ResultCommand extends CommandNode implements AnalysisOnlyCommand {
    private final LogicalPlan command;
    private final List<Attribute> columns;
    private final Function<LogicalPlan, List<Row>> runner;
    private final boolean analyzed;

    /** @param runner is given the command once that is analyzed */
    public ResultCommand(LogicalPlan command, StructType columns, Function<LogicalPlan, List<Row>> runner) {
        this(command, Catalyst.attributes(columns), runner, false);
    }

    private ResultCommand(
            LogicalPlan command, List<Attribute> columns, Function<LogicalPlan, List<Row>> runner, boolean analyzed) {
        super(command, columns, metricsOf(command), () -> runner.apply(command));
        this.command = command;
        this.columns = columns;
        this.runner = runner;
        this.analyzed = analyzed;
    }

    public LogicalPlan command() {
        return command;
    }

    @Override
    public String nodeName() {
        return "HoodieDataFrameResult";
    }

    @Override
    public boolean isAnalyzed() {
        return analyzed;
    }

    @Override
    public Seq<LogicalPlan> childrenToAnalyze() {
        return Scala.seqOf(command);
    }

    @Override
    public Seq<LogicalPlan> children() {
        return analyzed ? Scala.seqOf() : childrenToAnalyze();
    }

    @Override
    @SuppressWarnings({"rawtypes", "unchecked"}) // As inherited.
    public Seq innerChildren() {
        return analyzed ? childrenToAnalyze() : Scala.seqOf();
    }

    @Override
    LogicalPlan withChild(LogicalPlan child) {
        return new ResultCommand(child, columns, runner, analyzed);
    }

    @Override
    public LogicalPlan markAsAnalyzed(AnalysisContext unused) {
        return new ResultCommand(command, columns, runner, true);
    }

    @Override
    public LogicalPlan makeCopy(Object[] none) {
        return withChild(command);
    }
}
