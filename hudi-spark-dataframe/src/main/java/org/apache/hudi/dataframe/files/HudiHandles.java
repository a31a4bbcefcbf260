package org.apache.hudi.dataframe.files;

import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Properties;
import java.util.stream.Stream;
import org.apache.hudi.DefaultSparkRecordMerger;
import org.apache.hudi.OverwriteWithLatestSparkRecordMerger;
import org.apache.hudi.client.SparkTaskContextSupplier;
import org.apache.hudi.client.WriteStatus;
import org.apache.hudi.client.common.HoodieSparkEngineContext;
import org.apache.hudi.common.config.HoodieStorageConfig;
import org.apache.hudi.common.config.TypedProperties;
import org.apache.hudi.common.engine.HoodieEngineContext;
import org.apache.hudi.common.engine.ReaderContextFactory;
import org.apache.hudi.common.model.FileSlice;
import org.apache.hudi.common.model.HoodieFileFormat;
import org.apache.hudi.common.model.HoodieKey;
import org.apache.hudi.common.model.HoodieRecord;
import org.apache.hudi.common.model.HoodieRecordLocation;
import org.apache.hudi.common.model.HoodieRecordMerger;
import org.apache.hudi.common.model.HoodieSparkRecord;
import org.apache.hudi.common.model.WriteOperationType;
import org.apache.hudi.common.util.Option;
import org.apache.hudi.common.util.collection.MappingIterator;
import org.apache.hudi.config.HoodieWriteConfig;
import org.apache.hudi.dataframe.plan.MergeRules;
import org.apache.hudi.dataframe.stages.WriteContext;
import org.apache.hudi.dataframe.table.AvroRecords;
import org.apache.hudi.exception.HoodieUpsertException;
import org.apache.hudi.execution.SparkLazyInsertIterable;
import org.apache.hudi.io.CreateHandleFactory;
import org.apache.hudi.io.HoodieMergeHandle;
import org.apache.hudi.io.HoodieMergeHandleFactory;
import org.apache.hudi.io.HoodieWriteMergeHandle;
import org.apache.hudi.io.IOUtils;
import org.apache.hudi.keygen.factory.HoodieSparkKeyGeneratorFactory;
import org.apache.hudi.table.HoodieSparkTable;
import org.apache.hudi.table.HoodieTable;
import org.apache.hudi.table.action.commit.HoodieDeleteHelper;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.internal.SQLConf;
import org.jspecify.annotations.Nullable;

/** Drives Hudi's own handles: for log files, and for the base files that the page-level handle cannot write. */
@SuppressWarnings({"rawtypes", "unchecked"}) // Hudi's handles mix raw and generic types.
final class HudiHandles implements Serializable {
    private static final long serialVersionUID = 1L;

    /** By how many times the size asked for a file may exceed it, as its handle counts. */
    private static final String SLACK = "2";

    private final WriteOperationType operation;
    private final HoodieWriteConfig userConfig;

    /** A new file's estimated bytes for each byte in memory, or 0 if its handle must end it. */
    private final double fileBytesPerByte;

    /** Null where the handles must be given Avro records. */
    private final @Nullable HoodieTable rowTable;

    /** Costs several broadcasts, so it is only made for a write that is known to need it. */
    private final @Nullable ReaderContextFactory rowReaders;

    HudiHandles(WriteContext write, HoodieTable<?, ?, ?, ?> table, boolean mergesFiles, double fileBytesPerByte) {
        this.fileBytesPerByte = fileBytesPerByte;
        this.operation = write.settings().operation();
        this.userConfig = write.config();
        boolean rowNative = takesRows(write, table);
        HoodieEngineContext engine = table.getContext();
        this.rowTable = rowNative
                ? HoodieSparkTable.create(withRecords(write.rules(), true), engine, table.getMetaClient())
                : null;
        this.rowReaders = rowNative && mergesFiles ? rowReaders(write, table) : null;
    }

