package org.apache.hudi.dataframe.shim;

import java.util.Iterator;
import java.util.Map;
import java.util.concurrent.TimeoutException;
import org.apache.hudi.common.util.collection.MappingIterator;
import org.apache.hudi.exception.HoodieException;
import org.apache.spark.MapOutputStatistics;
import org.apache.spark.PartitionIdPassthrough;
import org.apache.spark.ShuffleDependency;
import org.apache.spark.SimpleFutureAction;
import org.apache.spark.SparkEnv;
import org.apache.spark.TaskContext;
import org.apache.spark.rdd.RDD;
import org.apache.spark.shuffle.ShuffleHandle;
import org.apache.spark.shuffle.ShuffleReader;
import org.apache.spark.shuffle.sort.SortShuffleManager;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.execution.UnsafeRowSerializer;
import org.apache.spark.sql.execution.exchange.ShuffleExchangeExec;
import org.apache.spark.sql.execution.metric.SQLMetric;
import scala.Product2;
import scala.concurrent.Await;
import scala.concurrent.duration.Duration;

/** Spark's shuffle machinery, for a writer that runs a map stage first and decides afterwards who reads what. */
public final class Shuffles {
    private Shuffles() {}

    /** A shuffle of rows that are keyed by the number of their reducer. */
    public static ShuffleDependency<Integer, InternalRow, InternalRow> dependency(
            RDD<? extends Product2<Integer, InternalRow>> rows,
            int reducers,
            int columns,
            Map<String, SQLMetric> writeMetrics) {
        return new ShuffleDependency<>(
                rows,
                new PartitionIdPassthrough(reducers),
                new UnsafeRowSerializer(columns, null),
                scala.Option.empty(),
                scala.Option.empty(),
                false,
                ShuffleExchangeExec.createShuffleWriteProcessor(Scala.map(writeMetrics)),
                Scala.tag(Integer.class),
                Scala.tag(InternalRow.class),
                Scala.tag(InternalRow.class));
    }

    /** Whether a shuffle writer may hold on to rows, so that a reused row must be copied. */
    public static boolean writerKeepsRows() {
        return !(SparkEnv.get().shuffleManager() instanceof SortShuffleManager);
    }

    /** Runs the map stage alone, and returns the bytes written for each reducer as the map output tracker has them. */
    public static long[] runMapStage(ShuffleDependency<?, ?, ?> shuffle) {
        if (shuffle.rdd().getNumPartitions() == 0) {
            return new long[shuffle.partitioner().numPartitions()];
        }
        SimpleFutureAction<MapOutputStatistics> job = shuffle.rdd().context().submitMapStage(shuffle);
        try {
            return Await.result(job, Duration.Inf()).bytesByPartitionId();
        } catch (InterruptedException | TimeoutException e) {
            job.cancel();
            Thread.currentThread().interrupt();
            throw new HoodieException("The write was interrupted", e);
        }
    }

    /** Reads, in a task, what a range of mappers wrote for one reducer. */
    public static Iterator<InternalRow> read(
            ShuffleHandle shuffle, int firstMapper, int endMapper, int reducer, TaskContext task) {
        ShuffleReader<Integer, InternalRow> reader = SparkEnv.get()
                .shuffleManager()
                .getReader(
                        shuffle,
                        firstMapper,
                        endMapper,
                        reducer,
                        reducer + 1,
                        task,
                        task.taskMetrics().createTempShuffleReadMetrics());
        return new MappingIterator<>(Scala.javaIterator(reader.read()), Product2::_2);
    }
}
