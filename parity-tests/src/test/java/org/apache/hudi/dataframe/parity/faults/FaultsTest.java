package org.apache.hudi.dataframe.parity.faults;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.apache.hudi.dataframe.parity.faults.Events.Event;
import org.apache.hudi.dataframe.parity.harness.Options;
import org.apache.hudi.dataframe.parity.harness.Wide;
import org.apache.hudi.dataframe.rehearsal.Writer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Seeded trials: a seed chooses the fault or the rival, the table, the input, the moment, and who writes next. With
 * {@code -Dfaults.writer=LEGACY} the legacy writer meets the same faults, and {@code -Dfaults.seeds=3,17} picks trials.
 */
class FaultsTest {
    private static final Writer WRITER = Writer.valueOf(System.getProperty("faults.writer", "NATIVE"));
    private static final int KINDS = Fault.values().length + Rival.values().length;
    private static final int DRAWS = 3;
    private static final Map<String, List<Event>> SOUND_WRITES = new HashMap<>();
    private static final Map<String, Integer> OUTCOMES = new TreeMap<>();

    static IntStream seeds() {
        return Seeds.chosenOr(KINDS * (Boolean.getBoolean("long") ? 19 : 1));
    }

    static IntStream bulkSeeds() {
        return Seeds.chosenOr(Boolean.getBoolean("long") ? Fault.values().length * 5 : 1);
    }

    @ParameterizedTest(name = "seed {0}")
    @MethodSource("seeds")
    void theTableIsWholeAndTheNextWriteSucceeds(int seed) throws Exception {
        Random random = Seeds.random(seed);
        int kind = seed % KINDS;
        int round = seed / KINDS;
        Changes changes = new Changes(3, seed, List.of(Changes.Source.values()).get((round + kind) % 3), List.of(0, 1));
        // The first round, which always runs, makes do with two tables.
        Layout layout =
                List.of(Layout.values()).get(round == 0 ? kind % 2 * 3 : random.nextInt(Layout.values().length));
        Subject table = kind < Fault.values().length
                ? suffer(List.of(Fault.values()).get(kind), layout, changes, random, DRAWS)
                : race(List.of(Rival.values()).get(kind - Fault.values().length), layout, changes, random);
        table.expectRecovery(random.nextBoolean() ? Writer.NATIVE : Writer.LEGACY, seed);
    }

    @ParameterizedTest(name = "seed {0}")
    @MethodSource("bulkSeeds")
    void soItIsAfterABulkInsert(int seed) throws Exception {
        Random random = Seeds.random(seed);
        Fault fault = List.of(Fault.values()).get(seed % Fault.values().length);
        Layout layout = List.of(Layout.values()).get(seed == 0 ? 0 : random.nextInt(Layout.values().length));
        suffer(fault, layout, new Changes(3, seed, Changes.Source.NEW_KEYS, List.of(0, 1)), random, DRAWS)
                .expectRecovery(random.nextBoolean() ? Writer.NATIVE : Writer.LEGACY, seed);
    }

    /** The rival runs from start to end while the write is at its files. */
    @Wide
    @ParameterizedTest
    @EnumSource(Rival.class)
    void aRaceEndsAsItDoesForTheLegacyWriter(Rival rival) throws Exception {
        Set<String> outcomes = new HashSet<>();
        for (Writer writer : Writer.values()) {
            Subject table = Subject.of(
                    rival == Rival.COMPACTION ? Layout.MERGE_ON_READ_INDEXED : Layout.COPY_ON_WRITE,
                    Options.OPTIMISTIC);
            // The measure for any two writers is two legacy ones.
            Race race = new Race(
                    writer == Writer.LEGACY && rival == Rival.NATIVE_WRITER ? Rival.LEGACY_WRITER : rival,
                    new Moment(event -> event.ofDataFile() && event.kind() == Events.Kind.CLOSE, 0),
                    TimeUnit.MINUTES.toMillis(5));
            outcomes.add(race.run(table, writer, Changes.fixed(3, 3, 0, 1)));
            table.expectRecovery(Writer.NATIVE, 5);
        }
        assertThat(outcomes).hasSize(1);
        if (rival == Rival.NATIVE_WRITER || rival == Rival.LEGACY_WRITER) {
            assertThat(outcomes).containsExactly("failed with HoodieWriteConflictException, the rival committed");
        }
    }

    @AfterAll
    static void printOutcomes() {
        OUTCOMES.forEach((outcome, count) -> System.out.println(outcome + ": " + count));
    }

    private static Subject suffer(Fault fault, Layout layout, Changes changes, Random random, int draws)
            throws Exception {
        Subject table = Subject.of(layout, "");
        Upsert write = table.upsert(WRITER, changes);
        Options.apply(write.options(), fault.options());
        Moment moment = Moment.among(soundWrite(layout, changes), fault::suits, random);
        Optional<Throwable> failure = Events.listen(moment.striking(fault), () -> write.run(FaultySpark.session()));

        System.out.println(fault + " on " + layout + " at " + moment
                + (failure.isEmpty() ? "" : ": " + failure.get().getClass()));
        // The timeline server saves its markers in more or fewer steps, so a late moment may never come.
        if (!moment.hasCome() && failure.isEmpty() && draws > 1) {
            return suffer(fault, layout, changes, random, draws - 1);
        }
        assertThat(moment.hasCome()).as("the fault struck").isTrue();
        if (failure.isEmpty()) {
            table.expect(List.of(changes));
            OUTCOMES.merge(fault + " committed", 1, Integer::sum);
        } else {
            boolean refused = changes.source() == Changes.Source.CHANGING
                    && failure.get().toString().contains("saw other rows");
            if (fault == Fault.TASK_FAILS || (fault == Fault.SHUFFLE_OUTPUT_IS_LOST && !refused)) {
                throw new AssertionError("Spark's retries should have been enough", failure.get());
            }
            table.expect(List.of());
            OUTCOMES.merge(fault + " failed", 1, Integer::sum);
        }
        return table;
    }

    private static Subject race(Rival rival, Layout chosen, Changes changes, Random random) throws Exception {
        // Hudi does not cluster buckets, and ours have only grown logs, so they have no old version to clean.
        boolean unfit =
                switch (rival) {
                    case COMPACTION -> !chosen.mergesOnRead();
                    case CLUSTERING, CLEANING -> chosen == Layout.BUCKETS;
                    default -> false;
                };
        Layout layout = unfit ? Layout.MERGE_ON_READ_INDEXED : chosen;
        Subject table = Subject.of(layout, Options.OPTIMISTIC);
        Moment moment = Moment.among(soundWrite(layout, changes), event -> !event.inStorage(), random);
        // Enough for the rival to get anywhere, also to its commit, unless the write holds the lock.
        String outcome = new Race(rival, moment, random.nextInt(3000)).run(table, WRITER, changes);
        System.out.println(rival + " on " + layout + " at " + moment + ": " + outcome);
        OUTCOMES.merge(rival + " " + outcome, 1, Integer::sum);
        return table;
    }

    /** The events of a write that nothing disturbs. */
    private static List<Event> soundWrite(Layout layout, Changes like) throws Exception {
        String key = layout + " " + like.options();
        if (!SOUND_WRITES.containsKey(key)) {
            Changes changes = like.source() == Changes.Source.NEW_KEYS ? like : Changes.fixed(3, 0, 0, 1);
            SOUND_WRITES.put(key, Events.of(Subject.of(layout, "").upsert(WRITER, changes)));
        }
        return SOUND_WRITES.get(key);
    }
}
