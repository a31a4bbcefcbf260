package org.apache.hudi.dataframe.commit;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hudi.client.WriteStatus;
import org.apache.hudi.common.data.HoodieData;
import org.apache.hudi.common.model.FileSlice;
import org.apache.hudi.common.model.HoodieEmptyRecord;
import org.apache.hudi.common.model.HoodieKey;
import org.apache.hudi.common.model.HoodieRecord;
import org.apache.hudi.common.model.HoodieRecordLocation;
import org.apache.hudi.common.model.HoodieWriteStat;
import org.apache.hudi.common.util.CommitUtils;
import org.apache.hudi.common.util.StringUtils;
import org.apache.hudi.config.HoodieInternalConfig;
import org.apache.hudi.data.HoodieJavaRDD;
import org.apache.hudi.dataframe.accounting.Phases;
import org.apache.hudi.dataframe.files.FileContext;
import org.apache.hudi.dataframe.files.Piece;
import org.apache.hudi.dataframe.routing.RoutingPlan;
import org.apache.hudi.dataframe.stages.WriteContext;
import org.apache.hudi.dataframe.table.TableSnapshot;
import org.apache.hudi.exception.HoodieException;
import org.apache.hudi.exception.HoodieKeyException;
import org.apache.hudi.table.action.HoodieWriteMetadata;
import org.apache.hudi.table.action.commit.BaseSparkCommitActionExecutor;

/** Runs the plan where Hudi would run its RDD writer, with Hudi's inflight transition, index update and validators. */
final class DataFrameCommitExecutor<T> extends BaseSparkCommitActionExecutor<T> {
    private static final long serialVersionUID = 1L;

    private final transient RoutedBatch batch;
    private final transient TableSnapshot snapshot;
    private final transient Map<String, String> commitMetadata = new HashMap<>();

    DataFrameCommitExecutor(RoutedBatch batch, TableSnapshot snapshot, String instant) {
        super(
                snapshot.table().getContext(),
                batch.write().config(),
                snapshot.table(),
                instant,
                batch.write().settings().operation());
        this.batch = batch;
        this.snapshot = snapshot;
    }

    @Override
    public HoodieWriteMetadata<HoodieData<WriteStatus>> execute() {
        WriteContext write = batch.write();
        try {
            NewPartitions.requireReadable(
                    write.settings(), snapshot, batch.output().workload().partitionPaths());
        } catch (HoodieKeyException refusal) {
            throw Failures.beforeWriting(operationType, instantTime, refusal);
        }
        RoutingPlan plan =
                write.phases().run(Phases.Phase.ROUTE, () -> RoutingPlan.of(write, snapshot, batch.output()));
        checkPendingClustering(plan);
        saveWorkloadProfileMetadataToInflight(plan.profile(), instantTime);

        batch.shuffle().deal(plan.tasks());
        boolean rewritesFiles = plan.pieces().anyMatch(piece -> piece.slice() != null && !piece.toLog());
        WriteFiles files = new WriteFiles(write, batch.shuffle());
        HoodieWriteMetadata<HoodieData<WriteStatus>> result = new HoodieWriteMetadata<>();
        List<HoodieWriteStat> written = write.phases().run(Phases.Phase.WRITE, () -> {
            FileContext job = new FileContext(
                    write, snapshot, instantTime, batch.scanned(), rewritesFiles, plan.fileBytesPerByte());
            return updateIndex(HoodieJavaRDD.of(files.statuses(job)), result)
                    .map(WriteStatus::getStat)
                    .collectAsList();
        });
        write.ledger().requireBalanced(config.getTableName());
        if (config.isMergeDataValidationCheckEnabled()) {
            MergeValidation.requireNoRowLost(
                    context,
                    plan.pieces().filter(piece -> !piece.toLog()).flatMap(piece -> Stream.ofNullable(piece.slice())),
                    written);
        }

        WriteSummary summary = new WriteSummary(write, written);
        files.publish(summary);
        commitMetadata.putAll(plan.commitMetadata());
        commitMetadata.put(WriteSummary.KEY, summary.toJson());
        result.setPartitionToReplaceFileIds(replacedFileGroups());
        runPrecommitValidators(result);
        return result;
    }

    Map<String, String> commitMetadata() {
        return commitMetadata;
    }

    @Override
    protected String getCommitActionType() {
        return CommitUtils.getCommitActionType(
                operationType, table.getMetaClient().getTableType());
    }

    /** Hudi's update strategy looks at records, so it is shown one for each such file group that would change. */
    private void checkPendingClustering(RoutingPlan plan) {
        List<HoodieRecord<T>> standIns = new ArrayList<>();
        plan.pieces().map(Piece::slice).forEach(slice -> {
            if (slice != null && snapshot.awaitsClustering(slice.getFileGroupId())) {
                HoodieRecord<T> standIn = new HoodieEmptyRecord<>(
                        new HoodieKey(slice.getFileId(), slice.getPartitionPath()), HoodieRecord.HoodieRecordType.AVRO);
                standIn.setCurrentLocation(new HoodieRecordLocation(slice.getBaseInstantTime(), slice.getFileId()));
                standIns.add(standIn);
            }
        });
        if (!standIns.isEmpty()) {
            try {
                clusteringHandleUpdate(context.parallelize(standIns, 1));
            } catch (HoodieException refusal) {
                throw Failures.beforeWriting(operationType, instantTime, refusal);
            }
        }
    }

    private Map<String, List<String>> replacedFileGroups() {
        String named = config.getStringOrDefault(HoodieInternalConfig.STATIC_OVERWRITE_PARTITION_PATHS);
        List<String> partitions =
                switch (operationType) {
                    case INSERT_OVERWRITE_TABLE -> snapshot.partitions();
                    case INSERT_OVERWRITE ->
                        StringUtils.nonEmpty(named)
                                ? List.of(named.split(",", -1))
                                : batch.output().workload().partitionPaths();
                    default -> List.of();
                };
        snapshot.load(partitions);
        Map<String, List<String>> replaced = new HashMap<>();
        partitions.forEach(partition -> replaced.put(
                partition,
                snapshot.latest(partition).stream().map(FileSlice::getFileId).collect(Collectors.toList())));
        return replaced;
    }
}
