package org.apache.hudi.dataframe.shim;

import java.util.List;
import java.util.function.Function;
import org.apache.spark.sql.SparkSessionExtensions;
import org.apache.spark.sql.catalyst.FunctionIdentifier;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.ExpressionInfo;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.datasources.LogicalRelation$;
import org.apache.spark.sql.sources.BaseRelation;
import scala.Tuple3;

/** Table functions that are written in Java. */
public final class TableFunctions {
    private TableFunctions() {}

    public static void inject(
            SparkSessionExtensions extensions, String name, Function<List<Expression>, LogicalPlan> plan) {
        extensions.injectTableFunction(new Tuple3<>(
                new FunctionIdentifier(name),
                new ExpressionInfo(TableFunctions.class.getName(), name),
                arguments -> plan.apply(Scala.list(arguments))));
    }

    public static LogicalPlan scan(BaseRelation relation) {
        return LogicalRelation$.MODULE$.apply(relation, /* isStreaming= */ false);
    }
}
