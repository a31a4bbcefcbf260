package org.apache.hudi.dataframe.table;

import java.util.Map;
import java.util.function.Supplier;
import org.apache.hudi.avro.HoodieBloomFilterWriteSupport;
import org.apache.hudi.common.bloom.BloomFilter;
import org.apache.hudi.common.bloom.BloomFilterFactory;
import org.apache.hudi.common.bloom.BloomFilterTypeCode;
import org.apache.hudi.common.model.HoodieRecord;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.hadoop.metadata.ParquetMetadata;

/** Decides from a base file's footer whether its keys are worth reading. */
public interface FileFilter {
    boolean overlaps(byte[] minKey, byte[] maxKey);

    boolean passes(Supplier<BloomFilter> storedKeys);

    default boolean mayMatch(ParquetMetadata footer) {
        boolean inRange = footer.getBlocks().stream()
                .flatMap(rowGroup -> rowGroup.getColumns().stream())
                .filter(chunk -> chunk.getPath().toDotString().equals(HoodieRecord.RECORD_KEY_METADATA_FIELD))
                .anyMatch(chunk -> {
                    Statistics<?> keys = chunk.getStatistics();
                    return keys == null || !keys.hasNonNullValue() || overlaps(keys.getMinBytes(), keys.getMaxBytes());
                });
        Map<String, String> entries = footer.getFileMetaData().getKeyValueMetaData();
        String bloom = entries.get(HoodieBloomFilterWriteSupport.HOODIE_AVRO_BLOOM_FILTER_METADATA_KEY);
        String type = entries.getOrDefault(
                HoodieBloomFilterWriteSupport.HOODIE_BLOOM_FILTER_TYPE_CODE, BloomFilterTypeCode.SIMPLE.name());
        return inRange && (bloom == null || passes(() -> BloomFilterFactory.fromString(bloom, type)));
    }
}
