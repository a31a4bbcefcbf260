package org.apache.hudi.dataframe.shim;

import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericRecord;
import org.apache.hudi.common.model.HoodieAvroIndexedRecord;
import org.apache.hudi.common.model.HoodieRecord;
import org.apache.hudi.common.table.cdc.HoodieCDCOperation;
import org.apache.hudi.common.table.cdc.HoodieCDCSupplementalLoggingMode;
import org.apache.hudi.common.table.cdc.HoodieCDCUtils;
import org.apache.hudi.common.table.log.AppendResult;
import org.apache.hudi.common.table.log.HoodieLogFormat;
import org.apache.hudi.common.table.log.block.HoodieCDCDataBlock;
import org.apache.hudi.common.table.log.block.HoodieLogBlock.HeaderMetadataType;
import org.apache.hudi.storage.StoragePath;
import org.apache.spark.sql.catalyst.InternalRow;
import org.jspecify.annotations.Nullable;

/** The records of change capture, in the form that a table's logging mode asks for. */
@SuppressWarnings("rawtypes") // As Hudi declares its records.
public final class ChangeRecords {
    private final HoodieCDCSupplementalLoggingMode mode;
    private final String instant;
    private final HudiSchema schema;
    private final UnaryOperator<Object> toAvro;

    /** The columns include the meta columns, which no image has. */
    public ChangeRecords(HoodieCDCSupplementalLoggingMode mode, Schema columns, String instant) {
        Schema image = Schemas.withoutMetaColumns(columns);
        this.mode = mode;
        this.instant = instant;
        this.schema = new HudiSchema(HoodieCDCUtils.schemaBySupplementalLoggingMode(mode, Schemas.hudi(image)));
        this.toAvro = AvroTypes.toAvro(Schemas.sparkRow(image), image);
    }

    public boolean holdsBefore() {
        return mode != HoodieCDCSupplementalLoggingMode.OP_KEY_ONLY;
    }

    public boolean holdsAfter() {
        return mode == HoodieCDCSupplementalLoggingMode.DATA_BEFORE_AFTER;
    }

    public HoodieRecord of(
            HoodieCDCOperation operation, String key, @Nullable InternalRow before, @Nullable InternalRow after) {
        String code = operation.getValue();
        return new HoodieAvroIndexedRecord(
                switch (mode) {
                    case OP_KEY_ONLY -> HoodieCDCUtils.cdcRecord(schema.get(), code, key);
                    case DATA_BEFORE -> HoodieCDCUtils.cdcRecord(schema.get(), code, key, image(before));
                    case DATA_BEFORE_AFTER ->
                        HoodieCDCUtils.cdcRecord(schema.get(), code, instant, image(before), image(after));
                });
    }

    /** Returns the file that took the block. */
    public StoragePath append(HoodieLogFormat.Writer log, List<HoodieRecord> records) throws IOException {
        Map<HeaderMetadataType, String> header = new HashMap<>(Map.of(
                HeaderMetadataType.INSTANT_TIME,
                instant,
                HeaderMetadataType.SCHEMA,
                schema.get().toString()));
        AppendResult result = BoundCall.LOG_APPEND.on(
                log, new HoodieCDCDataBlock(records, header, HoodieRecord.RECORD_KEY_METADATA_FIELD));
        return result.logFile().getPath();
    }

    private @Nullable GenericRecord image(@Nullable InternalRow row) {
        return row == null ? null : (GenericRecord) toAvro.apply(row);
    }
}
