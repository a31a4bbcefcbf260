package org.apache.hudi.dataframe.write.pages;

import org.apache.hudi.exception.HoodieException;

/**
 * Refuses what a task would have to hold in memory and cannot, before the executor dies of it.
 *
 * @param remedy what the user can change, besides the executor's memory
 */
public record TaskHeap(String purpose, String remedy) {
    private static final long HEAP = Runtime.getRuntime().maxMemory();

    public void require(long bytes) {
        if (bytes > HEAP / 4 * 3) {
            throw new HoodieException("Cannot hold " + purpose + " in memory: that takes " + (bytes >> 20)
                    + " MB, more than three quarters of the heap of " + (HEAP >> 20)
                    + " MB. Raise spark.executor.memory, or " + remedy + ".");
        }
    }
}
