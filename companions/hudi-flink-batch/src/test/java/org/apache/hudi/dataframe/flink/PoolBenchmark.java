package org.apache.hudi.dataframe.flink;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayDeque;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.sink.RichSinkFunction;
import org.apache.flink.table.data.RowData;
import org.apache.flink.util.MathUtils;
import org.apache.hudi.dataframe.flink.AsAFlinkUser.Tables;
import org.apache.hudi.dataframe.flink.pool.PoolState;
import org.apache.hudi.dataframe.flink.table.FileGroupSplit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Times the pool against splits that are pinned to readers. It runs only when it is named. */
@ExtendWith(AsAFlinkUser.class)
class PoolBenchmark {
    private static final int ROUNDS = 3;
    private static final int ROWS_PER_PAUSE = 1000;

    private static final Map<Integer, Long> READER_ENDS = new ConcurrentHashMap<>();
    private static final Map<Integer, Long> SPLIT_NANOS = new ConcurrentHashMap<>();
    private static final Map<Integer, Long> READER_ROWS = new ConcurrentHashMap<>();

    private record Run(double seconds, double spread, double shortestSplit, double longestSplit) {}

    @Test
    @Tables({"skewed", "even"})
    void compare() throws Exception {
        run("even", null, 2, 0);
        System.out.println(
                "table, readers, pause ms, round, pinned s, pool s, ratio, pinned spread s, pool spread s, shortest split s, longest split s");
        for (String table : List.of("skewed", "even")) {
            compare(table, 8, 40);
            compare(table, 2, 0);
        }
    }

    private static void compare(String table, int readers, int pauseMillis) throws Exception {
        for (int round = 1; round <= ROUNDS; round++) {
            Run pinned = run(table, round, readers, pauseMillis);
            Run pool = run(table, null, readers, pauseMillis);
            System.out.printf(
                    "%s, %d, %d, %d, %.2f, %.2f, %.2f, %.2f, %.2f, %.2f, %.2f%n",
                    table,
                    readers,
                    pauseMillis,
                    round,
                    pinned.seconds(),
                    pool.seconds(),
                    pinned.seconds() / pool.seconds(),
                    pinned.spread(),
                    pool.spread(),
                    pool.shortestSplit(),
                    pool.longestSplit());
        }
    }

    private static Run run(String table, Integer hashSeed, int readers, int pauseMillis) throws Exception {
        Stream.of(READER_ENDS, SPLIT_NANOS, READER_ROWS).forEach(Map::clear);
        HudiBatchSource source =
                Flink.source(table).columns("city", "id", "v", "note", "fare").build();
        StreamExecutionEnvironment job =
                new StreamExecutionEnvironment().setParallelism(readers).setRuntimeMode(RuntimeExecutionMode.BATCH);
        job.fromSource(
                        hashSeed == null ? source : new Pinned(source, hashSeed),
                        WatermarkStrategy.noWatermarks(),
                        table,
                        source.getProducedType())
                .addSink(new Stopwatch(pauseMillis));
        long start = System.nanoTime();
        Flink.await(Flink.submit(job));
        double seconds = (System.nanoTime() - start) / 1e9;
        assertThat(READER_ROWS.values().stream().mapToLong(rows -> rows).sum()).isEqualTo(640_000);
        return new Run(
                seconds,
                (Collections.max(READER_ENDS.values()) - Collections.min(READER_ENDS.values())) / 1e9,
                Collections.min(SPLIT_NANOS.values()) / 1e9,
                Collections.max(SPLIT_NANOS.values()) / 1e9);
    }

    /** Runs in the reader's thread. Each partition is one split. */
    private static final class Stopwatch extends RichSinkFunction<RowData> {
        private final int pauseMillis;
        private long rows;
        private int partition = -1;
        private long splitStart;

        Stopwatch(int pauseMillis) {
            this.pauseMillis = pauseMillis;
        }

        @Override
        public void invoke(RowData row, Context context) throws InterruptedException {
            if (row.getInt(0) != partition) {
                endSplit();
                partition = row.getInt(0);
            }
            if (++rows % ROWS_PER_PAUSE == 0 && pauseMillis > 0) {
                Thread.sleep(pauseMillis);
            }
        }

        @Override
        public void finish() {
            endSplit();
            int reader = getRuntimeContext().getTaskInfo().getIndexOfThisSubtask();
            READER_ENDS.put(reader, System.nanoTime());
            READER_ROWS.put(reader, rows);
        }

        private void endSplit() {
            long now = System.nanoTime();
            if (partition >= 0) {
                SPLIT_NANOS.put(partition, now - splitStart);
            }
            splitStart = now;
        }
    }

    /** The same readers and splits, with each split bound to one reader by a hash of its file id. */
    private record Pinned(HudiBatchSource source, int seed) implements Source<RowData, FileGroupSplit, PoolState> {
        @Override
        public SplitEnumerator<FileGroupSplit, PoolState> createEnumerator(
                SplitEnumeratorContext<FileGroupSplit> context) throws Exception {
            Map<Integer, Queue<FileGroupSplit>> queues =
                    source.createEnumerator(context).snapshotState(0).listing().splits().stream()
                            .collect(Collectors.groupingBy(
                                    split -> MathUtils.murmurHash(split.fileId().hashCode() + seed)
                                            % context.currentParallelism(),
                                    Collectors.toCollection(ArrayDeque::new)));
            return new SplitEnumerator<>() {
                @Override
                public void handleSplitRequest(int reader, String host) {
                    Optional.ofNullable(queues.get(reader))
                            .map(Queue::poll)
                            .ifPresentOrElse(
                                    split -> context.assignSplit(split, reader),
                                    () -> context.signalNoMoreSplits(reader));
                }

                @Override
                public void addSplitsBack(List<FileGroupSplit> splits, int reader) {
                    queues.get(reader).addAll(splits);
                }

                @Override
                public PoolState snapshotState(long checkpoint) {
                    throw new UnsupportedOperationException("The benchmark takes no checkpoints.");
                }

                @Override
                public void start() {}

                @Override
                public void addReader(int reader) {}

                @Override
                public void close() {}
            };
        }

        @Override
        public SplitEnumerator<FileGroupSplit, PoolState> restoreEnumerator(
                SplitEnumeratorContext<FileGroupSplit> context, PoolState state) {
            throw new UnsupportedOperationException("The benchmark takes no checkpoints.");
        }

        @Override
        public SourceReader<RowData, FileGroupSplit> createReader(SourceReaderContext context) {
            return source.createReader(context);
        }

        @Override
        public Boundedness getBoundedness() {
            return source.getBoundedness();
        }

        @Override
        public SimpleVersionedSerializer<FileGroupSplit> getSplitSerializer() {
            return source.getSplitSerializer();
        }

        @Override
        public SimpleVersionedSerializer<PoolState> getEnumeratorCheckpointSerializer() {
            return source.getEnumeratorCheckpointSerializer();
        }
    }
}
