package org.apache.hudi.dataframe.flink;

import static org.apache.hudi.dataframe.flink.Flink.assertSameRows;
import static org.apache.hudi.dataframe.flink.Flink.source;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.apache.flink.api.common.JobID;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.MemorySize;
import org.apache.flink.configuration.RestartStrategyOptions;
import org.apache.flink.configuration.StateRecoveryOptions;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.hudi.dataframe.flink.AsAFlinkUser.Tables;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(AsAFlinkUser.class)
class PoolTest {
    @Test
    @Tables("cow")
    void anIdleReaderTakesAllOtherSplitsLargestFirst() throws Exception {
        HudiBatchSource source = source("cow").columns("city").build();
        AtomicReference<RowSink> sink = new AtomicReference<>();
        CountDownLatch started = new CountDownLatch(2);
        sink.set(new RowSink(source.rowType(), (reader, rows) -> {
            if (rows == 1) {
                started.countDown();
                started.await();
            }
            while (reader == 0 && sink.get().finishedReaders().isEmpty()) {
                Thread.sleep(10);
            }
        }));
        Flink.await(Flink.start(source, 2, new Configuration(), sink.get()));

        List<String> stalled = cities(sink.get(), 0);
        assertThat(stalled).singleElement().isIn("String Lima", "String São Paulo");
        assertThat(cities(sink.get(), 1))
                .isEqualTo(Stream.of("String Lima", "String São Paulo", "String Oslo", "null")
                        .filter(city -> !stalled.contains(city))
                        .toList());
    }

    /** The reader that fails has part of a split in the checkpoint, and has taken another since. */
    @Test
    @Tables("mor")
    void losesAndDoublesNothingWhenAReaderFails() throws Exception {
        HudiBatchSource source = source("mor").build();
        CountDownLatch reading = new CountDownLatch(2);
        AtomicBoolean checkpointed = new AtomicBoolean();
        AtomicBoolean failed = new AtomicBoolean();
        RowSink sink = new RowSink(source.rowType(), (reader, rows) -> {
            if (reader == 0 && rows == 950 && !failed.getAndSet(true)) {
                throw new IOException("The test fails this reader.");
            }
            pause(rows, reading, !failed.get() && (reader != 0 || !checkpointed.get()));
        });
        Configuration settings = new Configuration()
                .set(CheckpointingOptions.CHECKPOINTING_INTERVAL, Duration.ofDays(1))
                .set(RestartStrategyOptions.RESTART_STRATEGY, "fixed-delay")
                .set(RestartStrategyOptions.RESTART_STRATEGY_FIXED_DELAY_DELAY, Duration.ZERO);
        JobID job = Flink.start(source, 2, settings, sink);
        awaitReaders(job, reading);
        Flink.cluster().triggerCheckpoint(job).get();
        checkpointed.set(true);
        Flink.await(job);

        assertThat(failed).isTrue();
        assertSameRows(sink.rows(), SparkRows.of("mor"));
    }

    @Test
    @Tables({"cow", "mor"})
    void restoresAtAnyParallelismButOnlyTheSameRead() throws Exception {
        Configuration ofThree = stop(source("mor"), 3, new Configuration());
        Configuration ofOne = stop(source("mor"), 1, ofThree);
        assertSameRows(finish(source("mor"), 5, ofOne), SparkRows.of("mor"));

        String first = Timeline.commits("mor").get(0);
        Map.of(
                        "path was", source("cow"),
                        "query type was", source("mor").queryType(QueryType.READ_OPTIMIZED),
                        "row type was", source("mor").columns("id"),
                        "instant was", source("mor").asOfInstant(first),
                        "partition 'Oslo' was", source("mor").partitions((path, values) -> !path.equals("Oslo")))
                .forEach((message, other) -> assertRefused(other.build(), ofOne, message));
    }

    @Tag("wide")
    @Test
    @Tables({"cow", "logs_only"})
    void restoresAfterANewCommitAndWithLessMemory() throws Exception {
        Configuration beforeCommit;
        try (Timeline.Unfinished second = Timeline.unfinish("cow", 1)) {
            beforeCommit = stop(source("cow"), 2, new Configuration());
        }
        assertSameRows(finish(source("cow"), 3, beforeCommit), SparkRows.of("cow.first"));

        Configuration inHeap = stop(source("logs_only"), 4, new Configuration());
        assertSameRows(finish(source("logs_only").mergeMemory(MemorySize.ZERO), 2, inHeap), SparkRows.of("logs_only"));
    }

