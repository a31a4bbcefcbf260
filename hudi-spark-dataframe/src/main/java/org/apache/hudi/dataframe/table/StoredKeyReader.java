package org.apache.hudi.dataframe.table;

import java.io.Serializable;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import org.apache.avro.Schema;
import org.apache.hadoop.conf.Configuration;
import org.apache.hudi.common.model.FileSlice;
import org.apache.hudi.common.model.HoodieBaseFile;
import org.apache.hudi.common.model.HoodieFileFormat;
import org.apache.hudi.common.model.HoodieRecord;
import org.apache.hudi.common.util.collection.ClosableIterator;
import org.apache.hudi.dataframe.parquet.FileSettings;
import org.apache.hudi.dataframe.plan.FileJob;
import org.apache.hudi.dataframe.rows.keys.KeyExpressions;
import org.apache.hudi.dataframe.rows.schema.Columns;
import org.apache.hudi.dataframe.shim.Catalyst;
import org.apache.hudi.dataframe.shim.Schemas;
import org.apache.hudi.storage.StorageConfiguration;
import org.apache.hudi.storage.StoragePath;
import org.apache.hudi.storage.StoragePathInfo;
import org.apache.parquet.hadoop.metadata.ParquetMetadata;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** Reads the keys, positions and ordering values of stored rows, and no other column. Made on the driver. */
public final class StoredKeyReader implements Serializable {
    private static final long serialVersionUID = 1L;

    /** In a row's column of positions, where none is known. Hudi's record locations mean the same by it. */
    public static final long NO_POSITION = -1;

    /** The filter that rules out no file. */
    public static final Predicate<ParquetMetadata> ANY_FILE = footer -> true;

    private final StorageConfiguration<?> storage;
    private final SliceReader slices;
    private final Schema readSchema;
    private final StructType readType;
    private final Expression key;
    private final Expression ordering;
    private final Expression sequenceNumber;
    private final boolean keyIsStored;

    private StoredKeyReader(FileJob job, TableSnapshot snapshot, List<String> moreColumns) {
        this.storage = snapshot.table().getStorageConf();
        this.slices = SliceReader.of(job, snapshot);
        Optional<KeyExpressions> virtualKeys =
                Optional.ofNullable(job.virtualKeys()).map(keys -> KeyExpressions.of(keys, job.schema()));
        this.keyIsStored = virtualKeys.isEmpty();
        Set<String> columns = new LinkedHashSet<>(
                virtualKeys.map(KeyExpressions::keyColumns).orElse(List.of(HoodieRecord.RECORD_KEY_METADATA_FIELD)));
        columns.addAll(moreColumns);
        if (job.weighsStoredRows()) {
            job.rules().orderingFields().forEach(field -> columns.add(field.split("\\.", -1)[0]));
        }
        this.readSchema = Schemas.projection(job.format().schema(), List.copyOf(columns));
        this.readType = Schemas.sparkRow(readSchema);
        Function<String, Optional<Expression>> read = Columns.of(readType);
        this.key = virtualKeys
                .map(keys -> keys.recordKey(name -> read.apply(name).orElseThrow()))
                .orElseGet(
                        () -> read.apply(HoodieRecord.RECORD_KEY_METADATA_FIELD).orElseThrow());
        this.ordering = ordering(job, readType);
        this.sequenceNumber =
                read.apply(HoodieRecord.COMMIT_SEQNO_METADATA_FIELD).orElse(new Literal(null, DataTypes.StringType));
    }

    public static StoredKeyReader of(FileJob job, TableSnapshot snapshot) {
        return new StoredKeyReader(job, snapshot, List.of());
    }

    /** Also reads what tells the copies of a key apart, if changes name them. */
    public static StoredKeyReader forFiles(FileJob job, TableSnapshot snapshot) {
        return new StoredKeyReader(
                job, snapshot, job.effect().isExact() ? List.of(HoodieRecord.COMMIT_SEQNO_METADATA_FIELD) : List.of());
    }

