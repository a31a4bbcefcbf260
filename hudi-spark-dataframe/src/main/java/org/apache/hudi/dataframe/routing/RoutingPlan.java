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
import org.apache.hudi.common.model.HoodieRecordLocation;
import org.apache.hudi.common.model.WriteOperationType;
import org.apache.hudi.common.util.collection.Pair;
import org.apache.hudi.dataframe.files.Piece;
import org.apache.hudi.dataframe.plan.WritePlan;
import org.apache.hudi.dataframe.stages.WriteContext;
import org.apache.hudi.dataframe.table.FileGroups;
import org.apache.hudi.dataframe.table.TableSnapshot;
import org.apache.hudi.table.WorkloadProfile;
import org.apache.hudi.table.WorkloadStat;

/**
 * Which task writes which file group, decided on the driver between the two sides of the routing shuffle.
 *
 * @param profile the same plan as Hudi records it in the inflight instant
 * @param commitMetadata what the profiler wants the commit to record
 * @param fileBytesPerByte a sample's size in a file against its size in memory, measured when first asked for
 * @param overwritten the partitions whose file groups the write replaces
 */
public record RoutingPlan(
        List<List<Piece>> tasks,
        WorkloadProfile profile,
        Map<String, String> commitMetadata,
        Supplier<OptionalDouble> fileBytesPerByte,
        List<String> overwritten) {

    public static RoutingPlan of(WriteContext write, HoodieRoutingShuffle.MapOutput output) {
        WritePlan plan = write.plan();
        TableSnapshot snapshot = write.table().get();
        Workload workload = output.workload();
        FileGroups groups =
                plan.overwrites() ? FileGroups.NONE : snapshot.groupsOf(workload.partitionPaths(), plan.layout());
        CommitHistory history = new CommitHistory(
                snapshot.table().getMetaClient(), plan.layout().historyCommits());
        SizingProfiler profiler =
                switch (plan.layout().profiler()) {
                    case METADATA -> new MetadataSizingProfiler(history);
                    case SHUFFLE_STATS -> new ShuffleStatsProfiler(output, history);
                };
        SizeEstimate sizes = new SizeEstimate(profiler, write, workload.sample());
        int cores = write.spark().defaultParallelism();
        List<PiecePlanner.Costed> pieces =
                PiecePlanner.plan(workload, plan.layout(), groups, Lanes.of(output.mappers()), sizes, cores);
        if (plan.files().conversion() != null) {
            pieces.addAll(conversions(plan, snapshot, workload, pieces));
        }
        List<List<Piece>> tasks = TaskDealer.deal(pieces, cores, output.reducerBytes().length);
        return new RoutingPlan(
                tasks,
                profile(workload, tasks, plan.operation()),
                profiler.commitMetadata(),
                sizes::fileBytesPerByte,
                overwritten(plan, snapshot, workload.partitionPaths()));
    }

    /** For a write without the routing shuffle, of whose files nothing is known ahead. */
    public static RoutingPlan none(WritePlan plan) {
        return new RoutingPlan(
                List.of(),
                profile(new Workload(0, 0), List.of(), plan.operation()),
                Map.of(),
                OptionalDouble::empty,
                List.of());
    }

    /** The partitions whose file groups a write replaces, given those that it writes to. */
    public static List<String> overwritten(WritePlan plan, TableSnapshot snapshot, List<String> written) {
        List<String> named = plan.layout().namedPartitions();
        return switch (plan.operation()) {
            case INSERT_OVERWRITE_TABLE -> snapshot.partitions();
            case INSERT_OVERWRITE -> named.isEmpty() ? written : named;
            default -> List.of();
        };
    }

    /** Pieces for the file groups that the write neither changes nor replaces. */
    private static List<PiecePlanner.Costed> conversions(
            WritePlan plan, TableSnapshot snapshot, Workload workload, List<PiecePlanner.Costed> pieces) {
        Set<String> changed = stored(pieces.stream().map(PiecePlanner.Costed::piece))
                .map(piece -> piece.slice().getFileId())
                .collect(Collectors.toSet());
        List<String> partitions = new ArrayList<>(snapshot.partitions());
        partitions.removeAll(Set.copyOf(overwritten(plan, snapshot, workload.partitionPaths())));
        return snapshot.latest(partitions).stream()
                .filter(slice -> !changed.contains(slice.getFileId()))
                .map(PiecePlanner::converted)
                .toList();
    }

    /** Rollback by listing and some conflict strategies read the stored file groups that a write touches from here. */
    private static WorkloadProfile profile(Workload workload, List<List<Piece>> tasks, WriteOperationType operation) {
        Map<String, WorkloadStat> partitions = new HashMap<>();
        workload.partitions()
                .forEach((path, load) -> partitions
                        .computeIfAbsent(path.toString(), partition -> new WorkloadStat())
                        .addInserts(load.newKeys.rows));
        stored(tasks.stream().flatMap(List::stream)).forEach(piece -> {
            long rows = piece.takesChangesOf()
                    .map(file -> workload.changes(piece.partition(), file))
                    .orElse(0L);
            partitions
                    .computeIfAbsent(piece.partition(), partition -> new WorkloadStat())
                    .addUpdates(
                            new HoodieRecordLocation(
                                    piece.slice().getBaseInstantTime(),
                                    piece.slice().getFileId()),
                            rows);
        });
        WorkloadProfile profile = new WorkloadProfile(Pair.of(partitions, new WorkloadStat()), operation, true);
        partitions.forEach(profile::updateOutputPartitionPathStatMap);
        return profile;
    }

    /** The pieces of file groups that the table holds. */
    public Stream<Piece.Stored> stored() {
        return stored(tasks.stream().flatMap(List::stream));
    }

    private static Stream<Piece.Stored> stored(Stream<Piece> pieces) {
        return pieces.filter(Piece.Stored.class::isInstance).map(Piece.Stored.class::cast);
    }
}
