package org.apache.hudi.dataframe.parity.faults;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hudi.dataframe.parity.faults.Events.Event;
import org.apache.hudi.dataframe.parity.harness.Wide;
import org.apache.hudi.dataframe.rehearsal.Writer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Faults in native table services. {@code -Dfaults.seeds=3,17} picks seeded trials. */
class ServiceFaultsTest {
    private static final int KINDS = Fault.values().length * Service.values().length;
    private static final int DRAWS = 3;
    private static final Map<String, List<Event>> SOUND_RUNS = new HashMap<>();

    static IntStream seeds() {
        return Seeds.chosenOr(KINDS * 4);
    }

    @Test
    void hudiRedoesANativeCompactionWhoseDriverDied() throws Exception {
        dieAndResume(Service.COMPACTION, Writer.NATIVE, Writer.LEGACY);
    }

    @Test
    void theNativeSideRedoesHudisClusteringWhoseDriverDied() throws Exception {
        dieAndResume(Service.JOINING_CLUSTERING, Writer.LEGACY, Writer.NATIVE);
    }

    /** The driver dies with one file whole and the next torn. */
    @Wide
    @ParameterizedTest
    @CsvSource({
        "COMPACTION, LEGACY, NATIVE",
        "COMPACTION, NATIVE, NATIVE",
        "JOINING_CLUSTERING, NATIVE, LEGACY",
        "SORTING_CLUSTERING, NATIVE, LEGACY",
        "SORTING_CLUSTERING, LEGACY, NATIVE"
    })
    void dieAndResume(Service service, Writer first, Writer second) throws Exception {
        Subject table = Subject.of(Layout.MERGE_ON_READ_INDEXED, "");
        Moment moment = new Moment(event -> event.ofDataFile() && event.kind() == Events.Kind.CLOSE, 1);
        assertThat(Events.listen(
                        moment.striking(Fault.DRIVER_DIES),
                        () -> service.run(first, table.options("")).run(FaultySpark.session())))
                .isPresent();
        assertThat(moment.hasCome()).isTrue();
        table.expectRows(List.of());

        service.resume(second, table.options("")).run(FaultySpark.session());
        assertThat(table.lastOperation()).isEqualTo(service.operation());
        assertThat(table.lastCommitIsNative()).isEqualTo(second == Writer.NATIVE);
        table.expect(List.of());
        table.expectNoStrayFile();
    }

    @Tag("long")
    @ParameterizedTest(name = "seed {0}")
    @MethodSource("seeds")
    void noRowChangesAndEitherSideFinishesTheService(int seed) throws Exception {
        Random random = Seeds.random(seed);
        Service service = List.of(Service.values()).get(seed % Service.values().length);
        Fault fault = List.of(Fault.values()).get(seed % KINDS / Service.values().length);
        List<Layout> layouts = Stream.of(Layout.values()).filter(service::suits).toList();
        Subject table = suffer(service, fault, layouts.get(random.nextInt(layouts.size())), random, DRAWS);
        table.expectRows(List.of());

        Writer next = random.nextBoolean() ? Writer.NATIVE : Writer.LEGACY;
        service.resume(next, table.options("")).run(FaultySpark.session());
        if (table.lastOperation() != service.operation()) {
            // The fault came before there was a plan.
            service.run(next, table.options("")).run(FaultySpark.session());
        }
        assertThat(table.lastOperation()).isEqualTo(service.operation());
        table.expect(List.of());
        table.expectRecovery(random.nextBoolean() ? Writer.NATIVE : Writer.LEGACY, seed);
    }

    private static Subject suffer(Service service, Fault fault, Layout layout, Random random, int draws)
            throws Exception {
        Subject table = Subject.of(layout, "");
        Call call = service.run(Writer.NATIVE, table.options(fault.options()));
        Moment moment = Moment.among(soundRun(service, layout), fault::suits, random);
        Optional<Throwable> failure = Events.listen(moment.striking(fault), () -> call.run(FaultySpark.session()));
        System.out.println(fault + " in " + service + " on " + layout + " at " + moment
                + (failure.isEmpty() ? "" : ": " + failure.get().getClass()));
        if (!moment.hasCome() && failure.isEmpty() && draws > 1) {
            return suffer(service, fault, layout, random, draws - 1);
        }
        assertThat(moment.hasCome()).as("the fault struck").isTrue();
        if (failure.isEmpty()) {
            assertThat(table.lastOperation()).isEqualTo(service.operation());
            assertThat(table.lastCommitIsNative()).isTrue();
        } else if (fault == Fault.TASK_FAILS || fault == Fault.SHUFFLE_OUTPUT_IS_LOST) {
            throw new AssertionError("Spark's retries should have been enough", failure.get());
        }
        return table;
    }

    private static List<Event> soundRun(Service service, Layout layout) throws Exception {
        String key = service + " on " + layout;
        if (!SOUND_RUNS.containsKey(key)) {
            SOUND_RUNS.put(
                    key,
                    Events.of(service.run(Writer.NATIVE, Subject.of(layout, "").options(""))));
        }
        return SOUND_RUNS.get(key);
    }
}