    public static DataType orderingType(FileJob job) {
        return ordering(job, job.dataType()).dataType();
    }

    private static Expression ordering(FileJob job, StructType row) {
        return job.weighsStoredRows()
                ? job.rules().ordering(Columns.of(row))
                : new Literal(null, DataTypes.IntegerType);
    }

    public SliceReader slices() {
        return slices;
    }

    /** The record key of a whole stored row of this type. */
    public Expression keyOf(StructType row) {
        return Catalyst.rebound(key, readType, row);
    }

    /** The rows of a slice's base file; none if the filter rules the file out. */
    public Cursor baseFile(FileSlice slice, Predicate<ParquetMetadata> filter) {
        HoodieBaseFile base = slice.getBaseFile().get();
        Optional<ClosableIterator<InternalRow>> columns =
                base.getFileName().endsWith(HoodieFileFormat.PARQUET.getFileExtension())
                        ? columns(base.getStoragePath(), base.getFileSize(), keyIsStored ? filter : ANY_FILE)
                        : Optional.empty();

        return new Cursor(
                columns.orElseGet(() -> slices.read(SliceReader.baseAlone(slice), readSchema)), Source.ONE_FILE);
    }

    /** The rows of a Parquet file that has the write's schema. */
    public Cursor file(StoragePathInfo file) {
        return new Cursor(columns(file.getPath(), file.getLength(), ANY_FILE).orElseThrow(), Source.ONE_FILE);
    }

    /** The rows that a query would find in the slice. With log files to merge they have no position. */
    public Cursor liveRows(FileSlice slice, Predicate<ParquetMetadata> filter) {
        return slice.hasLogFiles()
                ? new Cursor(slices.read(slice, readSchema), Source.MERGED_LOGS)
                : baseFile(slice, filter);
    }

    /** Those of the wanted keys that the slice's logs have deleted, and not written again. */
    public Set<UTF8String> deletedKeys(FileSlice slice, Predicate<UTF8String> wanted) {
        Set<UTF8String> deleted =
                slices.loggedDeletes(slice, delete -> wanted.test(UTF8String.fromString(delete.getRecordKey())));
        if (!deleted.isEmpty()) {
            try (Cursor live = liveRows(slice, ANY_FILE)) {
                while (live.next()) {
                    deleted.remove(live.key());
                }
            }
        }
        return deleted;
    }

    private Optional<ClosableIterator<InternalRow>> columns(
            StoragePath file, long bytes, Predicate<ParquetMetadata> filter) {
        FileSettings settings = slices.format().settings(storage.unwrapAs(Configuration.class));
        return StoredColumns.read(settings, file, bytes, readType, filter);
    }

    private enum Source {
        ONE_FILE,
        MERGED_LOGS
    }

    /** Steps through stored rows. Its values hold until the next step. */
    public final class Cursor implements AutoCloseable {
        private final ClosableIterator<InternalRow> rows;
        private final Source source;
        private InternalRow row = InternalRow.empty();
        private long position = -1;

        private Cursor(ClosableIterator<InternalRow> rows, Source source) {
            this.rows = rows;
            this.source = source;
        }

        public boolean next() {
            if (!rows.hasNext()) {
                return false;
            }
            row = rows.next();
            position++;
            return true;
        }

        public UTF8String key() {
            return key instanceof BoundReference column
                    ? row.getUTF8String(column.ordinal())
                    : (UTF8String) key.eval(row);
        }

        /** The row's position in the base file, or {@link #NO_POSITION}. */
        public long position() {
            return source == Source.ONE_FILE ? position : NO_POSITION;
        }

        public @Nullable Object ordering() {
            return ordering.eval(row);
        }

        /** Null unless the reader was asked for them. */
        public @Nullable UTF8String sequenceNumber() {
            return (UTF8String) sequenceNumber.eval(row);
        }

        @Override
        public void close() {
            rows.close();
        }
    }
}
