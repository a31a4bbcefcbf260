package org.apache.hudi.dataframe.routing;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.hudi.common.model.FileSlice;
import org.apache.hudi.common.model.HoodieBaseFile;
import org.apache.hudi.dataframe.files.Piece;
import org.apache.hudi.dataframe.plan.Layout;
import org.apache.hudi.dataframe.table.FileGroups;
import org.apache.hudi.dataframe.table.TableSnapshot;
import org.apache.hudi.storage.StoragePath;
import org.apache.hudi.storage.StoragePathInfo;
import org.apache.spark.unsafe.types.UTF8String;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RoutingPlanTest {
    private static final long MB = 1 << 20;

    private final Workload workload = new Workload(0, 0);
    private final Map<String, List<FileSlice>> stored = new HashMap<>();

    private void file(String partition, String fileId, long bytes, long changedBytes) {
        FileSlice slice = new FileSlice(partition, "001", fileId);
        slice.setBaseFile(new HoodieBaseFile(new StoragePathInfo(
                new StoragePath("/t/" + partition, fileId + "_0-0-0_001.parquet"), bytes, false, (short) 1, bytes, 0)));
        stored.computeIfAbsent(partition, unused -> new ArrayList<>()).add(slice);
        if (changedBytes > 0) {
            workload.add(UTF8String.fromString(partition), UTF8String.fromString(fileId), 1, changedBytes);
        }
    }

    private void newKeys(String partition, int lanes, long bytes) {
        for (int lane = 0; lane < lanes; lane++) {
            Workload task = new Workload(lane, 0);
            task.add(UTF8String.fromString(partition), null, 1, bytes / lanes);
            workload.add(task);
        }
    }

    private List<List<Piece>> plan(int mappers, int cores) {
        FileGroups groups = new FileGroups(
                partition -> stored.getOrDefault(partition, List.of()),
                partition -> stored.getOrDefault(partition, List.of()).stream()
                        .filter(slice -> TableSnapshot.baseBytes(slice) < 100 * MB)
                        .sorted(Comparator.comparingLong(TableSnapshot::baseBytes))
                        .toList());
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
        return TaskDealer.deal(
                PiecePlanner.plan(
                        workload, layout, groups, Lanes.of(mappers), (partition, load) -> load.bytes / 2.0, cores),
                cores,
                2000);
    }

    @Test
    void theHeaviestFileGroupsStartFirstAndTinyOnesShareTasks() {
        file("a", "large", 900 * MB, MB);
        file("a", "much-changed", 100 * MB, 2000 * MB);
        IntStream.range(0, 3000).forEach(i -> file("p" + i, "tiny" + i, 1000, 10));

        List<List<Piece>> tasks = plan(2, 2);

        assertThat(tasks.get(0)).extracting(RoutingPlanTest::route).containsExactly("u:much-changed");
        assertThat(tasks)
                .hasSizeLessThan(12)
                .anySatisfy(task ->
                        assertThat(task).extracting(RoutingPlanTest::route).containsExactly("u:large"));
        assertThat(tasks.stream().flatMap(List::stream).map(RoutingPlanTest::route))
                .hasSize(3002)
                .doesNotHaveDuplicates();
    }

    @Test
    void aHotPartitionSpreadsOverAllCoresAndItsSharesLeaveNoGap() {
        file("hot", "small", 20 * MB, 0);
        file("hot", "small-and-changed", 60 * MB, MB);
        newKeys("hot", 5, 40_000 * MB);

        List<List<Piece>> tasks = plan(5, 16);

        assertThat(tasks).hasSizeGreaterThanOrEqualTo(16);
        List<Piece> bySlot = tasks.stream()
                .flatMap(List::stream)
                .sorted(Comparator.comparingLong(
                        piece -> piece.newKeys().orElseThrow().from()))
                .toList();
        assertThat(bySlot).extracting(RoutingPlanTest::route).startsWith("s:small-and-changed", "s:small");
        assertThat(bySlot.get(0).newKeys().orElseThrow().bytes()).isBetween(119 * MB, 120 * MB);
        long next = 0;
        for (Piece piece : bySlot) {
            assertThat(piece.newKeys().orElseThrow().from()).isEqualTo(next);
            next = piece.newKeys().orElseThrow().to();
        }
        assertThat(next).isEqualTo(Lanes.of(5).endSlot());
    }

    @ParameterizedTest
    @CsvSource({"1", "127", "129", "1000"})
    void aLaneIsReadFromExactlyItsMappers(int mappers) {
        Lanes lanes = Lanes.of(mappers);
        for (int lane = 0; lane < lanes.count(); lane++) {
            Piece.Share share = new Piece.Share(Lanes.slot(lane, 0), Lanes.slot(lane + 1, 0), 0, false, "");
            int expected = lane;
            assertThat(IntStream.range(lanes.firstMapper(share), lanes.endMapper(share))
                            .toArray())
                    .isEqualTo(IntStream.range(0, mappers)
                            .filter(mapper -> lanes.laneOf(mapper) == expected)
                            .toArray());
        }
    }

    /** {@code u:} for changes of stored rows, {@code s:} where new keys fill a small file, {@code i:} for new files. */
    private static String route(Piece piece) {
        return piece instanceof Piece.Stored group
                ? (piece.newKeys().isPresent() ? "s:" : "u:") + group.slice().getFileId()
                : "i:" + piece.partition();
    }
}
