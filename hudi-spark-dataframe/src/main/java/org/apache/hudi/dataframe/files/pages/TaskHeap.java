package org.apache.hudi.dataframe.files.pages;

import org.apache.hudi.dataframe.reasons.Refusal;
import org.apache.hudi.exception.HoodieException;

/** Memory that a task must hold while it merges a file. Waits for other tasks, or refuses, before the executor dies. */
public final class TaskHeap {
    private static final long HEAP = Runtime.getRuntime().maxMemory();
    private static final long LIMIT = HEAP / 4 * 3;
    private static final long STEP = 1 << 20;
    private static final HeapShares SHARES = new HeapShares(LIMIT, HEAP);

    private final String purpose;
    private final String remedy;
    private long taken;

    /** @param remedy what the user can change, besides the executor's memory */
    public TaskHeap(String purpose, String remedy) {
        this.purpose = purpose;
        this.remedy = remedy;
    }

    /** Gives back all that this thread has required. */
    public static void release() {
        SHARES.release();
    }

    /** The bytes are all that the purpose needs so far. */
    public void require(long bytes) {
        if (bytes > LIMIT) {
            throw refusal(bytes, "more than three quarters of the heap");
        }
        if (bytes < taken + STEP) {
            return;
        }
        try {
            if (!SHARES.take(bytes - taken)) {
                throw refusal(bytes, "more than the executor's other tasks leave of the heap");
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new HoodieException("Interrupted while waiting for memory to hold " + purpose, e);
        }
        taken = bytes;
    }

    private HoodieException refusal(long bytes, String excess) {
        return new HoodieException(Refusal.NOT_ENOUGH_MEMORY.message(
                "Cannot hold " + purpose + " in memory: that takes " + (bytes >> 20) + " MB, " + excess + " of "
                        + (HEAP >> 20) + " MB. Raise spark.executor.memory, or " + remedy + "."));
    }
}
