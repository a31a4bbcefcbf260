package org.apache.hudi.dataframe.parquet;

import org.apache.hadoop.conf.Configuration;
import org.apache.hudi.dataframe.parquet.gzip.GzipEffort;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;

/**
 * How a file is to be laid out.
 *
 * @param pageBytes the uncompressed size at which a data page ends and a dictionary stops growing
 * @param hadoopConf where codecs find their settings, such as a compression level
 * @param gzip learns from each page, so the files of one task share it
 */
public record FileSettings(
        CompressionCodecName codec,
        long rowGroupBytes,
        int pageBytes,
        int pageRows,
        boolean dictionaries,
        Configuration hadoopConf,
        GzipEffort gzip) {
    public FileSettings {
        if (rowGroupBytes <= 0 || pageBytes <= 0 || pageRows <= 0) {
            throw new IllegalArgumentException("Cannot write row groups of " + rowGroupBytes + " bytes with pages of "
                    + pageBytes + " bytes and " + pageRows + " rows: each must be positive");
        }
    }
}
