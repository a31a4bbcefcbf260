package org.apache.hudi.dataframe.routing;

import java.util.HashMap;
import java.util.Iterator;
import java.util.Map;
import org.apache.hudi.common.model.WriteOperationType;
import org.apache.hudi.dataframe.accounting.Count;
import org.apache.hudi.dataframe.accounting.Counts;
import org.apache.hudi.dataframe.accounting.Tally;
import org.apache.hudi.dataframe.files.Change;
import org.apache.hudi.dataframe.plan.Layout;
import org.apache.hudi.dataframe.rows.RowIterator;
import org.apache.hudi.dataframe.rows.keys.PartitionGuard;
import org.apache.hudi.dataframe.rows.keys.PartitionNames;
import org.apache.hudi.dataframe.shim.RowSorter;
import org.apache.hudi.dataframe.stages.RowStage;
import org.apache.hudi.dataframe.stages.WriteContext;
import org.apache.hudi.dataframe.table.NewPartitions;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/**
 * Stands in for the routing shuffle where each task writes its own rows, and gives them one partition after the other.
 * The rows of the task's first partition pass straight through, and so do those of the next while the input is grouped.
 * Any others wait in a sorter, which can spill.
 */
public record PartitionRuns(PartitionNames names, PartitionGuard.Stored stored, long groupedRows, Tally<Counts> tally)
        implements RowStage.Step {
    /** A bulk insert takes its input for grouped after so many rows of one partition. If that comes back, it gets another file. */
    private static final long LONG_RUN = 20_000;

    public static SparkPlan of(WriteContext write, SparkPlan changes, Layout.Sorting sorting) {
        long groupedRows = sorting != Layout.Sorting.NONE
                ? 0
                : write.plan().operation() == WriteOperationType.BULK_INSERT ? LONG_RUN : Long.MAX_VALUE;
        PartitionGuard.Stored stored = NewPartitions.stored(
                write.plan().commit().config().getBasePath(), write.spark().hadoopConfiguration());
        return new RowStage(
                "HoodiePartitionRuns",
                changes,
                new PartitionRuns(
                        NewPartitions.names(write.plan()),
                        stored,
                        groupedRows,
                        write.ledger().open()));
    }

    @Override
    public Iterator<InternalRow> apply(Iterator<InternalRow> rows) {
        return new RowIterator<>() {
            private final Map<UTF8String, Integer> runs = new HashMap<>();
            private final Counts counts = new Counts();
            private final RowSorter waiting = Change.sorter();
            private @Nullable Iterator<InternalRow> waited;
            private boolean grouped = true;
            private int passing;
            private long passed;

            @Override
            protected @Nullable InternalRow advance() {
                while (waited == null && rows.hasNext()) {
                    Change change = new Change(rows.next());
                    counts.increment(Count.ROUTED);
                    counts.add(Count.ROUTING_BALANCE, change.checksum());
                    int run = runOf(change.partition());
                    if (run > passing && grouped && passed >= groupedRows) {
                        passing = run;
                        passed = 0;
                    }
                    if (run == passing) {
                        passed++;
                        return change.row();
                    }
                    grouped = false;
                    change.setRun(run);
                    waiting.add(change.row());
                }
                if (waited == null) {
                    tally.add(counts);
                    waited = waiting.sorted();
                }
                return waited.hasNext() ? waited.next() : null;
            }

            private int runOf(UTF8String partition) {
                Integer known = runs.get(partition);
                if (known != null) {
                    return known;
                }
                NewPartitions.requireGoodName(names, stored, partition.toString());
                runs.put(partition.copy(), runs.size());
                return runs.size() - 1;
            }
        };
    }
}