    /** Payload classes, ORC and Avro write supports take no rows, and rows lose a nested ordering value on a delete. */
    private static boolean takesRows(WriteContext write, HoodieTable<?, ?, ?, ?> table) {
        HoodieWriteConfig config = write.config();
        boolean ownWriteSupport = Stream.of(
                        HoodieStorageConfig.HOODIE_AVRO_WRITE_SUPPORT_CLASS,
                        HoodieStorageConfig.HOODIE_PARQUET_SPARK_ROW_WRITE_SUPPORT_CLASS)
                .anyMatch(option -> !config.getStringOrDefault(option).equals(option.defaultValue()));
        return !write.rules().usesPayload()
                && table.getBaseFileFormat() == HoodieFileFormat.PARQUET
                && (!ownWriteSupport || config.getRecordMerger().getRecordType() == HoodieRecord.HoodieRecordType.SPARK)
                && write.rules().orderingFields().stream().noneMatch(field -> field.contains("."));
    }

    /** Handles take their record type from the merger. The client's config stays as it is, for table services. */
    private HoodieWriteConfig withRecords(MergeRules rules, boolean rows) {
        TypedProperties props = TypedProperties.copy(userConfig.getProps());
        // Otherwise a row's failure is only logged, and the commit refused without a cause.
        props.setProperty(HoodieWriteConfig.IGNORE_FAILED.key(), "false");
        props.setProperty(
                HoodieWriteConfig.RECORD_MERGE_IMPL_CLASSES.key(),
                rows
                        ? DefaultSparkRecordMerger.class.getName() + ","
                                + OverwriteWithLatestSparkRecordMerger.class.getName()
                        : "");
        if (fileBytesPerByte > 0) {
            // The handle's own limit remains, further out, for an estimate that is far off.
            props.setProperty(HoodieStorageConfig.PARQUET_COMPRESSION_RATIO_FRACTION.key(), SLACK);
        }
        if (rows) {
            props.setProperty(
                    HoodieWriteConfig.RECORD_MERGE_STRATEGY_ID.key(),
                    rules.orderingFields().isEmpty()
                            ? HoodieRecordMerger.COMMIT_TIME_BASED_MERGE_STRATEGY_UUID
                            : HoodieRecordMerger.EVENT_TIME_BASED_MERGE_STRATEGY_UUID);
        }
        HoodieWriteConfig copy =
                HoodieWriteConfig.newBuilder().withProperties(props).build();
        copy.setViewStorageConfig(userConfig.getViewStorageConfig());
        return copy;
    }

    private static ReaderContextFactory rowReaders(WriteContext write, HoodieTable<?, ?, ?, ?> table) {
        SparkSession session = write.settings().request().spark().newSession();
        session.conf().set(SQLConf.PARQUET_REBASE_MODE_IN_READ().key(), "CORRECTED");
        return new HoodieSparkEngineContext(write.spark(), session.sqlContext())
                .getEngineReaderContextFactory(table.getMetaClient());
    }

    /** Hudi's handle would end a Parquet file early, as it counts the open pages before their compression. */
    List<WriteStatus> create(FileContext job, Piece piece, Iterator<Change> changes) {
        Records records = new Records(job, rowTable);
        CreateHandleFactory handles = new CreateHandleFactory();
        if (fileBytesPerByte == 0) {
            return create(records, piece, changes, handles);
        }
        List<WriteStatus> written = new ArrayList<>();
        FileSizer sizer = new FileSizer(job.config, piece.newKeys(), false);
        double ratio = fileBytesPerByte;
        while (changes.hasNext()) {
            List<WriteStatus> files = create(records, piece, sizer.nextFile(changes, ratio), handles);
            if (!files.isEmpty()) {
                ratio = sizer.fileBytesPerByte(files.stream()
                        .mapToLong(file -> file.getStat().getFileSizeInBytes())
                        .sum());
            }
            written.addAll(files);
        }
        return written;
    }

