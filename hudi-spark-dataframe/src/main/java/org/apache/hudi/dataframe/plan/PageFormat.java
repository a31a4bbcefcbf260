package org.apache.hudi.dataframe.plan;

import java.io.Serializable;
import java.util.List;
import org.apache.avro.Schema;
import org.apache.hadoop.conf.Configuration;
import org.apache.hudi.common.table.cdc.HoodieCDCSupplementalLoggingMode;
import org.apache.hudi.dataframe.parquet.FileSettings;
import org.apache.hudi.dataframe.parquet.gzip.GzipEffort;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * The Parquet base files of a write, as the legacy writer would shape them.
 *
 * @param schema with the meta columns
 * @param dataType the same without them
 * @param schemaHistory under schema-on-read, the columns' ids as JSON
 * @param promotions the columns that get another type than the table has had
 * @param changeLog what change capture records beside the next version of a file, if the table has it
 */
public record PageFormat(
        Schema schema,
        StructType dataType,
        @Nullable String schemaHistory,
        List<Promotion> promotions,
        @Nullable HoodieCDCSupplementalLoggingMode changeLog,
        MetaColumns metaColumns,
        Lists lists,
        CompressionCodecName codec,
        long rowGroupBytes,
        int pageBytes,
        boolean dictionaries,
        @Nullable Bloom bloom)
        implements Serializable {

    public enum MetaColumns {
        FILLED,
        NULL
    }

    public enum Lists {
        /** As the Hadoop configuration says: by default in two levels, which hold no null. */
        AS_CONFIGURED,
        THREE_LEVELS
    }

    /** The bloom filter of keys in each file's footer. */
    public record Bloom(String type, int keys, double errorRate, int maxKeys) implements Serializable {}

    public FileSettings settings(Configuration hadoop) {
        return new FileSettings(
                codec,
                rowGroupBytes,
                pageBytes,
                ParquetProperties.DEFAULT_PAGE_ROW_COUNT_LIMIT,
                dictionaries,
                hadoop,
                new GzipEffort());
    }
}
