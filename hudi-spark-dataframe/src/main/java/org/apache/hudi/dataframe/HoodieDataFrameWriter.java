package org.apache.hudi.dataframe;

import java.util.function.LongSupplier;
import org.apache.hudi.dataframe.accounting.PhaseClock;
import org.apache.hudi.dataframe.commit.NativeCommit;
import org.apache.hudi.dataframe.commit.WriteFiles;
import org.apache.hudi.dataframe.commit.WriteOutcome;
import org.apache.hudi.dataframe.plan.Layout;
import org.apache.hudi.dataframe.planning.Decision;
import org.apache.hudi.dataframe.planning.Planner;
import org.apache.hudi.dataframe.routing.HoodieRoutingShuffle;
import org.apache.hudi.dataframe.routing.KeyOrder;
import org.apache.hudi.dataframe.routing.PartitionRuns;
import org.apache.hudi.dataframe.stages.WriteContext;
import org.apache.hudi.dataframe.stages.dedup.Deduplicate;
import org.apache.hudi.dataframe.stages.input.KeyShuffle;
import org.apache.hudi.dataframe.stages.input.KeyedRows;
import org.apache.hudi.dataframe.stages.locate.Locate;
import org.apache.hudi.dataframe.stages.resolve.Resolve;
import org.apache.hudi.exception.HoodieWriteConflictException;
import org.apache.spark.sql.execution.SparkPlan;

/** The native write, from keys to commit. Internal; the public way in is {@code df.write.format("hudi")}. */
public final class HoodieDataFrameWriter {
    private HoodieDataFrameWriter() {}

    /** Builds the operators and runs none. Each shuffle's map stage runs when the operator above it first needs it. */
    private static WriteFiles pipeline(WriteContext write) {
        KeyedRows input = KeyedRows.of(write);
        SparkPlan rows = input.operator();
        LongSupplier bytes = input.estimatedBytes();
        if (write.plan().shufflesByKey()) {
            KeyShuffle batch = new KeyShuffle(write, rows);
            rows = write.plan().comparesKeys()
                    ? Locate.of(write, Deduplicate.of(write, batch.read()), batch)
                    : batch.read();
            bytes = batch::bytes;
        }
        SparkPlan changes = Resolve.of(write, rows);
        return new WriteFiles(
                write,
                write.plan().layout().placement() instanceof Layout.InPlace own
                        ? PartitionRuns.of(write, KeyOrder.of(write, own, changes, bytes), own.sorting())
                        : new HoodieRoutingShuffle(write, changes, bytes));
    }

    public static String explain(Decision.Native write) {
        return pipeline(WriteContext.toDescribe(write.plan(), write.request().rows()))
                .treeString();
    }

    public static WriteOutcome write(Decision.Native first, PhaseClock clock) {
        Decision.Native attempt = first;
        for (int retries = first.plan().commit().retries(); ; retries--) {
            try {
                return NativeCommit.run(attempt, HoodieDataFrameWriter::pipeline, clock);
            } catch (HoodieWriteConflictException conflict) {
                // The writer that won may have changed the schema too.
                if (retries <= 0 || !(Planner.decide(first.request()) instanceof Decision.Native next)) {
                    throw conflict;
                }
                attempt = next;
            }
        }
    }
}
