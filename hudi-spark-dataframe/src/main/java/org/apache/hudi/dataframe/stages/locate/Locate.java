package org.apache.hudi.dataframe.stages.locate;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.hudi.dataframe.plan.Locator;
import org.apache.hudi.dataframe.plan.WritePlan;
import org.apache.hudi.dataframe.shim.Catalyst;
import org.apache.hudi.dataframe.stages.WriteContext;
import org.apache.hudi.dataframe.stages.input.BatchColumn;
import org.apache.hudi.dataframe.stages.input.KeyShuffle;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.execution.SparkPlan;

/** Joins the batch with the locations of the stored keys that it may match, where the plan has a look-up. */
public final class Locate {
    private Locate() {}

    /** The rows must be sorted by {@link BatchColumn#identity}. */
    public static SparkPlan of(WriteContext write, SparkPlan rows, KeyShuffle batch) {
        Optional<Locator.LookUp> lookUp = write.plan().locator().lookUp();
        if (lookUp.isEmpty()) {
            return rows;
        }
        SparkPlan locations = batch.alongside(new StoredKeys(write, lookUp.get(), batch));
        // Deleted copies of a key come last, and the others by file, so that a second copy in a file can be told.
        List<SortOrder> order = Stream.of(
                        StoredColumn.KEY_HASH,
                        StoredColumn.KEY,
                        StoredColumn.PARTITION,
                        StoredColumn.STATE,
                        StoredColumn.FILE_ID,
                        StoredColumn.POSITION)
                .map(column -> Catalyst.ascending(column.in(locations)))
                .toList();
        WritePlan.Scope scope = write.plan().scope();
        return Catalyst.leftOuterJoin(
                rows, identity(rows, scope), Catalyst.sort(order, locations), identity(locations, scope));
    }

    private static List<Expression> identity(SparkPlan rows, WritePlan.Scope scope) {
        return BatchColumn.identity(scope).stream()
                .<Expression>map(column -> column.in(rows))
                .toList();
    }
}
