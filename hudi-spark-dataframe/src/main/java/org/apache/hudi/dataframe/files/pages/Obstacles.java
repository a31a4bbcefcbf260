package org.apache.hudi.dataframe.files.pages;

import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hudi.HoodieSchemaConversionUtils;
import org.apache.hudi.common.config.ConfigProperty;
import org.apache.hudi.common.config.HoodieStorageConfig;
import org.apache.hudi.common.model.HoodieBaseFile;
import org.apache.hudi.common.model.HoodieFileFormat;
import org.apache.hudi.common.schema.HoodieSchema;
import org.apache.hudi.common.schema.HoodieSchemaType;
import org.apache.hudi.common.table.HoodieTableConfig;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.common.util.InternalSchemaCache;
import org.apache.hudi.config.HoodieWriteConfig;
import org.apache.hudi.dataframe.parquet.MergingWriter;
import org.apache.hudi.internal.schema.InternalSchema;
import org.apache.hudi.internal.schema.utils.SerDeHelper;
import org.apache.parquet.crypto.EncryptionPropertiesFactory;
import org.apache.parquet.hadoop.ParquetOutputFormat;
import org.apache.spark.sql.types.StructType;

/** What keeps a table, or one of its files, from being written by pages. */
final class Obstacles {
    private Obstacles() {}

    static Optional<String> of(HoodieWriteConfig config, HoodieTableConfig tableConfig, Configuration hadoopConf) {
        return inTable(tableConfig)
                .or(() -> tableConfig.isCDCEnabled()
                        ? setting(HoodieTableConfig.CDC_ENABLED.key(), true)
                        : Optional.empty())
                .or(() -> inOptions(config))
                .or(() -> inHadoop(hadoopConf))
                .or(() -> inSchema(config, hadoopConf));
    }

    static Optional<String> inHadoop(Configuration hadoopConf) {
        String factory = hadoopConf.get(EncryptionPropertiesFactory.CRYPTO_FACTORY_CLASS_PROPERTY_NAME);
        if (factory != null) {
            return setting(EncryptionPropertiesFactory.CRYPTO_FACTORY_CLASS_PROPERTY_NAME, factory);
        }
        for (Map.Entry<String, String> entry : hadoopConf) {
            if (entry.getKey().startsWith(ParquetOutputFormat.BLOOM_FILTER_EXPECTED_NDV)
                    || (entry.getKey().startsWith(ParquetOutputFormat.BLOOM_FILTER_ENABLED)
                            && Boolean.parseBoolean(entry.getValue()))) {
                return setting(entry.getKey(), entry.getValue());
            }
        }
        return Optional.empty();
    }

    /** Whether the file's rows are elsewhere, or its columns cannot be matched by name. */
    static boolean inFile(HoodieWriteConfig config, HoodieTableMetaClient metaClient, HoodieBaseFile base) {
        if (base.getBootstrapBaseFile().isPresent()
                || !base.getFileName().endsWith(HoodieFileFormat.PARQUET.getFileExtension())) {
            return true;
        }
        InternalSchema current =
                SerDeHelper.fromJson(config.getInternalSchema()).orElse(InternalSchema.getEmptyInternalSchema());
        if (current.isEmptySchema()) {
            return false;
        }
        InternalSchema stored =
                InternalSchemaCache.getInternalSchemaByVersionId(Long.parseLong(base.getCommitTime()), metaClient);
        return stored.isEmptySchema()
                || stored.getAllColsFullName().stream().anyMatch(name -> {
                    int id = stored.findIdByName(name);
                    int currentId = current.findIdByName(name);
                    return currentId < 0 ? current.getAllIds().contains(id) : currentId != id;
                });
    }

    static Optional<String> inTable(HoodieTableConfig tableConfig) {
        if (tableConfig.getBaseFileFormat() != HoodieFileFormat.PARQUET) {
            return setting(HoodieTableConfig.BASE_FILE_FORMAT.key(), tableConfig.getBaseFileFormat());
        }
        return tableConfig.isMultipleBaseFileFormatsEnabled()
                ? setting(HoodieTableConfig.MULTIPLE_BASE_FILE_FORMATS_ENABLE.key(), true)
                : Optional.empty();
    }

    private static Optional<String> inOptions(HoodieWriteConfig config) {
        if (config.allowOperationMetadataField()) {
            return setting(HoodieWriteConfig.ALLOW_OPERATION_METADATA_FIELD.key(), true);
        }
        return Stream.of(
                        HoodieStorageConfig.HOODIE_AVRO_WRITE_SUPPORT_CLASS,
                        HoodieStorageConfig.HOODIE_PARQUET_SPARK_ROW_WRITE_SUPPORT_CLASS,
                        HoodieStorageConfig.HOODIE_PARQUET_CONFIG_INJECTOR_CLASS)
                .flatMap(option -> customClass(config, option).stream())
                .findFirst();
    }

    private static Optional<String> customClass(HoodieWriteConfig config, ConfigProperty<String> option) {
        String stock = option.hasDefaultValue() ? option.defaultValue() : "";
        String value = config.getStringOrDefault(option, stock);
        return value.equals(stock) ? Optional.empty() : setting(option.key(), value);
    }

    static Optional<String> inSchema(HoodieWriteConfig config, Configuration hadoopConf) {
        FileSchema schema = new FileSchema(config, hadoopConf);
        return Stream.of(HoodieSchemaType.VECTOR, HoodieSchemaType.VARIANT, HoodieSchemaType.BLOB)
                .filter(schema::has)
                .map(type -> "a column of type " + type)
                .findFirst()
                .or(() -> {
                    StructType dataType = HoodieSchemaConversionUtils.convertHoodieSchemaToStructType(
                            HoodieSchema.parse(config.getWriteSchema()));
                    return MergingWriter.obstacle(schema.parquet(), MetaRow.typeOf(dataType));
                });
    }

    private static Optional<String> setting(String key, Object value) {
        return Optional.of(key + "=" + value);
    }
}
