package org.apache.hudi.dataframe.files.pages;

import java.io.IOException;
import java.io.OutputStream;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.avro.Schema;
import org.apache.hudi.client.WriteStatus;
import org.apache.hudi.common.fs.FSUtils;
import org.apache.hudi.common.model.HoodieBaseFile;
import org.apache.hudi.common.model.HoodiePartitionMetadata;
import org.apache.hudi.common.model.HoodieRecord;
import org.apache.hudi.common.model.HoodieRecordDelegate;
import org.apache.hudi.common.model.HoodieWriteStat;
import org.apache.hudi.common.model.IOType;
import org.apache.hudi.common.table.cdc.HoodieCDCUtils;
import org.apache.hudi.common.table.log.HoodieLogFormat;
import org.apache.hudi.common.util.Option;
import org.apache.hudi.dataframe.parquet.MergingWriter;
import org.apache.hudi.dataframe.plan.PageFormat;
import org.apache.hudi.dataframe.shim.Schemas;
import org.apache.hudi.exception.HoodieIOException;
import org.apache.hudi.io.HoodieWriteHandle;
import org.apache.hudi.storage.StoragePath;
import org.apache.hudi.table.HoodieTable;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** What Hudi needs to know of a new base file: its name and marker beforehand, and its write status afterwards. */
final class BaseFileHandle<T, I, K, O> extends HoodieWriteHandle<T, I, K, O> {
    private final IOType ioType;
    private final StoragePath path;
    private final HoodieWriteStat stat = new HoodieWriteStat();
    private final long storedRows;
    private final boolean tracksLocations;
    private List<SecondaryKeys> secondaryKeys = List.of();
    private @Nullable EventTimes eventTimes;

    /** False when nobody asks about single rows, so that no string is made of their keys. */
    private boolean reportsRows;

    private boolean reportsUpdates;

    private long inserts;
    private long updates;
    private long deletes;

    static BaseFileHandle<?, ?, ?, ?> of(
            Destination to, String partition, String fileId, @Nullable HoodieBaseFile base, long storedRows) {
        return new BaseFileHandle<>(to, to.table(), partition, fileId, base, storedRows);
    }

    private BaseFileHandle(
            Destination to,
            HoodieTable<T, I, K, O> table,
            String partition,
            String fileId,
            @Nullable HoodieBaseFile base,
            long storedRows) {
        super(
                table.getConfig(),
                to.instant(),
                partition,
                fileId,
                table,
                table.getTaskContextSupplier(),
                /* preserveMetadata= */ to.purpose() != Destination.Purpose.WRITE);
        this.ioType = base == null ? IOType.CREATE : IOType.MERGE;
        // The first also asks storage whether the partition exists.
        this.path = base == null
                ? makeNewPath(partition)
                : new StoragePath(
                        FSUtils.constructAbsolutePath(config.getBasePath(), partition),
                        FSUtils.makeBaseFileName(instantTime, writeToken, fileId, table.getBaseFileExtension()));
        this.storedRows = storedRows;
        this.tracksLocations =
                writeStatus.isTrackingSuccessfulWrites() && to.purpose() != Destination.Purpose.COMPACTION;
        writeStatus.manuallyTrackSuccess();
        writeStatus.setFileId(fileId);
        writeStatus.setPartitionPath(partition);
        writeStatus.setStat(stat);
        stat.setFileId(fileId);
        stat.setPartitionPath(partition);
        stat.setPath(new StoragePath(config.getBasePath()), path);
        stat.setPrevCommit(base == null ? HoodieWriteStat.NULL_COMMIT : base.getCommitTime());
        if (base != null) {
            stat.setPrevBaseFile(base.getFileName());
        }
    }

    HoodieWriteStat stat() {
        return stat;
    }

    String fileName() {
        return path.getName();
    }

    MetaRow metaRow(PageFormat.MetaColumns columns) {
        return new MetaRow(columns, instantTime, getPartitionId(), partitionPath, fileName(), SequenceNumbers.ofTask());
    }

    /** Creates the file, after the marker by which a rollback finds it. */
    OutputStream createFile() throws IOException {
        StoragePath partition = FSUtils.constructAbsolutePath(config.getBasePath(), partitionPath);
        new HoodiePartitionMetadata(
                        storage,
                        instantTime,
                        new StoragePath(config.getBasePath()),
                        partition,
                        hoodieTable.getPartitionMetafileFormat())
                .trySave();
        createMarkerFile(partitionPath, fileName());
        return storage.create(path, false);
    }

