package org.apache.hudi.dataframe.shim;

import java.util.List;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.generic.IndexedRecord;
import org.apache.hudi.AvroConversionUtils;
import org.apache.hudi.avro.HoodieAvroUtils;
import org.apache.hudi.common.model.DeleteRecord;
import org.apache.hudi.common.model.HoodieAvroIndexedRecord;
import org.apache.hudi.common.model.HoodieKey;
import org.apache.hudi.common.model.HoodieRecord;
import org.apache.hudi.common.util.HoodieRecordUtils;
import org.apache.hudi.common.util.OrderingValues;
import org.apache.hudi.config.HoodieWriteConfig;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.StructType;
import scala.Function1;

/** Converts rows for the parts of Hudi that take Avro records only: payload classes, and ORC files. */
public final class AvroRecords {
    public enum Kind {
        /** As Hudi wraps them by default. */
        WRAPPED,
        /** Each inside its payload class, as the old merge handle takes them. */
        PAYLOADS,
        /** Of Avro's own class, as the Postgres payload class needs them. */
        BARE
    }

    private final HoodieWriteConfig config;
    private final HudiSchema schema;
    private final StructType type;
    private final List<String> orderingFields;
    private final Kind kind;
    private final Function1<InternalRow, GenericRecord> toAvro;
    private final Function1<GenericRecord, scala.Option<InternalRow>> toRow;

    public AvroRecords(HoodieWriteConfig config, List<String> orderingFields, Kind kind) {
        this.config = config;
        this.schema = HudiSchema.shared(config.getWriteSchema());
        this.type = Schemas.sparkRow(Schemas.avro(schema.get()));
        this.orderingFields = orderingFields;
        this.kind = kind;
        this.toAvro = AvroConversionUtils.createInternalRowToAvroConverter(type, schema.get(), false);
        this.toRow = AvroConversionUtils.createAvroToInternalRowConverter(schema.get(), type);
    }

    List<String> orderingFields() {
        return orderingFields;
    }

    String payloadClass() {
        return config.getPayloadClass();
    }

    HudiSchema schema() {
        return schema;
    }

    public StructType type() {
        return type;
    }

    public HoodieRecord<?> toRecord(HoodieKey key, InternalRow data, boolean delete) {
        GenericRecord avro = toAvro.apply(data.copy());
        Comparable<?> ordering = ordering(avro);
        return kind == Kind.BARE
                ? new PlainRecord(key, avro, Schemas.avro(schema.get()), ordering, delete)
                : HoodieRecordUtils.createHoodieRecord(
                        avro, ordering, key, payloadClass(), kind == Kind.PAYLOADS, delete);
    }

    /** Whether the row's ordering value is below that of a delete in a log. */
    @SuppressWarnings("unchecked") // Both are of one class.
    public boolean losesTo(InternalRow data, DeleteRecord delete) {
        Comparable<?> value = ordering(toAvro.apply(data));
        Comparable<?> logged = delete.getOrderingValue();
        return value instanceof CharSequence
                ? value.toString().compareTo(logged.toString()) < 0
                : value != null
                        && OrderingValues.isSameClass(value, logged)
                        && ((Comparable<Object>) value).compareTo(logged) < 0;
    }

    private Comparable<?> ordering(GenericRecord avro) {
        boolean textTimestamps = config.isConsistentLogicalTimestampEnabled();
        return OrderingValues.create(orderingFields, field ->
                (Comparable<?>) HoodieAvroUtils.getNestedFieldVal(avro, field, true, textTimestamps));
    }

    public InternalRow toRow(GenericRecord record) {
        return toRow.apply(record).get();
    }

    /**
     * The Postgres payload class casts a record with a binary column to Avro's own class. Hudi wraps the record in
     * another, unless it is handed out bare and has the very schema object that the merge uses.
     */
    @SuppressWarnings({"serial", "unchecked"}) // Hudi spills only the bare record, and its class has raw types.
    private static final class PlainRecord extends HoodieAvroIndexedRecord {
        private final GenericData.Record bare;

        PlainRecord(HoodieKey key, GenericRecord values, Schema schema, Comparable<?> ordering, boolean delete) {
            super(key, values, ordering, null, delete);
            this.bare = new GenericData.Record(schema);
            schema.getFields().forEach(field -> bare.put(field.pos(), values.get(field.pos())));
        }

        @Override
        public IndexedRecord getData() {
            return bare;
        }
    }
}
