package org.apache.hudi.dataframe.accounting;

import java.time.Duration;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.apache.hudi.dataframe.accounting.Phases.Phase;

/** Splits the time of a call among its phases. One of them is always running, so together they take all of it. */
public final class PhaseClock {
    private final Map<Phase, Long> nanos = new EnumMap<>(Phase.class);
    private Phase running;
    private long since;

    /** The first phase has been running for some time already. */
    public PhaseClock(Phase first, Duration elapsed) {
        this.running = first;
        this.since = System.nanoTime() - elapsed.toNanos();
    }

    /** Returns the phase that ends. */
    public synchronized Phase enter(Phase next) {
        long now = System.nanoTime();
        nanos.merge(running, now - since, Long::sum);
        since = now;
        Phase ended = running;
        running = next;
        return ended;
    }

    /** Attempts that lost a conflict count as planning, so that the other phases are those of the commit that stands. */
    public synchronized void beginAttempt() {
        enter(Phase.BEGIN);
        long before = nanos.values().stream().mapToLong(Long::longValue).sum();
        nanos.clear();
        nanos.put(Phase.PLAN, before);
    }

    /** So far, by the phases' names and in their order, up to the given one. */
    public synchronized Map<String, Long> millis(Phase last) {
        enter(running);
        Map<String, Long> millis = new LinkedHashMap<>();
        for (Phase phase : EnumSet.range(Phase.PLAN, last)) {
            millis.put(
                    phase.name().toLowerCase(Locale.ROOT),
                    TimeUnit.NANOSECONDS.toMillis(nanos.getOrDefault(phase, 0L)));
        }
        return millis;
    }
}
