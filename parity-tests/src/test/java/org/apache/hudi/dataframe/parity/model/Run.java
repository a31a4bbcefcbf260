package org.apache.hudi.dataframe.parity.model;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.hudi.common.model.WriteOperationType;

/**
 * Which histories a property replays, and what it does about a failure.
 *
 * <ul>
 *   <li>{@code -Dmodel.seeds=3,17,20-29} chooses the histories.
 *   <li>{@code -Dmodel.shrink=20} is the most replays that shrinking may take. With 0, a failure is not shrunk and
 *       the run goes on to the next history.
 * </ul>
 */
final class Run {
    private final List<Long> seeds;
    private final int shrinkingReplays = Integer.getInteger("model.shrink", 20);
    private final List<Long> failed = new ArrayList<>();
    private final Set<WriteOperationType> nativeOperations = EnumSet.noneOf(WriteOperationType.class);
    private final List<History.Event> nativeSteps = new ArrayList<>();
    private int replaysSinceFailure;

    Run(String defaultSeeds) {
        this.seeds = Stream.of(System.getProperty("model.seeds", defaultSeeds).split(",", -1))
                .map(range -> range.split("-", -1))
                .flatMap(ends -> LongStream.rangeClosed(Long.parseLong(ends[0]), Long.parseLong(ends[ends.length - 1]))
                        .boxed())
                .toList();
    }

    List<Long> seeds() {
        return seeds;
    }

    void replay(History history) {
        boolean shrinking = shrinkingReplays > 0 && !failed.isEmpty();
        if (shrinking && replaysSinceFailure++ >= shrinkingReplays) {
            // To jqwik this candidate passes, so it keeps the smallest failure so far.
            return;
        }
        if (seeds.size() == 1 && !shrinking) {
            System.out.println(history);
        }
        long start = System.nanoTime();
        try {
            Set<WriteOperationType> operations = Judge.replay(history);
            nativeOperations.addAll(operations);
            history.events().stream().filter(History.Event::isNative).forEach(nativeSteps::add);
            report(history, start, "agrees, with native " + operations);
        } catch (AssertionError failure) {
            failed.add(history.seed());
            report(
                    history,
                    start,
                    "FAILS: " + failure.getMessage().lines().limit(2).collect(joining(": ")));
            if (shrinkingReplays > 0) {
                throw failure;
            }
            System.err.println(history);
            failure.printStackTrace();
        }
    }

    void requireNoFailure() {
        assertThat(failed).as("the seeds that failed").isEmpty();
    }

    /** A service that finds nothing to do commits nothing, so only a run shows what its seeds cover. */
    void requireCoverage() {
        if (System.getProperty("model.seeds") == null) {
            assertThat(nativeOperations)
                    .as("the native operations of the default seeds")
                    .contains(WriteOperationType.COMPACT, WriteOperationType.CLUSTER, WriteOperationType.BULK_INSERT);
            assertThat(nativeSteps)
                    .as("a MERGE INTO that joins, and changes a row")
                    .anyMatch(event -> event.step() instanceof Merge merge
                            && !merge.isUpsert(event.before().settings())
                            && event.after().counts().affected() > 0);
            assertThat(nativeSteps)
                    .as("a statement that moves a row")
                    .anyMatch(event -> event.after().counts().moved() > 0);
        }
    }

    private static void report(History history, long start, String outcome) {
        System.out.printf(
                "Seed %d, %d steps, %d s, %s: %s%n",
                history.seed(),
                history.events().size(),
                Duration.ofNanos(System.nanoTime() - start).toSeconds(),
                history.settings(),
                outcome);
    }
}
