package org.apache.hudi.dataframe.entry;

import java.time.Duration;
import java.util.function.Supplier;
import org.apache.hudi.dataframe.accounting.PhaseClock;
import org.apache.hudi.dataframe.accounting.Phases;
import org.apache.hudi.dataframe.commit.WriteMetrics;
import org.jspecify.annotations.Nullable;

/**
 * A user's call, from its start to its return: a save, a statement or a micro-batch. It is bound to its thread, since a
 * statement passes through Spark's planner on its way to the writer.
 */
public final class WriteCall {
    private static final ThreadLocal<@Nullable WriteCall> OPEN = new ThreadLocal<>();

    private final PhaseClock clock;
    private @Nullable WriteMetrics metrics;

    private WriteCall(Duration elapsed) {
        this.clock = new PhaseClock(Phases.Phase.PLAN, elapsed);
    }

    public static <T> T run(Supplier<T> body) {
        return run(Duration.ZERO, body);
    }

    /** Reports the call's write once it has returned. It has been going on for some time already. */
    public static <T> T run(Duration elapsed, Supplier<T> body) {
        // A commit callback may write to another table.
        WriteCall around = OPEN.get();
        WriteCall call = new WriteCall(elapsed);
        OPEN.set(call);
        try {
            T result = body.get();
            if (call.metrics != null) {
                call.metrics.report(call.clock);
            }
            return result;
        } finally {
            OPEN.set(around);
        }
    }

    /** Outside a call, one that reports nothing. */
    static WriteCall current() {
        WriteCall open = OPEN.get();
        return open == null ? new WriteCall(Duration.ZERO) : open;
    }

    PhaseClock clock() {
        return clock;
    }

    void wrote(WriteMetrics write) {
        metrics = write;
    }
}
