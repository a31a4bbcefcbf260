package org.apache.hudi.dataframe.files.pages;

import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;

/** Lets threads take turns with memory that each could hold alone, but not all together. */
final class HeapShares {
    /** A holder may itself be waiting, unseen, for memory that Spark has given to a thread that waits here. */
    private static final Duration PATIENCE = Duration.ofMinutes(5);

    private final long limit;
    private final long capacity;
    private final Map<Thread, Long> held = new HashMap<>();
    private final Set<Thread> waiting = new HashSet<>();

    /** Threads wait at the limit. Where waiting cannot help, they go on up to the capacity. */
    HeapShares(long limit, long capacity) {
        this.limit = limit;
        this.capacity = capacity;
    }

    /** Adds to this thread's share once there is room. False if there never will be. */
    synchronized boolean take(long bytes) throws InterruptedException {
        Thread self = Thread.currentThread();
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        try {
            while (total() + bytes > limit) {
                waiting.add(self);
                boolean stuck = held.containsKey(self) ? waiting.containsAll(held.keySet()) : held.isEmpty();
                if (stuck || deadline - System.nanoTime() <= 0) {
                    break;
                }
                TimeUnit.NANOSECONDS.timedWait(this, deadline - System.nanoTime());
            }
        } finally {
            waiting.remove(self);
        }
        if (total() + bytes > capacity && !Set.of(self).containsAll(held.keySet())) {
            return false;
        }
        held.merge(self, bytes, Long::sum);
        return true;
    }

    private long total() {
        return held.values().stream().mapToLong(Long::longValue).sum();
    }

    synchronized void release() {
        held.remove(Thread.currentThread());
        // Those that wake may find room now, so none counts as stuck until it has looked again.
        waiting.clear();
        notifyAll();
    }
}
