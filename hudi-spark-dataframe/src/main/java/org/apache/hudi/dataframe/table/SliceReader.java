package org.apache.hudi.dataframe.table;

import java.io.Serializable;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.apache.avro.Schema;
import org.apache.hudi.common.config.RecordMergeMode;
import org.apache.hudi.common.model.DeleteRecord;
import org.apache.hudi.common.model.FileSlice;
import org.apache.hudi.common.model.HoodieLogFile;
import org.apache.hudi.common.util.collection.ClosableIterator;
import org.apache.hudi.common.util.collection.CloseableMappingIterator;
import org.apache.hudi.dataframe.plan.FileJob;
import org.apache.hudi.dataframe.plan.PageFormat;
import org.apache.hudi.dataframe.rows.schema.WriterSchemaProjection;
import org.apache.hudi.dataframe.shim.HudiMerger;
import org.apache.hudi.dataframe.shim.HudiReaders;
import org.apache.hudi.dataframe.shim.LogMerge;
import org.apache.hudi.dataframe.shim.Schemas;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.unsafe.types.UTF8String;

/** Reads the rows of a file slice as a query finds them, and brings them into the write's schema with every value kept. */
public record SliceReader(
        PageFormat format, Schema stored, HudiMerger.Settings rules, HudiReaders hudi, String lastCommit)
        implements Serializable {
    static SliceReader of(FileJob job, TableSnapshot snapshot) {
        return new SliceReader(
                job.format(),
                job.stored(),
                job.rules().hudi(),
                new HudiReaders(snapshot.table().getMetaClient(), job.storedHistory()),
                snapshot.lastCommit());
    }

    /** The slice as it was before its logs. */
    public static FileSlice baseAlone(FileSlice slice) {
        return new FileSlice(
                slice.getFileGroupId(),
                slice.getBaseInstantTime(),
                slice.getBaseFile().get(),
                List.of());
    }

    /** For a table service, which changes no column. */
    public LogMerge logs(FileSlice slice) {
        return hudi.logs(slice, format.schema(), rules, lastCommit);
    }

    /** The meta columns, and then those of the write. Each row holds until the next is taken. */
    public ClosableIterator<InternalRow> read(FileSlice slice) {
        return read(slice, format.schema());
    }

    ClosableIterator<InternalRow> read(FileSlice slice, Schema wanted) {
        Schema table = only(Schemas.withMetaColumns(stored), format.schema());
        // Under a payload class Hudi reads every column anyway, and throws on a log's new key if it is asked for fewer.
        Schema read = slice.hasLogFiles() && rules.mode() == RecordMergeMode.CUSTOM ? table : only(table, wanted);
        UnsafeProjection converted = WriterSchemaProjection.ofStoredRows(read, wanted);
        return new CloseableMappingIterator<>(hudi.rows(slice, table, read, rules, lastCommit), converted::apply);
    }

    /** The keys of some of the deletes in a slice's logs, whether or not they took effect. */
    public Set<UTF8String> loggedDeletes(FileSlice slice, Predicate<DeleteRecord> wanted) {
        Set<UTF8String> keys = new HashSet<>();
        forEachDelete(slice, delete -> {
            if (wanted.test(delete)) {
                keys.add(UTF8String.fromString(delete.getRecordKey()));
            }
        });
        return keys;
    }

    /** Oldest first. */
    public void forEachDelete(FileSlice slice, Consumer<DeleteRecord> action) {
        slice.getLogFiles()
                .sorted(HoodieLogFile.getLogFileComparator())
                .forEach(log -> hudi.forEachDelete(log, stored, action));
    }

    private static Schema only(Schema schema, Schema names) {
        return Schemas.projection(
                schema,
                schema.getFields().stream()
                        .map(Schema.Field::name)
                        .filter(name -> names.getField(name) != null)
                        .toList());
    }
}
