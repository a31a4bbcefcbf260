package org.apache.hudi.dataframe.flink.rows;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericRecord;
import org.apache.hudi.avro.HoodieAvroUtils;
import org.apache.hudi.common.config.TypedProperties;
import org.apache.hudi.common.engine.RecordContext;
import org.apache.hudi.common.model.HoodieAvroRecordMerger;
import org.apache.hudi.common.model.HoodieRecordMerger;
import org.apache.hudi.common.schema.HoodieSchema;
import org.apache.hudi.common.schema.HoodieSchemaField;
import org.apache.hudi.common.schema.HoodieSchemaUtils;
import org.apache.hudi.common.table.read.BufferedRecord;
import org.apache.hudi.common.table.read.BufferedRecords;

/** Merges the log records of Spark's MERGE INTO, which hold only the changed columns. Hudi has this for Spark alone. */
final class ChangedColumnsMerger extends HoodieAvroRecordMerger {
    private static final long serialVersionUID = 1L;

    private final boolean byEventTime;
    private final Map<List<String>, HoodieSchema> schemas = new HashMap<>();

    ChangedColumnsMerger(boolean byEventTime) {
        this.byEventTime = byEventTime;
    }

    @Override
    @SuppressWarnings("unchecked") // Hudi's ordering values are of the raw type Comparable.
    public <T> BufferedRecord<T> partialMerge(
            BufferedRecord<T> older,
            BufferedRecord<T> newer,
            HoodieSchema wanted,
            RecordContext<T> context,
            TypedProperties properties) {
        boolean late = byEventTime
                && !HoodieRecordMerger.isCommitTimeOrderingDelete(older, newer)
                && older.getOrderingValue().compareTo(newer.getOrderingValue()) > 0;
        BufferedRecord<T> winner = late ? older : newer;
        if (older.isDelete() || newer.isDelete()) {
            return winner;
        }
        GenericRecord first = inTypesOf(wanted, (GenericRecord) winner.getRecord());
        GenericRecord second = inTypesOf(wanted, (GenericRecord) (late ? newer : older).getRecord());
        HoodieSchema schema = part(wanted, name -> first.hasField(name) || second.hasField(name));
        GenericRecord merged = new GenericData.Record(schema.toAvroSchema());
        for (HoodieSchemaField field : schema.getFields()) {
            merged.put(field.pos(), (first.hasField(field.name()) ? first : second).get(field.name()));
        }
        return BufferedRecords.fromEngineRecord(
                context.convertAvroRecord(merged),
                schema,
                context,
                winner.getOrderingValue(),
                winner.getRecordKey(),
                false);
    }

    /** Hudi leaves such a record in the types that it was written with. */
    private GenericRecord inTypesOf(HoodieSchema wanted, GenericRecord record) {
        return HoodieAvroUtils.rewriteRecordWithNewSchema(
                record, part(wanted, record::hasField).toAvroSchema());
    }

    private HoodieSchema part(HoodieSchema wanted, Predicate<String> columns) {
        return schemas.computeIfAbsent(
                wanted.getFields().stream()
                        .map(HoodieSchemaField::name)
                        .filter(columns)
                        .toList(),
                names -> HoodieSchemaUtils.generateProjectionSchema(wanted, names));
    }
}
