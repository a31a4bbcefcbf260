package org.apache.hudi.dataframe.parity.faults;

import java.util.List;
import java.util.Random;
import java.util.function.Predicate;
import org.apache.hudi.dataframe.parity.faults.Events.Event;

/** One event of a write, chosen by its number among those of its sort. */
final class Moment {
    private final Predicate<Event> sort;
    private int ahead;
    private Event event;

    Moment(Predicate<Event> sort, int number) {
        this.sort = sort;
        this.ahead = number;
    }

    /** Any that a like write had, but for the last two, as writes differ a little. */
    static Moment among(List<Event> likeWrite, Predicate<Event> sort, Random random) {
        return new Moment(
                sort,
                random.nextInt(Math.max(1, (int) likeWrite.stream().filter(sort).count() - 2)));
    }

    /** True once. */
    synchronized boolean is(Event next) {
        if (!sort.test(next) || ahead-- != 0) {
            return false;
        }
        event = next;
        return true;
    }

    /** A listener by which the faults strike at this moment, and a lasting one from then on. */
    Events.Listener striking(Fault... faults) {
        return next -> {
            boolean now = is(next);
            for (Fault fault : faults) {
                if (now || (fault.lasts() && hasCome() && fault.suits(next))) {
                    fault.strike(next);
                }
            }
        };
    }

    synchronized boolean hasCome() {
        return event != null;
    }

    @Override
    public synchronized String toString() {
        return String.valueOf(event);
    }
}
