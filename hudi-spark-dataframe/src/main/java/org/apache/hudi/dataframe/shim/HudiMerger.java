package org.apache.hudi.dataframe.shim;

import java.io.IOException;
import java.io.Serializable;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.generic.IndexedRecord;
import org.apache.hadoop.conf.Configuration;
import org.apache.hudi.avro.HoodieAvroReaderContext;
import org.apache.hudi.common.config.RecordMergeMode;
import org.apache.hudi.common.config.TypedProperties;
import org.apache.hudi.common.engine.HoodieReaderContext;
import org.apache.hudi.common.model.HoodieRecord;
import org.apache.hudi.common.model.HoodieRecordMerger;
import org.apache.hudi.common.table.HoodieTableConfig;
import org.apache.hudi.common.table.read.BufferedRecord;
import org.apache.hudi.common.table.read.BufferedRecordMerger;
import org.apache.hudi.common.table.read.BufferedRecordMergerFactory;
import org.apache.hudi.common.table.read.BufferedRecords;
import org.apache.hudi.common.table.read.DeleteContext;
import org.apache.hudi.common.util.ConfigUtils;
import org.apache.hudi.common.util.HoodieRecordUtils;
import org.apache.hudi.common.util.Option;
import org.apache.hudi.common.util.collection.Pair;
import org.apache.hudi.config.HoodieWriteConfig;
import org.apache.hudi.exception.HoodieIOException;
import org.apache.hudi.hadoop.fs.HadoopFSUtils;
import org.apache.spark.sql.catalyst.InternalRow;
import org.jspecify.annotations.Nullable;

/** Hudi's own merge of two versions of a row, for the merge modes that combine columns. Used by one task. */
public final class HudiMerger {
    /** A table's merge rules in Hudi's terms. */
    public record Settings(HoodieTableConfig table, TypedProperties props) implements Serializable {
        public static Settings of(HoodieWriteConfig config, HoodieTableConfig table) {
            return new Settings(table, TypedProperties.copy(ConfigUtils.getMergeProps(config.getProps(), table)));
        }

        /** A write may name another payload class than its table, so Hudi is asked, not the table's config. */
        public RecordMergeMode mode() {
            return context().getMergeMode();
        }

        /** The column and text that mark a delete, if the table has such a marker. */
        public @Nullable Pair<String, String> deleteMarker() {
            return new DeleteContext(props, Schemas.hudi(Schema.create(Schema.Type.NULL)))
                    .getCustomDeleteMarkerKeyValue()
                    .orElse(null);
        }

        private HoodieReaderContext<IndexedRecord> context() {
            HoodieReaderContext<IndexedRecord> context = new HoodieAvroReaderContext(
                    HadoopFSUtils.getStorageConf(new Configuration(false)),
                    table,
                    Option.empty(),
                    Option.empty(),
                    props);
            context.initRecordMergerForIngestion(props);
            return context;
        }
    }

    /** What a merge leaves. */
    public sealed interface Result {}

    public record Earlier() implements Result {}

    public record Deleted() implements Result {}

    public record Combined(InternalRow data) implements Result {}

    private final TypedProperties props;
    private final AvroRecords records;
    private final HoodieReaderContext<IndexedRecord> context;
    private final BufferedRecordMerger<IndexedRecord> ofBatch;
    private final BufferedRecordMerger<IndexedRecord> withStored;

    public HudiMerger(Settings settings, AvroRecords records) {
        this.props =
                ConfigUtils.supplementOrderingFields(TypedProperties.copy(settings.props()), records.orderingFields());
        this.records = records;
        this.context = settings.context();
        this.ofBatch = merger(settings, context.getRecordMerger().map(HoodieRecordUtils::mergerToPreCombineMode));
        this.withStored = merger(settings, context.getRecordMerger());
    }

    private BufferedRecordMerger<IndexedRecord> merger(Settings settings, Option<HoodieRecordMerger> rows) {
        return BufferedRecordMergerFactory.create(
                context,
                context.getMergeMode(),
                false,
                rows,
                Option.ofNullable(records.payloadClass()),
                records.schema().get(),
                props,
                settings.table().getPartialUpdateMode());
    }

    /** Of two rows of a batch. The records must be those of the {@link AvroRecords} that this merger was given. */
    public Result merge(HoodieRecord<?> earlier, HoodieRecord<?> later) {
        BufferedRecord<IndexedRecord> first = buffered(earlier);
        try {
            return result(first, ofBatch.deltaMerge(buffered(later), first).orElse(first));
        } catch (IOException e) {
            throw failure(later, e);
        }
    }

    /** The same of a stored row and an incoming one, for which a payload class has other rules. */
    public Result update(HoodieRecord<?> stored, HoodieRecord<?> incoming) {
        BufferedRecord<IndexedRecord> first = buffered(stored);
        try {
            return result(first, withStored.finalMerge(first, buffered(incoming)));
        } catch (IOException e) {
            throw failure(incoming, e);
        }
    }

    @SuppressWarnings("ReferenceEquality") // Hudi's merger returns the very record that wins.
    private Result result(BufferedRecord<IndexedRecord> first, BufferedRecord<IndexedRecord> merged) {
        if (merged == first) {
            return new Earlier();
        }
        return merged.isDelete() || merged.getRecord() == null
                ? new Deleted()
                : new Combined(records.toRow((GenericRecord) merged.getRecord()));
    }

    private static HoodieIOException failure(HoodieRecord<?> row, IOException cause) {
        return new HoodieIOException("Cannot merge two rows with key " + row.getRecordKey(), cause);
    }

    private BufferedRecord<IndexedRecord> buffered(HoodieRecord<?> record) {
        return BufferedRecords.fromHoodieRecord(
                record,
                records.schema().get(),
                context.getRecordContext(),
                props,
                records.orderingFields().toArray(String[]::new),
                DeleteContext.fromRecordSchema(props, records.schema().get()));
    }
}
