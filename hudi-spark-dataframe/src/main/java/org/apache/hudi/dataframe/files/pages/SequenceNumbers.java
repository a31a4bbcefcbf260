package org.apache.hudi.dataframe.files.pages;

import java.util.Collections;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.function.Supplier;
import org.apache.hudi.client.SparkTaskContextSupplier;
import org.apache.hudi.common.engine.TaskContextSupplier;
import org.apache.spark.TaskContext;

/**
 * Keeps the sequence numbers of one task's files apart. Files written by pages count on from each other. Hudi's writers
 * count by themselves, so each of them is given a task partition of its own, beyond those that the stage has.
 */
public final class SequenceNumbers {
    private static final Map<TaskContext, SequenceNumbers> RUNNING = Collections.synchronizedMap(new WeakHashMap<>());

    private long unused;
    private int hudiWriters;

    SequenceNumbers() {}

    static SequenceNumbers ofTask() {
        TaskContext task = TaskContext.get();
        return task == null ? new SequenceNumbers() : RUNNING.computeIfAbsent(task, first -> new SequenceNumbers());
    }

    long firstUnused() {
        return unused;
    }

    void use(long number) {
        unused = Math.max(unused, number + 1);
    }

    /** The running task, as one of Hudi's writers is to see it. */
    @SuppressWarnings("serial")
    public static TaskContextSupplier forHudiWriter() {
        TaskContext task = TaskContext.get();
        int partition = task == null ? 0 : task.partitionId() + task.numPartitions() * ++ofTask().hudiWriters;
        return new SparkTaskContextSupplier() {
            @Override
            public Supplier<Integer> getPartitionIdSupplier() {
                return () -> partition;
            }
        };
    }
}
