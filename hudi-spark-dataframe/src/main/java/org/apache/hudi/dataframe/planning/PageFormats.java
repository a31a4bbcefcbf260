package org.apache.hudi.dataframe.planning;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.avro.Schema;
import org.apache.hadoop.conf.Configuration;
import org.apache.hudi.common.config.ConfigProperty;
import org.apache.hudi.common.config.HoodieStorageConfig;
import org.apache.hudi.common.model.HoodieFileFormat;
import org.apache.hudi.common.model.HoodieRecord;
import org.apache.hudi.common.table.HoodieTableConfig;
import org.apache.hudi.common.util.StringUtils;
import org.apache.hudi.config.HoodieWriteConfig;
import org.apache.hudi.dataframe.files.pages.FileSchema;
import org.apache.hudi.dataframe.plan.PageFormat;
import org.apache.hudi.dataframe.plan.Promotion;
import org.apache.hudi.dataframe.reasons.HudiHandle;
import org.apache.hudi.dataframe.reasons.Reason;
import org.apache.hudi.dataframe.shim.HudiLine;
import org.apache.hudi.dataframe.shim.Schemas;
import org.apache.hudi.io.storage.HoodieFileWriterFactory;
import org.apache.parquet.avro.AvroWriteSupport;
import org.apache.parquet.crypto.EncryptionPropertiesFactory;
import org.apache.parquet.hadoop.ParquetOutputFormat;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.jspecify.annotations.Nullable;

/** Reads the shape of a write's Parquet files, and whether the page engine can give them that shape. */
public final class PageFormats {
    private PageFormats() {}

    /**
     * What the files hold.
     *
     * @param schema without the meta columns
     * @param history under schema-on-read, the columns' ids as JSON
     */
    public record Content(
            Schema schema, @Nullable String history, List<Promotion> promotions, PageFormat.Lists lists) {}

    public static PageFormat of(HoodieWriteConfig config, HoodieTableConfig table, Content content) {
        String codec = config.getParquetCompressionCodec();
        // With Spark's record merger the legacy writer is Spark's too, whose lists can hold nulls.
        boolean threeLevels = usesSparkRecords(config)
                || !config.getProps().getBoolean(AvroWriteSupport.WRITE_OLD_LIST_STRUCTURE, true);
        return new PageFormat(
                Schemas.withMetaColumns(content.schema()),
                Schemas.sparkRow(content.schema()),
                StringUtils.nonEmpty(content.history()) ? content.history() : null,
                content.promotions(),
                table.isCDCEnabled() ? table.cdcSupplementalLoggingMode() : null,
                config.populateMetaFields() ? PageFormat.MetaColumns.FILLED : PageFormat.MetaColumns.NULL,
                threeLevels ? PageFormat.Lists.THREE_LEVELS : content.lists(),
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

    /** What keeps all the files of a write from being written by pages. */
    static Optional<Reason> obstacle(
            HoodieWriteConfig config, HoodieTableConfig table, PageFormat format, Configuration hadoop) {
        if (table.getBaseFileFormat() != HoodieFileFormat.PARQUET) {
            return Optional.of(
                    HudiHandle.ORC.of(HoodieTableConfig.BASE_FILE_FORMAT.key() + "=" + table.getBaseFileFormat()));
        }

        return writeSupport(config)
                .or(() -> HudiLine.PARQUET_CONFIG_INJECTOR.flatMap(option -> ownClass(config, option)))
                .or(() -> inHadoop(hadoop))
                .or(() -> new FileSchema(format, hadoop).obstacle().map(HudiHandle.COLUMN_TYPE::of));
    }

    static Optional<Reason> writeSupport(HoodieWriteConfig config) {
        return ownClass(config, HoodieStorageConfig.HOODIE_AVRO_WRITE_SUPPORT_CLASS)
                .or(() -> ownClass(config, HoodieStorageConfig.HOODIE_PARQUET_SPARK_ROW_WRITE_SUPPORT_CLASS));
    }

    private static Optional<Reason> ownClass(HoodieWriteConfig config, ConfigProperty<String> option) {
        String standard = option.hasDefaultValue() ? option.defaultValue() : "";
        String value = config.getStringOrDefault(option, standard);
        return value.equals(standard)
                ? Optional.empty()
                : Optional.of(HudiHandle.WRITE_SUPPORT.of(option.key() + "=" + value));
    }

    private static Optional<Reason> inHadoop(Configuration hadoop) {
        for (Map.Entry<String, String> entry : hadoop) {
            String key = entry.getKey();
            if (key.equals(EncryptionPropertiesFactory.CRYPTO_FACTORY_CLASS_PROPERTY_NAME)) {
                return Optional.of(HudiHandle.ENCRYPTION.of(key + "=" + entry.getValue()));
            }
            if (key.startsWith(ParquetOutputFormat.BLOOM_FILTER_EXPECTED_NDV)
                    || (key.startsWith(ParquetOutputFormat.BLOOM_FILTER_ENABLED)
                            && Boolean.parseBoolean(entry.getValue()))) {
                return Optional.of(HudiHandle.PARQUET_BLOOM_FILTER.of(key + "=" + entry.getValue()));
            }
        }
        return Optional.empty();
    }
}
