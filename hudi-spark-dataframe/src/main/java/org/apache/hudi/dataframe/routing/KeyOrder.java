package org.apache.hudi.dataframe.routing;

import java.util.List;
import java.util.function.LongSupplier;
import org.apache.hudi.dataframe.files.Change;
import org.apache.hudi.dataframe.plan.Layout;
import org.apache.hudi.dataframe.shim.Catalyst;
import org.apache.hudi.dataframe.stages.RowStage;
import org.apache.hudi.dataframe.stages.WriteContext;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.execution.SparkPlan;

/** Sorts the rows of a bulk insert by partition and key, as its sort mode asks. */
public final class KeyOrder {
    /** A task's last file may be small, so it should have several. */
    private static final int FILES_PER_TASK = 8;

    private KeyOrder() {}

    /** The batch's size is asked for when the rows are, and only for a sort across tasks. */
    public static SparkPlan of(
            WriteContext write, Layout.InPlace placement, SparkPlan changes, LongSupplier batchBytes) {
        List<SortOrder> order = Change.partitionAndKey(changes).stream()
                .map(Catalyst::ascending)
                .toList();
        return switch (placement.sorting()) {
            case NONE -> changes;
            case IN_TASKS -> Catalyst.sort(order, changes);
            case ACROSS_TASKS ->
                Catalyst.sort(order, RowStage.reading("HoodieRangeShuffle", changes, () -> {
                    int ranges = placement.maxTasks().orElseGet(() -> ranges(write, batchBytes.getAsLong()));
                    return Catalyst.rangeExchange(order, ranges, changes).execute();
                }));
        };
    }

    /** All cores get some, unless that would leave them less than a file each. */
    private static int ranges(WriteContext write, long bytes) {
        long files = bytes / write.plan().layout().maxFileBytes() + 1;
        return (int) Math.max(Math.min(write.spark().defaultParallelism(), files), files / FILES_PER_TASK);
    }
}
