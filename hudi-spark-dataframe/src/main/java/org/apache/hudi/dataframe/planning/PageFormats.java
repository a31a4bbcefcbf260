package org.apache.hudi.dataframe.planning;

import org.apache.avro.Schema;
import org.apache.hudi.common.config.HoodieStorageConfig;
import org.apache.hudi.common.model.HoodieRecord;
import org.apache.hudi.common.util.StringUtils;
import org.apache.hudi.config.HoodieWriteConfig;
import org.apache.hudi.dataframe.plan.PageFormat;
import org.apache.hudi.dataframe.shim.Schemas;
import org.apache.hudi.io.storage.HoodieFileWriterFactory;
import org.apache.parquet.avro.AvroWriteSupport;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;

/** Reads the shape of a write's Parquet files. */
public final class PageFormats {
    private PageFormats() {}

    /** The schema is that of the files, without the meta columns. */
    public static PageFormat of(HoodieWriteConfig config, Schema schema) {
        String codec = config.getParquetCompressionCodec();
        // With Spark's record merger the legacy writer is Spark's too, whose lists can hold nulls.
        boolean threeLevels = usesSparkRecords(config)
                || !config.getProps().getBoolean(AvroWriteSupport.WRITE_OLD_LIST_STRUCTURE, true);
        return new PageFormat(
                Schemas.withMetaColumns(schema),
                Schemas.sparkRow(schema),
                StringUtils.nonEmpty(config.getInternalSchema()) ? config.getInternalSchema() : null,
                config.populateMetaFields() ? PageFormat.MetaColumns.FILLED : PageFormat.MetaColumns.NULL,
                threeLevels ? PageFormat.Lists.THREE_LEVELS : PageFormat.Lists.AS_CONFIGURED,
                codec.isEmpty() ? CompressionCodecName.UNCOMPRESSED : CompressionCodecName.fromConf(codec),
                config.getParquetBlockSize(),
                config.getParquetPageSize(),
                config.parquetDictionaryEnabled(),
                HoodieFileWriterFactory.enableBloomFilter(config.populateMetaFields(), config)
                        ? new PageFormat.Bloom(
                                config.getStringOrDefault(HoodieStorageConfig.BLOOM_FILTER_TYPE),
                                config.getIntOrDefault(HoodieStorageConfig.BLOOM_FILTER_NUM_ENTRIES_VALUE),
                                config.getDoubleOrDefault(HoodieStorageConfig.BLOOM_FILTER_FPP_VALUE),
                                config.getDynamicBloomFilterMaxNumEntries())
                        : null);
    }

    static boolean usesSparkRecords(HoodieWriteConfig config) {
        return config.getRecordMerger().getRecordType() == HoodieRecord.HoodieRecordType.SPARK;
    }
}
