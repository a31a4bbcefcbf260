package org.apache.hudi.dataframe.commit;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hudi.client.WriteStatus;
import org.apache.hudi.common.data.HoodieData;
import org.apache.hudi.common.model.FileSlice;
import org.apache.hudi.common.model.HoodieCommitMetadata;
import org.apache.hudi.common.model.HoodieEmptyRecord;
import org.apache.hudi.common.model.HoodieFileGroupId;
import org.apache.hudi.common.model.HoodieKey;
import org.apache.hudi.common.model.HoodieRecord;
import org.apache.hudi.common.model.HoodieRecordLocation;
import org.apache.hudi.common.model.HoodieWriteStat;
import org.apache.hudi.common.model.WriteOperationType;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.common.table.timeline.HoodieTimeline;
import org.apache.hudi.common.util.CommitUtils;
import org.apache.hudi.data.HoodieJavaRDD;
import org.apache.hudi.dataframe.accounting.PhaseClock;
import org.apache.hudi.dataframe.accounting.Phases;
import org.apache.hudi.dataframe.files.Piece;
import org.apache.hudi.dataframe.plan.TableRead;
import org.apache.hudi.dataframe.routing.HoodieRoutingShuffle;
import org.apache.hudi.dataframe.routing.LaterCommits;
import org.apache.hudi.dataframe.routing.RoutingPlan;
import org.apache.hudi.dataframe.stages.WriteContext;
import org.apache.hudi.dataframe.table.NewPartitions;
import org.apache.hudi.dataframe.table.TableSnapshot;
import org.apache.hudi.exception.HoodieException;
import org.apache.hudi.exception.HoodieUpsertException;
import org.apache.hudi.exception.HoodieWriteConflictException;
import org.apache.hudi.table.action.HoodieWriteMetadata;
import org.apache.hudi.table.action.commit.BaseSparkCommitActionExecutor;

/** Runs the plan where Hudi would run its RDD writer, with Hudi's inflight transition, index update and validators. */
final class DataFrameCommitExecutor<T> extends BaseSparkCommitActionExecutor<T> {
    private static final long serialVersionUID = 1L;

    private final transient WriteContext write;
    private final transient Function<WriteContext, WriteFiles> pipeline;
    private final transient TableSnapshot snapshot;
    private final transient Optional<HoodieTimeline> read;
    private final transient Optional<MatchedRows> matched;
    private final transient Map<String, String> commitMetadata = new HashMap<>();
    private transient List<HoodieWriteStat> written = List.of();
    private transient boolean fitsDriver;
    private transient Set<String> rewrittenWithLogs = Set.of();
    private transient Set<HoodieFileGroupId> replacedWhileClustering = Set.of();

    DataFrameCommitExecutor(WriteContext write, Function<WriteContext, WriteFiles> pipeline, TableRead read) {
        super(
                write.table().get().table().getContext(),
                write.table().get().table().getConfig(),
                write.table().get().table(),
                write.instant(),
                write.plan().operation());
        this.write = write;
        this.snapshot = write.table().get();
        this.pipeline = pipeline;
        this.read = read.commits();
        this.matched = read.matched()
                .map(partitions ->
                        new MatchedRows(read.commits().orElseGet(table::getCompletedCommitsTimeline), partitions));
    }

    @Override
    public HoodieWriteMetadata<HoodieData<WriteStatus>> execute() {
        PhaseClock clock = write.phases().clock();
        clock.enter(Phases.Phase.PLAN);
        WriteFiles files = readingInput(() -> pipeline.apply(write));
        clock.enter(Phases.Phase.BEGIN);
        RoutingPlan routes = files.shuffle().map(this::route).orElseGet(this::inPlace);
        checkPendingClustering(routes.stored(), routes.overwritten());
        saveWorkloadProfileMetadataToInflight(routes.profile(), instantTime);

        HoodieWriteMetadata<HoodieData<WriteStatus>> result = new HoodieWriteMetadata<>();
        Supplier<List<HoodieWriteStat>> tasks = () -> updateIndex(HoodieJavaRDD.of(files.statuses(routes)), result)
                .map(WriteStatus::getStat)
                .collectAsList();
        written =
                write.phases().run(Phases.Phase.WRITE, files.shuffle().isPresent() ? tasks : () -> readingInput(tasks));
        clock.enter(Phases.Phase.COMMIT);
        write.ledger().requireBalanced(write.plan().table());
        List<String> overwritten = routes.overwritten();
        if (files.shuffle().isEmpty()) {
            overwritten = RoutingPlan.overwritten(
                    write.plan(),
                    snapshot,
                    written.stream()
                            .map(HoodieWriteStat::getPartitionPath)
                            .distinct()
                            .toList());
            checkPendingClustering(Stream.empty(), overwritten);
        }
        if (write.plan().commit().validatesMerges()) {
            MergeValidation.requireNoRowLost(
                    context,
                    routes.stored().filter(Piece.Rewrite.class::isInstance).map(Piece.Stored::slice),
                    written);
        }

        files.publish(new WriteSummary(write, written));
        commitMetadata.putAll(routes.commitMetadata());

        rewrittenWithLogs = LaterCompactions.atRisk(routes.stored().map(Piece.Stored::slice), written);
        result.setPartitionToReplaceFileIds(replacedFileGroups(overwritten));
        fitsDriver = MetadataRecords.fit(snapshot, write.plan(), written);
        runPrecommitValidators(result);
        return result;
    }

