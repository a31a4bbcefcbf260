package org.apache.hudi.dataframe.write.pages;

import java.util.function.Supplier;
import org.apache.hudi.exception.HoodieException;

/** Refuses work that a task would have to hold in memory and that cannot fit, before the executor dies of it. */
public final class TaskHeap {
    private static final long HEAP = Runtime.getRuntime().maxMemory();

    private TaskHeap() {}

    /** The remedy is what the user can change, besides the executor's memory. */
    public static void require(long bytes, Supplier<String> purpose, String remedy) {
        if (bytes > HEAP / 4 * 3) {
            throw new HoodieException("Cannot hold " + purpose.get() + " in memory: that takes " + (bytes >> 20)
                    + " MB, more than three quarters of the heap of " + (HEAP >> 20)
                    + " MB. Raise spark.executor.memory, or " + remedy + ".");
        }
    }
}
