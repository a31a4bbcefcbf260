package org.apache.hudi.dataframe.flink.rows;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import org.apache.avro.generic.IndexedRecord;
import org.apache.hudi.avro.HoodieAvroUtils;
import org.apache.hudi.common.engine.RecordContext;
import org.apache.hudi.common.model.HoodieOperation;
import org.apache.hudi.common.serialization.CustomSerializer;
import org.apache.hudi.common.table.read.BufferedRecord;

/** Encodes the log records that do not fit the heap. Hudi's own encoder needs a newer Kryo than Flink has. */
record SpilledRecords(RecordContext<IndexedRecord> context) implements CustomSerializer<BufferedRecord<IndexedRecord>> {
    @Override
    public byte[] serialize(BufferedRecord<IndexedRecord> record) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
            out.writeObject(record.getRecordKey());
            out.writeObject(record.getOrderingValue());
            out.writeObject(record.getSchemaId());
            out.writeObject(record.getHoodieOperation());
            out.writeObject(record.isEmpty() ? null : HoodieAvroUtils.avroToBytes(record.getRecord()));
        }
        return bytes.toByteArray();
    }

    @Override
    public BufferedRecord<IndexedRecord> deserialize(byte[] bytes) {
        try (ObjectInputStream in = new ObjectInputStream(new ByteArrayInputStream(bytes))) {
            String key = (String) in.readObject();
            Comparable<?> ordering = (Comparable<?>) in.readObject();
            Integer schemaId = (Integer) in.readObject();
            HoodieOperation operation = (HoodieOperation) in.readObject();
            IndexedRecord row = in.readObject() instanceof byte[] encoded
                    ? HoodieAvroUtils.bytesToAvro(
                            encoded, context.decodeAvroSchema(schemaId).toAvroSchema())
                    : null;
            return new BufferedRecord<>(key, ordering, row, schemaId, operation);
        } catch (IOException | ClassNotFoundException e) {
            throw new IllegalStateException("A log record cannot be read back from the local disk.", e);
        }
    }
}
