package org.apache.hudi.dataframe.parity.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.apache.hadoop.thirdparty.com.google.common.util.concurrent.Uninterruptibles;
import org.apache.hudi.dataframe.parity.harness.Options;
import org.apache.hudi.dataframe.rehearsal.Writer;
import org.apache.hudi.exception.HoodieClusteringUpdateException;
import org.apache.hudi.exception.HoodieWriteConflictException;

/**
 * A rival that starts at some moment of a write.
 *
 * @param headStartMillis how long the write's thread then waits for it at most
 */
record Race(Rival rival, Moment moment, long headStartMillis) {

    /** Checks that the table has exactly what the winners wrote, and returns how each side ended. */
    String run(Subject table, Writer writer, Changes changes) throws Exception {
        FutureTask<List<Changes>> theirs = new FutureTask<>(() -> rival.run(table, changes.seed()));
        CountDownLatch go = new CountDownLatch(1);
        // Started here, or it would inherit a task's context.
        Thread thread = new Thread(() -> {
            Uninterruptibles.awaitUninterruptibly(go);
            theirs.run();
        });
        thread.start();
        Optional<Throwable> failure = Events.listen(
                event -> {
                    if (moment.is(event)) {
                        go.countDown();
                        Uninterruptibles.joinUninterruptibly(thread, headStartMillis, TimeUnit.MILLISECONDS);
                    }
                },
                () -> withoutServices(table.upsert(writer, changes)).run(FaultySpark.session()));
        go.countDown();

        List<Changes> committed = new ArrayList<>(failure.isEmpty() ? List.of(changes) : List.of());
        Optional<Throwable> rivalFailure = Optional.ofNullable(catchThrowable(() -> committed.addAll(theirs.get())))
                .map(Throwable::getCause);
        String outcome = describe(failure) + ", the rival " + describe(rivalFailure);
        assertThat(moment.hasCome()).as("the rival started").isTrue();
        table.expectRows(committed);
        return outcome;
    }

    /** Two that run the same table service at once collide in Hudi, after their commits. */
    static Upsert withoutServices(Upsert write) {
        Options.apply(write.options(), "hoodie.compact.inline=false;hoodie.clean.automatic=false");
        return write;
    }

    private static String describe(Optional<Throwable> failure) {
        if (failure.isEmpty()) {
            return "committed";
        }
        if (Stream.iterate(failure.get(), Objects::nonNull, Throwable::getCause)
                .noneMatch(cause -> cause instanceof HoodieWriteConflictException
                        || cause instanceof HoodieClusteringUpdateException)) {
            throw new AssertionError("A racer failed, and not on a conflict", failure.get());
        }
        return "failed with " + failure.get().getClass().getSimpleName();
    }
}
