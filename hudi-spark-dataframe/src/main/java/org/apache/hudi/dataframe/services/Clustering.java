package org.apache.hudi.dataframe.services;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.hudi.client.WriteStatus;
import org.apache.hudi.common.fs.FSUtils;
import org.apache.hudi.common.model.FileSlice;
import org.apache.hudi.common.model.HoodieFileGroupId;
import org.apache.hudi.common.util.FutureUtils;
import org.apache.hudi.common.util.collection.ClosableIterator;
import org.apache.hudi.common.util.collection.Pair;
import org.apache.hudi.dataframe.accounting.Count;
import org.apache.hudi.dataframe.accounting.Counts;
import org.apache.hudi.dataframe.files.ClusteredFiles;
import org.apache.hudi.dataframe.files.ServiceContext;
import org.apache.hudi.dataframe.files.SliceRows;
import org.apache.hudi.dataframe.rows.RowIterator;
import org.apache.hudi.dataframe.shim.Datasets;
import org.apache.hudi.dataframe.shim.Scala;
import org.apache.hudi.dataframe.shim.Schemas;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.util.CollectionAccumulator;
import org.apache.spark.util.TaskCompletionListener;
import org.jspecify.annotations.Nullable;

/** Describes the tasks of one clustering, and counts what they read and write. */
final class Clustering {
    /** The slices of one partition that become about so many files. */
    record Group(String partition, List<FileSlice> slices, int files) {}

    /** Gives the rows in so many partitions. */
    interface Order {
        Dataset<Row> sort(Dataset<Row> rows, int files);
    }

    private final SparkSession session;
    private final JavaSparkContext spark;
    private final Tasks tasks;

    Clustering(SparkSession session, ServiceContext service, long targetBytes) {
        this.session = session;
        this.spark = JavaSparkContext.fromSparkContext(session.sparkContext());
        this.tasks = new Tasks(
                service,
                targetBytes,
                spark.sc().collectionAccumulator(),
                spark.sc().collectionAccumulator());
    }

    /** Without a sort, no row leaves the task that reads its file. */
    JavaRDD<WriteStatus> join(List<Group> groups, Map<HoodieFileGroupId, Long> fileBytes) {
        List<Pair<String, List<FileSlice>>> runs = groups.stream()
                .flatMap(group -> runs(group, fileBytes).stream())
                .map(slices -> Pair.of(FSUtils.createNewFileIdPfx(), slices))
                .toList();
        return spark.parallelize(runs, Math.max(1, runs.size())).flatMap(tasks::join);
    }

    /** Each slice goes into the first file that has room for it, so that only the last file is small. */
    private List<List<FileSlice>> runs(Group group, Map<HoodieFileGroupId, Long> fileBytes) {
        List<List<FileSlice>> runs = new ArrayList<>();
        long[] filled = new long[group.slices().size()];
        for (FileSlice slice : group.slices()) {
            long bytes = fileBytes.getOrDefault(slice.getFileGroupId(), 0L);
            int run = 0;
            while (run < runs.size() && filled[run] + bytes > tasks.targetBytes()) {
                run++;
            }
            if (run == runs.size()) {
                runs.add(new ArrayList<>());
            }
            runs.get(run).add(slice);
            filled[run] += bytes;
        }
        return runs;
    }

    /** Planning a sort may run its first stages, so several groups are planned at once. */
    JavaRDD<WriteStatus> sort(List<Group> groups, Order order, int atOnce) {
        ExecutorService threads = Executors.newFixedThreadPool(atOnce);
        try {
            List<CompletableFuture<RDD<WriteStatus>>> sorted = groups.stream()
                    .map(group -> CompletableFuture.supplyAsync(
                            () -> sort(group, order).rdd(), threads))
                    .toList();
            return spark.sc()
                    .union(Scala.seq(FutureUtils.allOf(sorted).join()), Scala.tag(WriteStatus.class))
                    .toJavaRDD();
        } finally {
            threads.shutdown();
        }
    }

    private JavaRDD<WriteStatus> sort(Group group, Order order) {
        // The rows of one file are sorted by one task anyway, which then needs no sample and no shuffle.
        boolean alone = group.files() == 1;
        RDD<InternalRow> stored = spark.parallelize(
                        group.slices(), alone ? 1 : group.slices().size())
                .flatMap(tasks::read)
                .rdd();
        Dataset<Row> rows = Datasets.of(
                session,
                stored,
                Schemas.sparkRow(tasks.service().slices().format().schema()));
        return tasks.writing(
                group.partition(),
                order.sort(alone ? rows.coalesce(1) : rows, group.files())
                        .queryExecution()
                        .toRdd());
    }

    /** A slice or a task counts once, however often it was read or run. */
    Counts counts() {
        Counts counts = new Counts();
        Map<String, Counts> byTask = new HashMap<>();
        tasks.written().value().forEach(task -> byTask.put(task.getLeft(), task.getRight()));
        byTask.values().forEach(counts::add);
        tasks.read().value().stream().distinct().forEach(slice -> counts.add(Count.INPUT, slice.getRight()));
        return counts;
    }

    /**
     * @param written what each task has counted, by the prefix of its files' ids
     * @param read the rows of each slice that has been read to its end
     */
    private record Tasks(
            ServiceContext service,
            long targetBytes,
            CollectionAccumulator<Pair<String, Counts>> written,
            CollectionAccumulator<Pair<HoodieFileGroupId, Long>> read)
            implements Serializable {
        /** The run is a prefix of file ids, and slices of one partition. It travels by Kryo, which takes no record. */
        Iterator<WriteStatus> join(Pair<String, List<FileSlice>> run) {
            List<FileSlice> slices = run.getRight();
            return write(
                    slices.get(0).getPartitionPath(),
                    run.getLeft(),
                    files -> slices.forEach(slice -> read.add(Pair.of(slice.getFileGroupId(), files.add(slice)))));
        }

        JavaRDD<WriteStatus> writing(String partition, RDD<InternalRow> rows) {
            List<String> prefixes = Stream.generate(FSUtils::createNewFileIdPfx)
                    .limit(rows.getNumPartitions())
                    .toList();
            return rows.toJavaRDD()
                    .mapPartitionsWithIndex(
                            (task, sorted) -> write(partition, prefixes.get(task), files -> files.add(sorted)), false);
        }

        Iterator<InternalRow> read(FileSlice slice) {
            ClosableIterator<InternalRow> rows = SliceRows.of(service, slice);
            // Not held on to, or the task would keep each file's last row group until it ends.
            AtomicReference<@Nullable ClosableIterator<InternalRow>> open = new AtomicReference<>(rows);
            Runnable close = () -> Optional.ofNullable(open.getAndSet(null)).ifPresent(ClosableIterator::close);
            TaskContext.get().addTaskCompletionListener((TaskCompletionListener) task -> close.run());
            return new RowIterator<>() {
                private long count;

                @Override
                protected @Nullable InternalRow advance() {
                    if (rows.hasNext()) {
                        count++;
                        return rows.next();
                    }
                    close.run();
                    read.add(Pair.of(slice.getFileGroupId(), count));
                    return null;
                }
            };
        }

        private Iterator<WriteStatus> write(String partition, String prefix, Consumer<ClusteredFiles> filling) {
            Counts counts = new Counts();

            try (ClusteredFiles files = new ClusteredFiles(service, partition, prefix, targetBytes, counts)) {
                filling.accept(files);
                List<WriteStatus> statuses = files.finish();
                written.add(Pair.of(prefix, counts));
                return statuses.iterator();
            }
        }
    }
}