    /** Names the writer from which indexed values and event times are read, just after it has taken each row. */
    void watch(MergingWriter writer, Schema columns) {
        secondaryKeys = secondaryIndexDefns.stream()
                .map(index -> new SecondaryKeys(index, writer, writeStatus.getIndexStats()))
                .toList();
        if (isTrackingEventTimeWatermark && !preserveMetadata) {
            eventTimes = writer.probe(eventTimeFieldName)
                    .map(column -> new EventTimes(
                            column,
                            Schemas.nested(columns, eventTimeFieldName).orElseThrow(),
                            keepConsistentLogicalTimestamp,
                            stat))
                    .orElse(null);
        }
        reportsUpdates = !secondaryKeys.isEmpty() || eventTimes != null || writeStatus.getClass() != WriteStatus.class;
        reportsRows = tracksLocations || reportsUpdates;
    }

    /** The meta columns that are the same in every row that this commit writes to the file, and that nobody asks the writer for. */
    Map<String, String> constants() {
        if (preserveMetadata) {
            return Map.of(HoodieRecord.FILENAME_METADATA_FIELD, fileName());
        }
        return reportsUpdates
                ? Map.of()
                : Map.of(
                        HoodieRecord.COMMIT_TIME_METADATA_FIELD,
                        instantTime,
                        HoodieRecord.PARTITION_PATH_METADATA_FIELD,
                        partitionPath,
                        HoodieRecord.FILENAME_METADATA_FIELD,
                        fileName());
    }

    HoodieLogFormat.Writer changeLog() {
        return createLogWriter(instantTime, HoodieCDCUtils.CDC_LOGFILE_SUFFIX, Option.empty());
    }

    void addChangeLogs(Set<StoragePath> logs) throws IOException {
        Map<String, Long> sizes = new HashMap<>();
        for (StoragePath log : logs) {
            sizes.put(
                    partitionPath.isEmpty() ? log.getName() : partitionPath + "/" + log.getName(),
                    storage.getPathInfo(log).getLength());
        }
        stat.setCdcStats(sizes);
    }

    long rows() {
        return storedRows + inserts - deletes;
    }

    long deletes() {
        return deletes;
    }

    void appended(UTF8String key) {
        inserts++;
        if (reportsRows) {
            String text = key.toString();
            written(HoodieRecordDelegate.create(text, partitionPath, null, newRecordLocation));
            secondaryKeys.forEach(index -> index.appended(text));
        }
    }

    void updated(long position, UTF8String key) throws IOException {
        updates++;
        if (reportsUpdates) {
            String text = key.toString();
            written(HoodieRecordDelegate.create(text, partitionPath, newRecordLocation, newRecordLocation));
            for (SecondaryKeys index : secondaryKeys) {
                index.updated(position, text);
            }
            keepEventTimesUpTo(position);
        }
    }

    /** The key of a row that is gone stays in the record index until {@link #unindexed} is called. */
    void deleted(long position, UTF8String key) throws IOException {
        deletes++;
        if (reportsRows) {
            String text = key.toString();
            for (SecondaryKeys index : secondaryKeys) {
                index.deleted(position, text);
            }
            keepEventTimesUpTo(position);
        }
    }

    void unindexed(UTF8String key) {
        if (tracksLocations) {
            writeStatus.addRecordDelegate(
                    HoodieRecordDelegate.create(key.toString(), partitionPath, newRecordLocation, null));
        }
    }

    /** Reads what is left to read of the base file. */
    void endStoredRows() throws IOException {
        keepEventTimesUpTo(storedRows);
    }

    private void written(HoodieRecordDelegate record) {
        Option<Map<String, String>> metadata = eventTimes == null ? Option.empty() : eventTimes.latest();
        writeStatus.markSuccess(record, metadata);
        // The record index has no use for a row that stays in its file.
        if (tracksLocations && record.getCurrentLocation().isEmpty()) {
            writeStatus.addRecordDelegate(record);
        }
    }

    private void keepEventTimesUpTo(long position) throws IOException {
        if (eventTimes != null) {
            eventTimes.keepUpTo(position);
        }
    }

    @Override
    public IOType getIOType() {
        return ioType;
    }

    /** Completes the status, once the file is closed. */
    @Override
    public List<WriteStatus> close() {
        markClosed();
        try {
            long size = storage.getPathInfo(path).getLength();
            stat.setFileSizeInBytes(size);
            stat.setTotalWriteBytes(size);
        } catch (IOException e) {
            throw new HoodieIOException("Cannot find the size of " + path, e);
        }
        writeStatus.setTotalRecords(rows());
        stat.setNumWrites(rows());
        stat.setNumInserts(inserts);
        stat.setNumUpdateWrites(updates);
        stat.setNumDeletes(deletes);
        HoodieWriteStat.RuntimeStats times = new HoodieWriteStat.RuntimeStats();
        if (ioType == IOType.CREATE) {
            times.setTotalCreateTime(timer.endTimer());
        } else {
            times.setTotalUpsertTime(timer.endTimer());
        }
        stat.setRuntimeStats(times);
        return getWriteStatuses();
    }
}
