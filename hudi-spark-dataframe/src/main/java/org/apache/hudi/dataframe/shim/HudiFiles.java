package org.apache.hudi.dataframe.shim;

import java.io.IOException;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.avro.Schema;
import org.apache.hudi.client.SparkTaskContextSupplier;
import org.apache.hudi.client.WriteStatus;
import org.apache.hudi.common.config.TypedProperties;
import org.apache.hudi.common.model.FileSlice;
import org.apache.hudi.common.model.HoodieFileFormat;
import org.apache.hudi.common.model.HoodieRecord;
import org.apache.hudi.common.model.WriteOperationType;
import org.apache.hudi.common.util.Option;
import org.apache.hudi.common.util.StringUtils;
import org.apache.hudi.config.HoodieWriteConfig;
import org.apache.hudi.exception.HoodieUpsertException;
import org.apache.hudi.io.HoodieMergeHandle;
import org.apache.hudi.io.HoodieWriteMergeHandle;
import org.apache.hudi.io.IOUtils;
import org.apache.hudi.keygen.factory.HoodieSparkKeyGeneratorFactory;
import org.apache.hudi.metadata.HoodieIndexVersion;
import org.apache.hudi.metadata.HoodieTableMetadataUtil;
import org.apache.hudi.table.HoodieSparkTable;
import org.apache.hudi.table.HoodieTable;
import org.apache.hudi.util.Lazy;

/** Sets up Hudi's own file handles, in a task. */
@SuppressWarnings({"rawtypes", "unchecked"}) // Hudi's handles mix raw and generic types.
public final class HudiFiles {
    private HudiFiles() {}

    /** Handles take their options from their table. The client's config stays as it is, for table services. */
    public static HoodieTable<?, ?, ?, ?> withOptions(HoodieTable<?, ?, ?, ?> table, Map<String, String> options) {
        TypedProperties props = TypedProperties.copy(table.getConfig().getProps());
        props.putAll(options);
        HoodieWriteConfig config =
                HoodieWriteConfig.newBuilder().withProperties(props).build();
        config.setViewStorageConfig(table.getConfig().getViewStorageConfig());
        return HoodieSparkTable.create(config, table.getContext(), table.getMetaClient());
    }

    /** Writes the next version of a slice's base file. It is read as Spark rows if the records are. */
    public static List<WriteStatus> merge(
            HoodieTable table,
            WriteOperationType operation,
            String instant,
            FileSlice slice,
            Iterator<HoodieRecord> records) {
        HoodieWriteConfig config = table.getConfig();
        HoodieMergeHandle handle = BoundCall.MERGE_HANDLE.on(
                null,
                operation,
                config,
                instant,
                table,
                BoundCall.MERGE_CONTEXT.exists() ? BoundCall.MERGE_CONTEXT.<Object>on(null, records) : records,
                slice.getPartitionPath(),
                slice.getFileId(),
                new SparkTaskContextSupplier(),
                HoodieSparkKeyGeneratorFactory.createBaseKeyGenerator(config));
        if (config.getRecordMerger().getRecordType() == HoodieRecord.HoodieRecordType.SPARK
                && handle instanceof HoodieWriteMergeHandle merging) {
            String history = config.getInternalSchema();
            merging.setReaderContext(
                    new HudiReaders(table.getMetaClient(), StringUtils.nonEmpty(history) ? history : null)
                            .context(Schemas.parse(config.getWriteSchema())));
        }
        try {
            return IOUtils.runMerge(handle, instant, slice.getFileId()).next();
        } catch (IOException e) {
            throw new HoodieUpsertException("Cannot merge file group " + slice.getFileGroupId(), e);
        }
    }

    /** The columns that the table's statistics cover, with their types. Hudi has none for other files than Parquet. */
    public static Map<String, Schema> indexedColumns(
            HoodieTable<?, ?, ?, ?> table,
            Schema columns,
            HoodieRecord.HoodieRecordType records,
            HoodieIndexVersion version) {
        Map<String, Schema> indexed = new LinkedHashMap<>();
        if (table.getBaseFileFormat() == HoodieFileFormat.PARQUET
                && table.getConfig().isMetadataColumnStatsIndexEnabled()) {
            HoodieTableMetadataUtil.getColumnsToIndex(
                            table.getMetaClient().getTableConfig(),
                            table.getConfig().getMetadataConfig(),
                            Lazy.eagerly(Option.of(Schemas.hudi(columns))),
                            Option.of(records),
                            version)
                    .forEach((name, type) -> indexed.put(name, Schemas.avro(type)));
        }
        return indexed;
    }
}
