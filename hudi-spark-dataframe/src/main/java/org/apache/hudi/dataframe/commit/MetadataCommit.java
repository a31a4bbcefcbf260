package org.apache.hudi.dataframe.commit;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.hudi.client.SparkRDDMetadataWriteClient;
import org.apache.hudi.client.WriteStatus;
import org.apache.hudi.common.engine.LocalTaskContextSupplier;
import org.apache.hudi.common.model.FileSlice;
import org.apache.hudi.common.model.HoodieCommitMetadata;
import org.apache.hudi.common.model.HoodieFailedWritesCleaningPolicy;
import org.apache.hudi.common.model.HoodieFileGroupId;
import org.apache.hudi.common.model.HoodieRecord;
import org.apache.hudi.common.model.HoodieRecordLocation;
import org.apache.hudi.common.model.HoodieWriteStat;
import org.apache.hudi.common.model.WriteOperationType;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.common.table.timeline.HoodieInstant;
import org.apache.hudi.common.table.timeline.HoodieTimeline;
import org.apache.hudi.common.table.view.HoodieTableFileSystemView;
import org.apache.hudi.common.util.Option;
import org.apache.hudi.config.HoodieWriteConfig;
import org.apache.hudi.io.HoodieAppendHandle;
import org.apache.hudi.metadata.HoodieMetadataWriteUtils;
import org.apache.hudi.metadata.HoodieTableMetadataUtil;
import org.apache.hudi.table.HoodieSparkTable;
import org.apache.hudi.table.HoodieTable;

/** Commits a few records to the metadata table from the driver, through Hudi's client and its handle for logs. */
@SuppressWarnings({"rawtypes", "unchecked"}) // Hudi's handles mix raw and generic types.
final class MetadataCommit {
    private static final String ACTION = HoodieTimeline.DELTA_COMMIT_ACTION;

    private MetadataCommit() {}

    /**
     * Must be called under the lock of the data table, whose commit has the same instant.
     *
     * @return false, with nothing done, if an index has been begun or dropped, or an earlier attempt has left this instant
     */
    static boolean run(
            DriverEngine engine,
            HoodieWriteConfig ofData,
            String instant,
            HoodieCommitMetadata commit,
            List<HoodieRecord> indexEntries) {
        HoodieTable data = HoodieSparkTable.create(ofData, engine.local());
        if (!MetadataRecords.cover(data)) {
            return false;
        }
        List<HoodieRecord> records = new MetadataRecords(data, instant, commit).ofFiles();
        records.addAll(indexEntries);
        HoodieWriteConfig config = HoodieMetadataWriteUtils.createMetadataWriteConfig(
                data.getConfig(),
                HoodieFailedWritesCleaningPolicy.EAGER,
                data.getMetaClient().getTableConfig().getTableVersion());
        config.setValue(HoodieWriteConfig.EMBEDDED_TIMELINE_SERVER_ENABLE, "false");
        try (SparkRDDMetadataWriteClient<?> client = new SparkRDDMetadataWriteClient<>(engine, config)) {
            HoodieTable table = client.initTable(WriteOperationType.UPSERT_PREPPED, Option.of(instant));
            HoodieTableMetaClient meta = table.getMetaClient();
            if (meta.getActiveTimeline().containsInstant(instant)) {
                return false;
            }
            client.startCommitForMetadataTable(meta, instant, ACTION);
            client.preWrite(instant, WriteOperationType.UPSERT_PREPPED, meta);
            HoodieCommitMetadata intent = new HoodieCommitMetadata();
            intent.setOperationType(WriteOperationType.UPSERT_PREPPED);
            meta.reloadActiveTimeline()
                    .transitionRequestedToInflight(
                            meta.createNewInstant(HoodieInstant.State.REQUESTED, ACTION, instant), Option.of(intent));
            List<HoodieWriteStat> logs = byFileGroup(meta, records).entrySet().parallelStream()
                    .flatMap(group -> append(table, instant, group.getKey(), group.getValue()))
                    .toList();
            engine.withoutSmallJobs(() -> client.commitStats(instant, logs, Option.empty(), ACTION));
            return true;
        }
    }

    private static Map<HoodieFileGroupId, List<HoodieRecord>> byFileGroup(
            HoodieTableMetaClient table, List<HoodieRecord> records) {
        Map<String, List<FileSlice>> shards = new HashMap<>();
        Map<HoodieFileGroupId, List<HoodieRecord>> groups = new HashMap<>();
        try (HoodieTableFileSystemView view = HoodieTableMetadataUtil.getFileSystemViewForMetadataTable(table)) {
            for (HoodieRecord record : records) {
                List<FileSlice> slices = shards.computeIfAbsent(
                        record.getPartitionPath(),
                        index -> HoodieTableMetadataUtil.getPartitionLatestFileSlices(table, Option.of(view), index));
                FileSlice slice = slices.get(
                        HoodieTableMetadataUtil.mapRecordKeyToFileGroupIndex(record.getRecordKey(), slices.size()));
                record.unseal();
                record.setCurrentLocation(new HoodieRecordLocation(slice.getBaseInstantTime(), slice.getFileId()));
                groups.computeIfAbsent(slice.getFileGroupId(), group -> new ArrayList<>())
                        .add(record);
            }
        }
        return groups;
    }

    private static Stream<HoodieWriteStat> append(
            HoodieTable table, String instant, HoodieFileGroupId group, List<HoodieRecord> records) {
        HoodieAppendHandle<?, ?, ?, ?> log = new HoodieAppendHandle(
                table.getConfig(),
                instant,
                table,
                group.getPartitionPath(),
                group.getFileId(),
                records.iterator(),
                new LocalTaskContextSupplier());
        log.doAppend();
        return log.close().stream().map(WriteStatus::getStat);
    }
}
