package org.apache.hudi.dataframe.commit;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.hudi.client.common.HoodieSparkEngineContext;
import org.apache.hudi.common.engine.HoodieEngineContext;
import org.apache.hudi.common.engine.HoodieLocalEngineContext;
import org.apache.hudi.common.function.SerializableConsumer;
import org.apache.hudi.common.function.SerializableFunction;
import org.apache.hudi.common.function.SerializablePairFunction;
import org.apache.spark.SparkContext;
import org.apache.spark.api.java.JavaSparkContext;
import org.jspecify.annotations.Nullable;

/** Hudi's engine on Spark, which on request does the work for a few files itself, where Hudi would start a job. */
@SuppressWarnings("unchecked") // Hudi overrides a generic method with a raw one.
final class DriverEngine extends HoodieSparkEngineContext {
    private static final int FEW = 8;

    /** Hudi's asynchronous services share the engine, and some of their work needs a task. */
    private volatile @Nullable Thread asking;

    DriverEngine(SparkContext spark) {
        super(JavaSparkContext.fromSparkContext(spark));
    }

    void withoutSmallJobs(Runnable work) {
        Thread outer = asking;
        asking = Thread.currentThread();
        try {
            work.run();
        } finally {
            asking = outer;
        }
    }

    HoodieEngineContext local() {
        return new HoodieLocalEngineContext(getStorageConf());
    }

    private boolean isSmall(List<?> items) {
        return items.size() <= FEW && Thread.currentThread().equals(asking);
    }

    @Override
    public <I, O> List<O> map(List<I> items, SerializableFunction<I, O> work, int tasks) {
        return isSmall(items) ? local().map(items, work, tasks) : super.map(items, work, tasks);
    }

    @Override
    public <I, O> List<O> flatMap(List<I> items, SerializableFunction<I, Stream<O>> work, int tasks) {
        return isSmall(items) ? local().flatMap(items, work, tasks) : super.flatMap(items, work, tasks);
    }

    @Override
    public <I, K, V> Map<K, V> mapToPair(List<I> items, SerializablePairFunction<I, K, V> work, Integer tasks) {
        return isSmall(items) ? local().mapToPair(items, work, tasks) : super.mapToPair(items, work, tasks);
    }

    @Override
    public <I> void foreach(List<I> items, SerializableConsumer<I> work, int tasks) {
        if (isSmall(items)) {
            local().foreach(items, work, tasks);
        } else {
            super.foreach(items, work, tasks);
        }
    }
}
