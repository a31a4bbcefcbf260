package org.apache.hudi.dataframe.files.statistics;

import java.util.Map;
import org.apache.avro.Schema;
import org.apache.hudi.common.model.HoodieRecord;
import org.apache.hudi.dataframe.shim.HudiFiles;
import org.apache.hudi.metadata.HoodieIndexVersion;
import org.apache.hudi.metadata.HoodieTableMetadataUtil;
import org.apache.hudi.table.HoodieTable;

/** The columns that the table's statistics cover, with their types. */
public record IndexedColumns(Map<String, Schema> types, HoodieIndexVersion version) {
    /** In version 1 of the index, the client's type of record decides on decimals. A handle's type may be another. */
    public static final String RECORD_TYPE = "hoodie.dataframe.client.record.type";

    public static IndexedColumns of(HoodieTable<?, ?, ?, ?> table, Schema columns) {
        HoodieIndexVersion version = HoodieTableMetadataUtil.existingIndexVersionOrDefault(
                HoodieTableMetadataUtil.PARTITION_NAME_COLUMN_STATS, table.getMetaClient());
        HoodieRecord.HoodieRecordType records =
                table.getStorageConf().getEnum(RECORD_TYPE, HoodieRecord.HoodieRecordType.AVRO);
        return new IndexedColumns(HudiFiles.indexedColumns(table, columns, records, version), version);
    }
}