    @Tag("wide")
    @Test
    @Tables("cleaned")
    void failsForGoodOnACleanAfterAWriteThatWasUnfinishedAtThePin() throws Exception {
        HudiBatchSource pinned;
        try (Timeline.Unfinished second = Timeline.unfinish("cleaned", 1)) {
            pinned = source("cleaned").build();
        }
        assertRefused(pinned, new Configuration(), "The cleaner may have removed files");
    }

    @Tag("wide")
    @Test
    @Tables("added_again")
    void restoresOnlyWithTheSameColumnIdsAndFiles() throws Exception {
        String beforeDrop = Timeline.commits("added_again").get(1);
        Configuration withFare =
                stop(source("added_again").columns("id", "fare").asOfInstant(beforeDrop), 1, new Configuration());
        assertRefused(source("added_again").columns("id", "fare").build(), withFare, "list of column ids was {fare=");

        Configuration withoutFare =
                stop(source("added_again").columns("id").asOfInstant(beforeDrop), 1, new Configuration());
        assertSameRows(
                finish(source("added_again").columns("id"), 1, withoutFare),
                Flink.only(SparkRows.of("added_again"), "id"));

        String name =
                SparkRows.of("added_again").get(0).get("_hoodie_file_name").substring("String ".length());
        Path file = Path.of(SparkRows.path("added_again"), name);
        Path aside = Files.move(file, SparkRows.FOLDER.resolve(name));
        try {
            assertRefused(
                    source("added_again").columns("id").build(),
                    withoutFare,
                    name + " of the instant " + beforeDrop + " is gone");
        } finally {
            Files.move(aside, file);
        }
    }

    private static void assertRefused(HudiBatchSource source, Configuration settings, String message) {
        AtomicBoolean emitted = new AtomicBoolean();
        RowSink sink = new RowSink(source.rowType(), (reader, rows) -> emitted.set(true));
        Configuration restarting =
                new Configuration(settings).set(RestartStrategyOptions.RESTART_STRATEGY, "exponential-delay");
        assertThatThrownBy(() -> Flink.await(Flink.start(source, 1, restarting, sink)))
                .hasStackTraceContaining(message);
        assertThat(emitted).isFalse();
    }

    /** Stops a job within the first split of each reader, and gives the settings that restore it. */
    private static Configuration stop(HudiBatchSource.Builder builder, int readers, Configuration settings)
            throws Exception {
        HudiBatchSource source = builder.build();
        CountDownLatch reading = new CountDownLatch(readers);
        JobID job = Flink.start(
                source, readers, settings, new RowSink(source.rowType(), (reader, rows) -> pause(rows, reading, true)));
        awaitReaders(job, reading);
        String savepoint = Flink.cluster()
                .stopWithSavepoint(
                        job,
                        Path.of(SparkRows.path("savepoints")).toUri().toString(),
                        false,
                        SavepointFormatType.CANONICAL)
                .get();
        return new Configuration().set(StateRecoveryOptions.SAVEPOINT_PATH, savepoint);
    }

    private static List<Map<String, String>> finish(
            HudiBatchSource.Builder builder, int readers, Configuration settings) throws Exception {
        HudiBatchSource source = builder.build();
        RowSink sink = new RowSink(source.rowType(), (reader, rows) -> {});
        Flink.await(Flink.start(source, readers, settings, sink));
        return sink.rows();
    }

    private static void awaitReaders(JobID job, CountDownLatch reading) throws Exception {
        while (!reading.await(20, TimeUnit.MILLISECONDS)) {
            if (Flink.cluster().getJobStatus(job).get().isGloballyTerminalState()) {
                Flink.await(job);
                throw new AssertionError("The job ended before every reader had begun.");
            }
        }
    }

    /** A blocked reader could take no checkpoint, so it goes on at a crawl. */
    private static void pause(int rows, CountDownLatch reading, boolean crawl) throws InterruptedException {
        if (rows == 50) {
            reading.countDown();
        }
        if (rows >= 50 && crawl) {
            Thread.sleep(100);
        }
    }

    private static List<String> cities(RowSink sink, int reader) {
        return sink.finishedReaders().get(reader).stream()
                .map(row -> row.get("city"))
                .distinct()
                .toList();
    }
}