    private RoutingPlan inPlace() {
        read.ifPresent(commits -> LaterCommits.requireNoConflict(commits, snapshot, write.plan()));
        return RoutingPlan.none(write.plan());
    }

    private RoutingPlan route(HoodieRoutingShuffle changes) {
        HoodieRoutingShuffle.MapOutput routed = readingInput(() -> {
            HoodieRoutingShuffle.MapOutput output = changes.runMapStage();
            read.ifPresent(
                    commits -> LaterCommits.requireNoConflict(commits, snapshot, write.plan(), output.workload()));
            write.ledger().notePartitions(output.workload().partitionPaths());
            NewPartitions.requireReadable(
                    write.plan(), snapshot, output.workload().partitionPaths());
            return output;
        });
        return write.phases().run(Phases.Phase.ROUTE, () -> RoutingPlan.of(write, routed));
    }

    private <R> R readingInput(Supplier<R> step) {
        try {
            return step.get();
        } catch (HoodieWriteConflictException retriable) {
            throw retriable;
        } catch (Exception e) {
            if (operationType == WriteOperationType.BULK_INSERT) {
                // Hudi's bulk insert lets Spark's failure through.
                throw e;
            }
            throw failedBeforeWriting(e);
        }
    }

    /** With the exception type that the legacy writer's failure has, and a first line that names its cause. */
    private HoodieUpsertException failedBeforeWriting(Exception failure) {
        // The innermost of Hudi's exceptions names the field or option; Spark's only say which task failed.
        Throwable named = failure;
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof HoodieException || !(named instanceof HoodieException)) {
                named = cause;
            }
        }
        String action = WriteOperationType.isDelete(operationType) ? "delete" : "upsert";
        return new HoodieUpsertException(
                "Failed to " + action + " for commit time " + instantTime + ": " + named.getMessage(), failure);
    }

    /** Whether the driver can work out by itself what the metadata table needs to learn of this write. */
    boolean fitsDriver() {
        return fitsDriver;
    }

    List<HoodieWriteStat> files() {
        return written;
    }

    /** The last checks, under the table's lock, and our entries in the commit. */
    void seal(HoodieTableMetaClient locked, HoodieCommitMetadata commit) {
        // Spark may have run tasks again since the files were written.
        write.ledger().requireBalanced(write.plan().table());
        LaterCompactions.requireNone(locked, instantTime, rewrittenWithLogs);
        matched.ifPresent(
                rows -> rows.requireUnchanged(locked, written, write.ledger().partitions()));
        commitMetadata.forEach(commit::addMetadata);
        summarize(commit);
    }

    /** With the times of the phases up to now. */
    void summarize(HoodieCommitMetadata commit) {
        commit.addMetadata(WriteSummary.KEY, new WriteSummary(write, written).toJson());
    }

    @Override
    protected String getCommitActionType() {
        return CommitUtils.getCommitActionType(
                operationType, table.getMetaClient().getTableType());
    }

    /** Hudi's update strategy looks at records, so it is shown one for each such file group that would change. */
    private void checkPendingClustering(Stream<Piece.Stored> changed, List<String> overwritten) {
        List<HoodieRecord<T>> standIns = changed.map(Piece.Stored::slice)
                .filter(slice -> snapshot.awaitsClustering(slice.getFileGroupId()))
                .map(this::standIn)
                .toList();
        replacedWhileClustering = replacedFileGroups(overwritten).entrySet().stream()
                .flatMap(partition ->
                        partition.getValue().stream().map(file -> new HoodieFileGroupId(partition.getKey(), file)))
                .filter(snapshot::awaitsClustering)
                .collect(Collectors.toSet());
        if (!standIns.isEmpty() || !replacedWhileClustering.isEmpty()) {
            try {
                clusteringHandleUpdate(context.parallelize(standIns, 1));
            } catch (HoodieException refusal) {
                throw failedBeforeWriting(refusal);
            }
        }
    }

    /** Hudi asks for these from 1.2.1 on, to refuse an overwrite of them. */
    @SuppressWarnings("MissingOverride") // Older releases lack the method.
    public Set<HoodieFileGroupId> getFileGroupsBeingReplaced(HoodieData<HoodieRecord<T>> standIns) {
        return replacedWhileClustering;
    }

    private HoodieRecord<T> standIn(FileSlice slice) {
        HoodieRecord<T> standIn = new HoodieEmptyRecord<>(
                new HoodieKey(slice.getFileId(), slice.getPartitionPath()), HoodieRecord.HoodieRecordType.AVRO);
        standIn.setCurrentLocation(new HoodieRecordLocation(slice.getBaseInstantTime(), slice.getFileId()));
        return standIn;
    }

    private Map<String, List<String>> replacedFileGroups(List<String> partitions) {

        snapshot.load(partitions);
        Map<String, List<String>> replaced = new HashMap<>();
        partitions.forEach(partition -> replaced.put(
                partition,
                snapshot.latest(partition).stream().map(FileSlice::getFileId).collect(Collectors.toList())));
        return replaced;
    }
}