    private static List<WriteStatus> create(
            Records records, Piece piece, Iterator<Change> changes, CreateHandleFactory handles) {
        List<WriteStatus> written = new ArrayList<>();
        Iterator<List<WriteStatus>> files = new SparkLazyInsertIterable(
                records.of(changes, piece.partition(), null),
                true,
                records.config,
                records.job.instant,
                records.table,
                piece.newFilePrefix(),
                new SparkTaskContextSupplier(),
                handles);
        files.forEachRemaining(written::addAll);
        return written;
    }

    List<WriteStatus> merge(FileContext job, FileSlice slice, Iterator<Change> changes) {
        Records records = new Records(job, rowTable);
        HoodieMergeHandle handle = HoodieMergeHandleFactory.create(
                operation,
                records.config,
                job.instant,
                records.table,
                (Iterator) records.of(changes, slice.getPartitionPath(), slice),
                slice.getPartitionPath(),
                slice.getFileId(),
                new SparkTaskContextSupplier(),
                (Option) HoodieSparkKeyGeneratorFactory.createBaseKeyGenerator(userConfig));
        if (rowReaders != null && handle instanceof HoodieWriteMergeHandle merging) {
            merging.setReaderContext(rowReaders.getContext());
        }
        try {
            return IOUtils.runMerge(handle, job.instant, slice.getFileId()).next();
        } catch (IOException e) {
            throw new HoodieUpsertException("Cannot merge file group " + slice.getFileGroupId(), e);
        }
    }

    List<WriteStatus> appendToLog(FileContext job, FileSlice slice, Iterator<Change> changes) {
        Records records = new Records(job, rowTable);
        return LogAppend.run(
                records.table,
                job.instant,
                slice,
                changes,
                change -> records.of(change, slice.getPartitionPath(), slice));
    }

    /** Wraps changes in the type of record that a handle is set up for. */
    private static final class Records {
        private final FileContext job;
        private final HoodieTable table;
        private final HoodieWriteConfig config;
        private final @Nullable AvroRecords avro;

        Records(FileContext job, @Nullable HoodieTable rowTable) {
            this.job = job;
            this.config = rowTable == null ? job.hudi.withRecords(job.rules, false) : rowTable.getConfig();
            this.table = rowTable == null
                    ? HoodieSparkTable.create(config, job.table.getContext(), job.table.getMetaClient())
                    : rowTable;
            this.avro = rowTable == null ? new AvroRecords(config, job.rules, job.changesRows) : null;
            // Hudi's files hold dates as they are, where Spark's writer would refuse those before 1582.
            Properties task = TaskContext.get().getLocalProperties();
            task.setProperty(SQLConf.PARQUET_REBASE_MODE_IN_WRITE().key(), "CORRECTED");
        }

        Iterator<HoodieRecord> of(Iterator<Change> changes, String partition, @Nullable FileSlice slice) {
            return new MappingIterator<>(changes, change -> of(change, partition, slice));
        }

        HoodieRecord of(Change change, String partition, @Nullable FileSlice slice) {
            HoodieRecord record = record(new HoodieKey(change.key().toString(), partition), change);
            if (slice != null && !change.isNewKey()) {
                record.setCurrentLocation(
                        new HoodieRecordLocation(slice.getBaseInstantTime(), slice.getFileId(), change.position()));
            }
            return record;
        }

        private HoodieRecord record(HoodieKey key, Change change) {
            UnsafeRow data = change.data(job.dataType.size());
            if (data == null) {
                HoodieRecord delete = HoodieDeleteHelper.createDeleteRecord(config, key);
                delete.setIgnoreIndexUpdate(change.action() == Change.Action.MOVE_OUT);
                return delete;
            }
            return avro == null
                    ? new HoodieSparkRecord(key, data.copy(), job.dataType, false, null, null, change.isDelete())
                    : avro.toRecord(key, data, change.isDelete());
        }
    }
}
