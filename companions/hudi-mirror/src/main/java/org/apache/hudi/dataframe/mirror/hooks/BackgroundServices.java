package org.apache.hudi.dataframe.mirror.hooks;

import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.apache.hudi.dataframe.mirror.table.HudiTable;
import org.apache.hudi.exception.HoodieException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Syncs after the compactions and clusterings that run beside a stream. Hudi tells no one of their end, so this polls. */
final class BackgroundServices {
    private static final Logger LOG = LoggerFactory.getLogger(BackgroundServices.class);
    private static final long FIRST_PAUSE_MILLIS = 500;
    private static final long LONGEST_PAUSE_MILLIS = 30_000;

    private final Follower follower;
    private final Set<String> awaited = new HashSet<>();

    BackgroundServices(Follower follower) {
        this.follower = follower;
    }

    /** Awaits those that are pending now. */
    synchronized void watch() {
        boolean idle = awaited.isEmpty();
        awaited.addAll(pending());
        if (idle && !awaited.isEmpty()) {
            Thread poller = new Thread(this::poll, "hoodie-mirror-services");
            poller.setDaemon(true);
            poller.start();
        }
    }

    private void poll() {
        long pause = FIRST_PAUSE_MILLIS;
        for (boolean waiting = true; waiting; pause = Math.min(pause * 3 / 2, LONGEST_PAUSE_MILLIS)) {
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(pause));
            if (follower.spark().sparkContext().isStopped()) {
                return;
            }
            boolean ended;
            synchronized (this) {
                ended = awaited.retainAll(pending());
                waiting = !awaited.isEmpty();
            }
            if (ended) {
                sync();
            }
        }
    }

    private void sync() {
        try {
            follower.sync();
        } catch (HoodieException e) {
            LOG.error("The sync after a table service has failed. The next micro-batch tries again.", e);
        }
    }

    /** Empty if the timeline cannot be read, which the sync that follows reports. */
    private Set<String> pending() {
        try {
            return HudiTable.open(
                            follower.spark().sessionState().newHadoopConf(),
                            follower.path().get())
                    .pendingServices();
        } catch (RuntimeException e) {
            LOG.debug("Cannot look for pending table services.", e);
            return Set.of();
        }
    }
}
