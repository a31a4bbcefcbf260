package org.apache.hudi.dataframe.write.pages;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** Lets threads take turns with memory that each could hold alone, but not all together. */
final class HeapShares {
    private final long limit;
    private final Map<Thread, Long> held = new HashMap<>();
    private final Set<Thread> waiting = new HashSet<>();

    HeapShares(long limit) {
        this.limit = limit;
    }

    /** Adds to this thread's share once there is room. False if there never will be, as all other holders wait too. */
    synchronized boolean take(long bytes) throws InterruptedException {
        Thread self = Thread.currentThread();
        try {
            while (held.values().stream().mapToLong(Long::longValue).sum() + bytes > limit
                    && !Set.of(self).containsAll(held.keySet())) {
                waiting.add(self);
                if (waiting.containsAll(held.keySet()) && held.containsKey(self)) {
                    return false;
                }
                wait();
            }
        } finally {
            waiting.remove(self);
        }
        held.merge(self, bytes, Long::sum);
        return true;
    }

    synchronized void release() {
        held.remove(Thread.currentThread());
        // Those that wake may find room now, so none counts as stuck until it has looked again.
        waiting.clear();
        notifyAll();
    }
}
