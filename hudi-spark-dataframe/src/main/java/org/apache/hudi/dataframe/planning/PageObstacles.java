package org.apache.hudi.dataframe.planning;

import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.hudi.common.config.ConfigProperty;
import org.apache.hudi.common.config.HoodieStorageConfig;
import org.apache.hudi.common.model.HoodieFileFormat;
import org.apache.hudi.common.table.HoodieTableConfig;
import org.apache.hudi.config.HoodieWriteConfig;
import org.apache.hudi.dataframe.files.pages.FileSchema;
import org.apache.hudi.dataframe.plan.PageFormat;
import org.apache.hudi.dataframe.reasons.HudiHandle;
import org.apache.hudi.dataframe.reasons.Reason;
import org.apache.parquet.crypto.EncryptionPropertiesFactory;
import org.apache.parquet.hadoop.ParquetOutputFormat;

/** What keeps all the files of a write from being written by pages. */
final class PageObstacles {
    private PageObstacles() {}

    static Optional<Reason> of(
            HoodieWriteConfig config, HoodieTableConfig table, PageFormat format, Configuration hadoop) {
        if (table.getBaseFileFormat() != HoodieFileFormat.PARQUET) {
            return Optional.of(
                    HudiHandle.ORC.of(HoodieTableConfig.BASE_FILE_FORMAT.key() + "=" + table.getBaseFileFormat()));
        }
        if (table.isCDCEnabled()) {
            return Optional.of(HudiHandle.CHANGE_CAPTURE.of(HoodieTableConfig.CDC_ENABLED.key() + "=true"));
        }
        return writeSupport(config)
                .or(() -> ownClass(config, HoodieStorageConfig.HOODIE_PARQUET_CONFIG_INJECTOR_CLASS))
                .or(() -> inHadoop(hadoop))
                .or(() -> new FileSchema(format, hadoop).obstacle().map(HudiHandle.COLUMN_TYPE::of));
    }

    static Optional<Reason> writeSupport(HoodieWriteConfig config) {
        return ownClass(config, HoodieStorageConfig.HOODIE_AVRO_WRITE_SUPPORT_CLASS)
                .or(() -> ownClass(config, HoodieStorageConfig.HOODIE_PARQUET_SPARK_ROW_WRITE_SUPPORT_CLASS));
    }

    private static Optional<Reason> ownClass(HoodieWriteConfig config, ConfigProperty<String> option) {
        String stock = option.hasDefaultValue() ? option.defaultValue() : "";
        String value = config.getStringOrDefault(option, stock);
        return value.equals(stock)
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
