package org.apache.hudi.dataframe.files;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.apache.hudi.client.SparkTaskContextSupplier;
import org.apache.hudi.client.WriteStatus;
import org.apache.hudi.common.config.HoodieStorageConfig;
import org.apache.hudi.common.model.FileSlice;
import org.apache.hudi.common.model.HoodieKey;
import org.apache.hudi.common.model.HoodieRecord;
import org.apache.hudi.common.model.HoodieRecordLocation;
import org.apache.hudi.common.model.HoodieSparkRecord;
import org.apache.hudi.common.util.collection.MappingIterator;
import org.apache.hudi.dataframe.files.statistics.IndexedColumns;
import org.apache.hudi.dataframe.plan.FileJob;
import org.apache.hudi.dataframe.shim.AvroRecords;
import org.apache.hudi.dataframe.shim.HudiFiles;
import org.apache.hudi.execution.SparkLazyInsertIterable;
import org.apache.hudi.io.CreateHandleFactory;
import org.apache.hudi.table.HoodieTable;
import org.apache.hudi.table.action.commit.HoodieDeleteHelper;
import org.apache.hudi.util.Lazy;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.internal.SQLConf;
import org.jspecify.annotations.Nullable;

/** Drives Hudi's own handles in a task: for log files, and for the base files that cannot be written by pages. */
@SuppressWarnings({"rawtypes", "unchecked"}) // Hudi's handles mix raw and generic types.
final class HudiHandles {
    /** By how many times the size asked for a file may exceed it, as its handle counts. */
    private static final String SLACK = "2";

    private final FileContext files;

    /** Made when first needed, since most tasks write by pages alone. */
    private final Lazy<HoodieTable> table = Lazy.lazily(this::handleTable);

    private @Nullable AvroRecords avro;

    HudiHandles(FileContext files) {
        this.files = files;
    }

    private HoodieTable handleTable() {
        // Hudi's files hold dates as they are, where Spark's writer would refuse those before 1582.
        TaskContext.get()
                .getLocalProperties()
                .setProperty(SQLConf.PARQUET_REBASE_MODE_IN_WRITE().key(), "CORRECTED");
        Map<String, String> options = new HashMap<>(files.job().handles().options());
        if (files.fileBytesPerByte() != null) {
            // The handle's own limit remains, further out, for an estimate that is far off.
            options.put(HoodieStorageConfig.PARQUET_COMPRESSION_RATIO_FRACTION.key(), SLACK);
        }
        return HudiFiles.withOptions(files.table(), options);
    }

    /** Hudi's handle would end a Parquet file early, as it counts the open pages before their compression. */
    List<WriteStatus> create(Piece piece, Iterator<Change> changes) {
        CreateHandleFactory handles = new CreateHandleFactory();
        Double estimate = files.fileBytesPerByte();
        if (estimate == null) {
            return create(piece, changes, handles);
        }
        List<WriteStatus> written = new ArrayList<>();
        FileSizer sizer = new FileSizer(files.job(), piece);
        double ratio = estimate;
        while (changes.hasNext()) {
            List<WriteStatus> created = create(piece, sizer.nextFile(changes, ratio), handles);
            if (!created.isEmpty()) {
                ratio = sizer.fileBytesPerByte(created.stream()
                        .mapToLong(file -> file.getStat().getFileSizeInBytes())
                        .sum());
            }
            written.addAll(created);
        }
        return written;
    }

    private List<WriteStatus> create(Piece piece, Iterator<Change> changes, CreateHandleFactory handles) {
        List<WriteStatus> written = new ArrayList<>();
        Iterator<List<WriteStatus>> created = new SparkLazyInsertIterable(
                new MappingIterator<>(changes, change -> record(change, piece.partition())),
                true,
                table.get().getConfig(),
                files.instant(),
                table.get(),
                piece.filePrefix(),
                new SparkTaskContextSupplier(),
                handles);
        created.forEachRemaining(written::addAll);
        return written;
    }

    List<WriteStatus> merge(FileSlice slice, Iterator<Change> changes) {
        return HudiFiles.merge(
                table.get(),
                files.job().operation(),
                files.instant(),
                slice,
                new MappingIterator<>(changes, change -> record(change, slice)));
    }

    List<WriteStatus> appendToLog(IndexedColumns indexed, FileSlice slice, Iterator<Change> changes) {
        return new LogAppend(files.job(), indexed)
                .run(table.get(), files.instant(), slice, changes, change -> record(change, slice));
    }

    /** Hudi takes a record without a location for an insert, and gives it an entry in the record index. */
    private HoodieRecord record(Change change, FileSlice slice) {
        HoodieRecord record = record(change, slice.getPartitionPath());
        if (!change.isNewKey() && change.verdict() != Change.Verdict.UNINDEXED) {
            record.setCurrentLocation(
                    new HoodieRecordLocation(slice.getBaseInstantTime(), slice.getFileId(), change.storedPosition()));
        }
        return record;
    }

    private HoodieRecord record(Change change, String partition) {
        HoodieKey key = new HoodieKey(change.key().toString(), partition);
        UnsafeRow data = files.data(change);
        if (data == null) {
            HoodieRecord delete =
                    HoodieDeleteHelper.createDeleteRecord(table.get().getConfig(), key);
            delete.setIgnoreIndexUpdate(change.action() == Change.Action.MOVE_OUT);
            return delete;
        }
        FileJob job = files.job();
        AvroRecords.Kind kind = job.handles().avro();
        if (kind == null) {
            return new HoodieSparkRecord(key, data.copy(), job.dataType(), false, null, null, change.isDelete());
        }
        if (avro == null) {
            avro = new AvroRecords(table.get().getConfig(), job.rules().orderingFields(), kind);
        }
        return avro.toRecord(key, data, change.isDelete());
    }
}
