package org.apache.hudi.dataframe.routing;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hudi.common.model.FileSlice;
import org.apache.hudi.common.model.HoodieRecordLocation;
import org.apache.hudi.common.model.WriteOperationType;
import org.apache.hudi.common.util.collection.Pair;
import org.apache.hudi.dataframe.files.Piece;
import org.apache.hudi.dataframe.planning.WriteSettings;
import org.apache.hudi.dataframe.stages.WriteContext;
import org.apache.hudi.dataframe.table.FileGroups;
import org.apache.hudi.dataframe.table.TableSnapshot;
import org.apache.hudi.table.WorkloadProfile;
import org.apache.hudi.table.WorkloadStat;
import org.apache.spark.unsafe.types.UTF8String;

/**
 * Which task writes which file group, decided on the driver between the two sides of the routing shuffle.
 *
 * @param profile the same plan as Hudi records it in the inflight instant
 * @param commitMetadata what the profiler wants the commit to record
 * @param fileBytesPerByte a sample's size in a file against its size in memory, measured when first asked for
 */
public record RoutingPlan(
        List<List<Piece>> tasks,
        WorkloadProfile profile,
        Map<String, String> commitMetadata,
        Supplier<OptionalDouble> fileBytesPerByte) {

    public static RoutingPlan of(WriteContext write, TableSnapshot snapshot, HoodieRoutingShuffle.MapOutput output) {
        WriteSettings settings = write.settings();
        Workload workload = output.workload();
        FileGroups groups = settings.overwrites() ? FileGroups.NONE : snapshot;
        groups.load(workload.partitionPaths());

        CommitHistory history = new CommitHistory(
                snapshot.table().getMetaClient(), write.config().getRecordSizeEstimatorMaxCommits());
        SizingProfiler profiler =
                switch (settings.request().dataFrameOptions().profiler()) {
                    case METADATA -> new MetadataSizingProfiler(history);
                    case SHUFFLE_STATS -> new ShuffleStatsProfiler(output, history);
                };
        SizeEstimate sizes = new SizeEstimate(profiler, write, workload.sample());
        List<List<Piece>> tasks = plan(
                output,
                groups,
                sizes,
                write.config().getParquetMaxFileSize(),
                settings.mergeOnRead(),
                settings.bucketed(),
                write.spark().defaultParallelism());
        if (settings.conversion().isPresent() && !snapshot.isEmpty()) {
            tasks = Stream.concat(tasks.stream(), conversions(write, snapshot, output, tasks).stream())
                    .toList();
        }
        return new RoutingPlan(
                tasks,
                profile(workload, tasks, settings.operation()),
                profiler.commitMetadata(),
                sizes::fileBytesPerByte);
    }

    /** The partitions whose file groups the write replaces. */
    public static List<String> overwritten(WriteSettings settings, TableSnapshot snapshot, Workload workload) {
        return switch (settings.operation()) {
            case INSERT_OVERWRITE_TABLE -> snapshot.partitions();
            case INSERT_OVERWRITE ->
                settings.namedPartitions().isEmpty() ? workload.partitionPaths() : settings.namedPartitions();
            default -> List.of();
        };
    }

    /** Tasks for the file groups that the write neither changes nor replaces. */
    private static List<List<Piece>> conversions(
            WriteContext write,
            TableSnapshot snapshot,
            HoodieRoutingShuffle.MapOutput output,
            List<List<Piece>> tasks) {
        Set<String> changed = tasks.stream()
                .flatMap(List::stream)
                .flatMap(piece -> Stream.ofNullable(piece.slice()))
                .map(FileSlice::getFileId)
                .collect(Collectors.toSet());
        List<String> partitions = new ArrayList<>(snapshot.partitions());
        partitions.removeAll(Set.copyOf(overwritten(write.settings(), snapshot, output.workload())));
        snapshot.load(partitions);
        List<PiecePlanner.Costed> pieces = partitions.stream()
                .flatMap(partition -> snapshot.latest(partition).stream())
                .filter(slice -> !changed.contains(slice.getFileId()))
                .map(PiecePlanner::converted)
                .toList();
        return TaskDealer.deal(pieces, write.spark().defaultParallelism(), output.reducerBytes().length);
    }

    static List<List<Piece>> plan(
            HoodieRoutingShuffle.MapOutput output,
            FileGroups groups,
            PiecePlanner.Sizes sizes,
            long maxFileBytes,
            boolean mergeOnRead,
            boolean bucketed,
            int cores) {
        long newBytes = output.workload().partitions().values().stream()
                .mapToLong(partition -> partition.newKeys.bytes)
                .sum();
        PiecePlanner.Layout layout =
                new PiecePlanner.Layout(maxFileBytes, mergeOnRead, bucketed, TaskDealer.taskCost(newBytes, cores));
        List<PiecePlanner.Costed> pieces =
                PiecePlanner.plan(output.workload(), layout, groups, Lanes.of(output.mappers()), sizes);
        return TaskDealer.deal(pieces, cores, output.reducerBytes().length);
    }

    /** Rollback by listing and some conflict strategies read the stored file groups that a write touches from here. */
    private static WorkloadProfile profile(Workload workload, List<List<Piece>> tasks, WriteOperationType operation) {
        Map<String, WorkloadStat> partitions = new HashMap<>();
        workload.partitions()
                .forEach((path, load) -> partitions
                        .computeIfAbsent(path.toString(), partition -> new WorkloadStat())
                        .addInserts(load.newKeys.rows));
        tasks.stream().flatMap(List::stream).forEach(piece -> {
            FileSlice slice = piece.slice();
            if (slice != null) {
                Workload.Partition load = workload.partitions().get(UTF8String.fromString(piece.partition()));
                Workload.Load changes = load == null ? null : load.files.get(UTF8String.fromString(piece.fileId()));
                partitions
                        .computeIfAbsent(piece.partition(), partition -> new WorkloadStat())
                        .addUpdates(
                                new HoodieRecordLocation(slice.getBaseInstantTime(), slice.getFileId()),
                                changes == null ? 0 : changes.rows);
            }
        });
        WorkloadProfile profile = new WorkloadProfile(Pair.of(partitions, new WorkloadStat()), operation, true);
        partitions.forEach(profile::updateOutputPartitionPathStatMap);
        return profile;
    }

    public Stream<Piece> pieces() {
        return tasks.stream().flatMap(List::stream);
    }
}
