package org.apache.hudi.dataframe.flink.rows;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.apache.avro.generic.IndexedRecord;
import org.apache.avro.util.Utf8;
import org.apache.hudi.avro.AvroRecordContext;
import org.apache.hudi.avro.HoodieAvroReaderContext;
import org.apache.hudi.common.config.RecordMergeMode;
import org.apache.hudi.common.config.TypedProperties;
import org.apache.hudi.common.model.HoodieRecordMerger;
import org.apache.hudi.common.schema.HoodieSchema;
import org.apache.hudi.common.schema.HoodieSchemaUtils;
import org.apache.hudi.common.serialization.CustomSerializer;
import org.apache.hudi.common.table.HoodieTableConfig;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.common.table.read.BufferedRecord;
import org.apache.hudi.common.util.Option;
import org.apache.hudi.common.util.OrderingValues;
import org.apache.hudi.common.util.collection.ClosableIterator;
import org.apache.hudi.common.util.collection.Pair;
import org.apache.hudi.io.storage.HoodieAvroFileReader;
import org.apache.hudi.storage.StoragePath;
import org.jspecify.annotations.Nullable;

/** Hudi's context for Avro records, with what it lacks to merge logs as Spark does. */
final class MergeContext extends HoodieAvroReaderContext {
    MergeContext(HoodieTableMetaClient table, TypedProperties properties) {
        super(table.getStorageConf(), table.getTableConfig(), Option.empty(), Option.empty());
        recordContext = new OrderedRecords(table.getTableConfig());
        initRecordMerger(properties);
    }

    @Override
    public Option<HoodieRecordMerger> getRecordMerger(RecordMergeMode mode, String strategy, String classes) {
        return mode == RecordMergeMode.CUSTOM
                ? super.getRecordMerger(mode, strategy, classes)
                : Option.of(new ChangedColumnsMerger(mode == RecordMergeMode.EVENT_TIME_ORDERING));
    }

    @Override
    public CustomSerializer<BufferedRecord<IndexedRecord>> getRecordSerializer() {
        return new SpilledRecords(recordContext);
    }

    /** When all columns are read, Hudi goes by their names, which gives a column the values of a dropped namesake. */
    @Override
    public ClosableIterator<IndexedRecord> getFileRecordIterator(
            HoodieAvroFileReader reader, StoragePath file, boolean isLog, HoodieSchema stored, HoodieSchema wanted)
            throws IOException {
        if (isLog) {
            return super.getFileRecordIterator(reader, file, true, stored, wanted);
        }
        Pair<HoodieSchema, Map<String, String>> byIds =
                getSchemaHandler().getRequiredSchemaForFileAndRenamedColumns(file);
        return reader.getIndexedRecordIterator(stored, byIds.getLeft(), byIds.getRight());
    }

    /** Avro compares decimals as bytes, which puts negative ones last, and cannot compare them with a delete's. */
    @SuppressWarnings("unchecked") // The superclass returns a raw type.
    private static final class OrderedRecords extends AvroRecordContext {
        private static final long serialVersionUID = 1L;

        OrderedRecords(HoodieTableConfig config) {
            super(config, config.getPayloadClass());
        }

        @Override
        public Comparable<?> getOrderingValue(IndexedRecord record, HoodieSchema schema, List<String> fields) {
            return OrderingValues.create(fields, field -> comparable(getValue(record, schema, field), schema, field));
        }

        @Override
        public Comparable<?> getOrderingValue(IndexedRecord record, HoodieSchema schema, String[] fields) {
            return getOrderingValue(record, schema, fields == null ? List.of() : List.of(fields));
        }

        private static Comparable<?> comparable(@Nullable Object value, HoodieSchema schema, String field) {
            if (value == null) {
                return OrderingValues.getDefault();
            }
            if (value instanceof String text) {
                return new Utf8(text);
            }
            return HoodieSchemaUtils.getNestedField(schema, field)
                                    .get()
                                    .getRight()
                                    .getNonNullSchema()
                            instanceof HoodieSchema.Decimal decimal
                    ? FlinkValues.unpackDecimal(value, decimal.getScale())
                    : (Comparable<?>) value;
        }
    }
}
