package org.apache.hudi.dataframe.stages.input;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.hudi.dataframe.accounting.Phases;
import org.apache.hudi.dataframe.accounting.Tally;
import org.apache.hudi.dataframe.rows.RowIterator;
import org.apache.hudi.dataframe.shim.Catalyst;
import org.apache.hudi.dataframe.shim.Shuffles;
import org.apache.hudi.dataframe.shim.SparkUi;
import org.apache.hudi.dataframe.stages.RowStage;
import org.apache.hudi.dataframe.stages.WriteContext;
import org.apache.hudi.util.Lazy;
import org.apache.spark.ShuffleDependency;
import org.apache.spark.TaskContext;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.execution.CoalescedPartitionSpec;
import org.apache.spark.sql.execution.ShufflePartitionSpec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.exchange.ShuffleExchangeExec;
import org.jspecify.annotations.Nullable;

/**
 * The shuffle by key that dedup and the look-up share. Its map stage runs first and alone: it is the only evaluation
 * of the input, and its profile says which stored keys to read.
 */
public final class KeyShuffle {
    private static final long TASK_BYTES = 48 << 20;
    private static final long MIN_TASK_BYTES = 1 << 20;

    /** One more than Spark's threshold for opening a file for every reducer in every map task. */
    private static final int MIN_REDUCERS = 201;

    private static final int REDUCERS_PER_CORE = 8;

    private final WriteContext write;
    private final ShuffleExchangeExec batch;
    private final Tally<BatchProfile> profile;
    private final int reducers;
    private final List<ShuffleExchangeExec> others = new ArrayList<>();
    private final Lazy<Long> batchBytes;

    /** Fixed by the first side to be read, so that both sides of the join agree. */
    private final Lazy<Integer> tasks;

    public KeyShuffle(WriteContext write, SparkPlan keyedRows) {
        this.write = write;
        this.profile = Tally.register(write.spark().sc(), new BatchProfile(1));
        this.reducers = Math.max(
                Math.max(MIN_REDUCERS, REDUCERS_PER_CORE * write.spark().defaultParallelism()),
                keyedRows.conf().numShufflePartitions());
        this.batch = exchange(profiled(keyedRows, profile));
        this.batchBytes = Lazy.lazily(() -> run(batch, Phases.Phase.READ));
        this.tasks = Lazy.lazily(() -> tasksFor(batchBytes.get()
                + others.stream()
                        .mapToLong(other -> run(other, Phases.Phase.TAG))
                        .sum()));
    }

    private static SparkPlan profiled(SparkPlan rows, Tally<BatchProfile> tally) {
        return new RowStage("HoodieBatchProfile", rows, input -> new RowIterator<InternalRow>() {
            private final BatchProfile profile =
                    new BatchProfile(TaskContext.get().numPartitions());

            @Override
            protected @Nullable InternalRow advance() {
                if (!input.hasNext()) {
                    tally.add(profile);
                    return null;
                }
                InternalRow row = input.next();
                profile.observe(row);
                return row;
            }
        });
    }

    private ShuffleExchangeExec exchange(SparkPlan rows) {
        return Catalyst.hashExchange(BatchColumn.KEY_HASH.in(rows), reducers, rows);
    }

    /** Reads the input, the first time. */
    public BatchProfile profile() {
        batchBytes.get();
        return profile.value();
    }

    /** The size of the shuffled batch. Reads the input, the first time. */
    public long bytes() {
        return batchBytes.get();
    }

    /** Shuffles rows that begin with a key hash the way that the batch is, and reads them in step with it. */
    public SparkPlan alongside(SparkPlan rows) {
        ShuffleExchangeExec exchange = exchange(rows);
        others.add(exchange);
        return coalesced(exchange);
    }

    private long run(ShuffleExchangeExec exchange, Phases.Phase phase) {
        return write.phases().run(phase, () -> {
            ShuffleDependency<?, ?, ?> shuffle = exchange.shuffleDependency();
            SparkUi.show(exchange);
            return Arrays.stream(Shuffles.runMapStage(shuffle)).sum();
        });
    }

    /** The batch, with all versions of a key in one partition. */
    public SparkPlan read() {
        return coalesced(batch);
    }

    /** The batch for a stage of its own, which need not be in step with any other. */
    public RDD<InternalRow> readAhead() {
        return batch.getShuffleRDD(ranges(tasksFor(batchBytes.get())));
    }

    private SparkPlan coalesced(ShuffleExchangeExec exchange) {
        return RowStage.reading("HoodieShuffleRead", exchange, () -> exchange.getShuffleRDD(ranges(tasks.get())));
    }

    private int tasksFor(long shuffleBytes) {
        int cores = write.spark().defaultParallelism();
        long waves = shuffleBytes / (TASK_BYTES * cores) + 1;
        return (int) Math.min(reducers, Math.min(waves * cores, shuffleBytes / MIN_TASK_BYTES + 1));
    }

    private ShufflePartitionSpec[] ranges(int count) {
        ShufflePartitionSpec[] ranges = new ShufflePartitionSpec[count];
        Arrays.setAll(
                ranges,
                i -> new CoalescedPartitionSpec(
                        (int) ((long) i * reducers / count),
                        (int) ((i + 1L) * reducers / count),
                        scala.Option.empty()));
        return ranges;
    }
}
