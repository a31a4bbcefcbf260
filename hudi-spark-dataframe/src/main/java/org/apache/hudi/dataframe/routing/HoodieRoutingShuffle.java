package org.apache.hudi.dataframe.routing;

import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.LongSupplier;
import org.apache.hudi.dataframe.accounting.Count;
import org.apache.hudi.dataframe.accounting.Counts;
import org.apache.hudi.dataframe.accounting.Phases;
import org.apache.hudi.dataframe.accounting.Tally;
import org.apache.hudi.dataframe.files.Change;
import org.apache.hudi.dataframe.files.Piece;
import org.apache.hudi.dataframe.rows.RowIterator;
import org.apache.hudi.dataframe.shim.Lineage;
import org.apache.hudi.dataframe.shim.PlanNode;
import org.apache.hudi.dataframe.shim.RandomShuffles;
import org.apache.hudi.dataframe.shim.Scala;
import org.apache.hudi.dataframe.shim.Shuffles;
import org.apache.hudi.dataframe.shim.SparkUi;
import org.apache.hudi.dataframe.stages.WriteContext;
import org.apache.hudi.dataframe.stages.input.KeyedRows;
import org.apache.spark.ShuffleDependency;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.execution.metric.SQLShuffleWriteMetricsReporter;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;
import scala.Tuple2;

/**
 * Brings each change to the task that writes its file. The map stage runs first and sends every file group, and every
 * partition's new keys, to one reducer. Only then, with the sizes known and no pass to count them, are the
 * reducers dealt out to tasks.
 */
@SuppressWarnings("serial")
public final class HoodieRoutingShuffle extends PlanNode {
    /** The most for which Spark keeps every block's size. */
    static final int EXACT_REDUCERS = 2000;
    /** The most for which a map task writes each reducer's rows as they come, and sorts none. */
    private static final int MIN_REDUCERS = 200;

    private static final int REDUCERS_PER_CORE = 8;
    private static final long BYTES_PER_REDUCER = 64 << 20;
    private static final long SAMPLE_BYTES = 4 << 20;
    private static final int SAMPLED_MAPPERS = 16;

    /** What the map stage leaves behind. */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    public record MapOutput(Workload workload, long[] reducerBytes, int mappers) {}

    private final transient WriteContext write;
    private final transient LongSupplier batchBytes;
    private final transient Map<String, SQLMetric> writeMetrics;

    private transient @Nullable ShuffleDependency<Integer, InternalRow, InternalRow> shuffle;
    private transient List<List<Piece>> tasks = List.of();

    /** @param batchBytes about how large the changes are, or 0 if nothing tells */
    public HoodieRoutingShuffle(WriteContext write, SparkPlan changes, LongSupplier batchBytes) {
        super("HoodieRoutingShuffle", Scala.list(changes.output()), List.of(changes));
        this.write = write;
        this.batchBytes = batchBytes;
        this.writeMetrics = Scala.javaMap(SQLShuffleWriteMetricsReporter.createShuffleWriteMetrics(
                write.spark().sc()));
    }

    @Override
    protected Map<String, SQLMetric> namedMetrics() {
        return writeMetrics;
    }

    @Override
    public String argString(int maxFields) {
        return tasks.isEmpty() ? "" : "into " + tasks.size() + " tasks";
    }

    /** Runs every stage up to this one. */
    public MapOutput runMapStage() {
        return write.phases().run(Phases.Phase.ROUTE, () -> {
            RDD<InternalRow> changes = input().execute();
            int mappers = changes.getNumPartitions();
            int reducers = reducers(batchBytes.getAsLong(), write.spark().defaultParallelism());
            Tally<Workload> workload = Tally.register(write.spark().sc(), new Workload(0, 0));
            Tally<Counts> counts = write.ledger().open();
            Lanes lanes = Lanes.of(mappers);
            JavaRDD<Tuple2<Integer, InternalRow>> routed =
                    changes.toJavaRDD().mapPartitions(rows -> routed(rows, lanes, reducers, workload, counts));
            shuffle = Shuffles.dependency(routed.rdd(), reducers, Change.COLUMNS, writeMetrics);
            SparkUi.show(this);
            long[] reducerBytes = Shuffles.runMapStage(shuffle);
            if (Lineage.mixesRuns(shuffle, KeyedRows.NODE)
                    && RandomShuffles.precedesShuffle(
                            write.rows().queryExecution().analyzed())) {
                write.ledger().noteMixedRuns();
            }
            return new MapOutput(workload.value(), reducerBytes, mappers);
        });
    }

    /** Sets what each task writes, which completes the operator. */
    public void deal(List<List<Piece>> tasks) {
        this.tasks = tasks;
    }

    @Override
    public RoutedRows doExecute() {
        return new RoutedRows(Objects.requireNonNull(shuffle, "The map stage has not run"), tasks, write.plan());
    }

    /**
     * Each map task leaves 16 bytes for each reducer, so their number must not grow with that of the map tasks. Too few
     * cost time instead: each task that has a piece in a reducer reads all of it.
     */
    static int reducers(long batchBytes, int cores) {
        long bySize = Math.min(EXACT_REDUCERS, batchBytes / BYTES_PER_REDUCER);
        return (int) Math.max(Math.max(MIN_REDUCERS, bySize), (long) REDUCERS_PER_CORE * cores);
    }

    static int reducer(UTF8String partition, @Nullable UTF8String fileId, int reducers) {
        return Math.floorMod(31 * partition.hashCode() + Objects.hashCode(fileId), reducers);
    }

    /** A map task's changes, each with its reducer. */
    private static Iterator<Tuple2<Integer, InternalRow>> routed(
            Iterator<InternalRow> rows, Lanes lanes, int reducers, Tally<Workload> workloads, Tally<Counts> tally) {
        int mapper = TaskContext.getPartitionId();
        int stride = (lanes.mappers() + SAMPLED_MAPPERS - 1) / SAMPLED_MAPPERS;
        int lane = lanes.laneOf(mapper);
        Workload workload = new Workload(lane, mapper % stride == 0 ? SAMPLE_BYTES * stride / lanes.mappers() : 0);
        Counts counts = new Counts();
        boolean copies = Shuffles.writerKeepsRows();
        return new RowIterator<Tuple2<Integer, InternalRow>>() {

            @Override
            protected @Nullable Tuple2<Integer, InternalRow> advance() {
                if (!rows.hasNext()) {
                    workloads.add(workload);
                    tally.add(counts);
                    return null;
                }
                Change change = new Change(rows.next());
                if (change.isNewKey()) {
                    change.setSlot(Lanes.slot(lane, change.key().hashCode()));
                }
                workload.observe(change);
                counts.increment(Count.ROUTED);
                counts.add(Count.ROUTING_BALANCE, change.checksum());
                return new Tuple2<>(
                        reducer(change.partition(), change.fileId(), reducers),
                        copies ? change.row().copy() : change.row());
            }
        };
    }
}
