package org.apache.hudi.dataframe.history;

import java.util.List;
import java.util.stream.Collectors;
import org.apache.hadoop.fs.Path;
import org.apache.hudi.SparkAdapterSupport$;
import org.apache.hudi.dataframe.shim.TableFunctions;
import org.apache.hudi.exception.HoodieException;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.types.StringType;

/** The table function {@code hudi_writes('<path or table>')}. */
public final class WritesFunction {
    public static final String NAME = "hudi_writes";

    private WritesFunction() {}

    public static LogicalPlan plan(List<Expression> arguments) {
        Expression argument = arguments.size() == 1 ? arguments.get(0) : null;
        Object table = argument != null && argument.foldable() && argument.dataType() instanceof StringType
                ? argument.eval(null)
                : null;
        if (table == null) {
            throw new HoodieException(NAME + " takes one string, the path or the name of a Hudi table, but got ("
                    + arguments.stream().map(Expression::sql).collect(Collectors.joining(", ")) + ")");
        }
        SparkSession spark = SparkSession.active();
        WritesRelation writes = new WritesRelation(spark, path(spark, table.toString()));
        writes.open();
        return TableFunctions.scan(writes);
    }

    /** As in Hudi's own table functions, a slash tells a path from a name. */
    private static String path(SparkSession spark, String table) {
        if (table.contains("/")) {
            return table;
        }
        scala.Option<CatalogTable> found = SparkAdapterSupport$.MODULE$
                .sparkAdapter()
                .resolveHoodieTable(spark.table(table).queryExecution().analyzed());
        if (found.isEmpty()) {
            throw new HoodieException(
                    "Cannot list the writes of '" + table + "': it is not a Hudi table of the catalog");
        }
        return new Path(found.get().location()).toString();
    }
}
