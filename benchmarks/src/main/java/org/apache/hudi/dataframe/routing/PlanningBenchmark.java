package org.apache.hudi.dataframe.routing;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectOutputStream;
import java.lang.management.ManagementFactory;
import java.lang.ref.Reference;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import org.apache.hudi.common.fs.FSUtils;
import org.apache.hudi.common.model.FileSlice;
import org.apache.hudi.common.model.HoodieBaseFile;
import org.apache.hudi.dataframe.files.Piece;
import org.apache.hudi.dataframe.plan.Layout;
import org.apache.hudi.dataframe.table.FileGroups;
import org.apache.hudi.dataframe.table.TableSnapshot;
import org.apache.hudi.storage.StoragePath;
import org.apache.hudi.storage.StoragePathInfo;
import org.apache.spark.unsafe.types.UTF8String;

/** Times the driver's planning alone, for a write that changes every file group of a table that exists only as names. */
public final class PlanningBenchmark {
    private static final int FILES_PER_PARTITION = 50;
    private static final int MAPPERS = 1000;
    private static final int CORES = 400;
    private static final long MB = 1 << 20;

    private PlanningBenchmark() {}

    public static void main(String[] args) throws IOException {
        System.out.println("| File groups | Seconds | Heap held, MB | Tasks | Largest task's pieces, KB |");
        System.out.println("| --- | --- | --- | --- | --- |");
        for (int groups : new int[] {1_000, 10_000, 100_000}) {
            run(groups);
        }
    }

    private static void run(int groups) throws IOException {
        long heapBefore = heapInUse();
        Map<String, List<FileSlice>> stored = new HashMap<>();
        Workload workload = new Workload(0, 0);
        Random random = new Random(1);
        for (int i = 0; i < groups; i++) {
            FileSlice slice = slice("p" + i / FILES_PER_PARTITION, (1 + random.nextInt(120)) * MB);
            stored.computeIfAbsent(slice.getPartitionPath(), partition -> new ArrayList<>())
                    .add(slice);
            workload.add(
                    UTF8String.fromString(slice.getPartitionPath()),
                    UTF8String.fromString(slice.getFileId()),
                    1000,
                    MB);
        }
        Lanes lanes = Lanes.of(MAPPERS);
        for (int lane = 0; lane < lanes.count(); lane++) {
            Workload task = new Workload(lane, 0);
            stored.keySet().forEach(partition -> task.add(UTF8String.fromString(partition), null, 4000, 4 * MB));
            workload.add(task);
        }

        long start = System.nanoTime();
        Layout layout = new Layout(
                Layout.Updates.BASE_FILES,
                Layout.Grouping.BY_SIZE,
                120 * MB,
                100 * MB,
                Long.MAX_VALUE,
                Layout.Profiler.METADATA,
                0,
                0,
                List.of(),
                Layout.Listing.STORAGE,
                new Layout.Shuffled());
        List<List<Piece>> tasks = TaskDealer.deal(
                PiecePlanner.plan(
                        workload,
                        layout,
                        new FileGroups(
                                partition -> stored.getOrDefault(partition, List.of()),
                                partition -> stored.getOrDefault(partition, List.of()).stream()
                                        .filter(slice -> TableSnapshot.baseBytes(slice) < layout.smallFileBytes())
                                        .toList()),
                        lanes,
                        (partition, newKeys) -> newKeys.bytes / 2.0,
                        CORES),
                CORES,
                HoodieRoutingShuffle.reducers(/* batchBytes= */ 0, CORES));
        double seconds = (System.nanoTime() - start) / 1e9;

        long held;
        try {
            held = heapInUse() - heapBefore;
        } finally {
            Reference.reachabilityFence(List.of(stored, workload));
        }
        long largest = serializedBytes(Collections.max(tasks, Comparator.comparingInt(List::size)));
        System.out.printf(
                Locale.ROOT,
                "| %,d | %.2f | %d | %,d | %d |%n",
                groups,
                seconds,
                held / MB,
                tasks.size(),
                largest >> 10);
    }

    private static FileSlice slice(String partition, long bytes) {
        String fileId = FSUtils.createNewFileId(FSUtils.createNewFileIdPfx(), 0);
        String instant = "20260101000000000";
        StoragePath path =
                new StoragePath("/table/" + partition, FSUtils.makeBaseFileName(instant, "0-0-0", fileId, ".parquet"));
        FileSlice slice = new FileSlice(partition, instant, fileId);
        slice.setBaseFile(new HoodieBaseFile(new StoragePathInfo(path, bytes, false, (short) 1, bytes, 0)));
        return slice;
    }

    private static long heapInUse() {
        ManagementFactory.getMemoryMXBean().gc();
        return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
    }

    private static long serializedBytes(List<Piece> pieces) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
            out.writeObject(pieces);
        }
        return bytes.size();
    }
}
