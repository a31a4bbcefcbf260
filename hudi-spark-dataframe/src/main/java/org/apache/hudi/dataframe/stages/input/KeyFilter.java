package org.apache.hudi.dataframe.stages.input;

import java.util.Arrays;
import java.util.Map;
import org.apache.hudi.avro.HoodieBloomFilterWriteSupport;
import org.apache.hudi.common.bloom.BloomFilterFactory;
import org.apache.hudi.common.bloom.BloomFilterTypeCode;
import org.apache.hudi.common.model.HoodieRecord;
import org.apache.hudi.dataframe.table.HashFilter;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.hadoop.metadata.ParquetMetadata;
import org.jspecify.annotations.Nullable;

/** Rules out files and stored keys that the batch cannot match, before they are read or shuffled. */
public final class KeyFilter {

    private final byte[] minKey;
    private final byte[] maxKey;
    private final String @Nullable [] keys;

    private final HashFilter hashes;

    KeyFilter(byte[] minKey, byte[] maxKey, int @Nullable [] hashes, String @Nullable [] keys) {
        this.minKey = minKey;
        this.maxKey = maxKey;
        this.keys = keys;
        this.hashes = hashes == null ? HashFilter.ALL : HashFilter.of(hashes);
    }

    public boolean mayContain(long keyHash) {
        return hashes.mayContain((int) keyHash);
    }

    /** Decides from a base file's footer whether its keys are worth reading. */
    public boolean mayMatch(ParquetMetadata footer) {
        boolean inRange = footer.getBlocks().stream()
                .flatMap(rowGroup -> rowGroup.getColumns().stream())
                .filter(chunk -> chunk.getPath().toDotString().equals(HoodieRecord.RECORD_KEY_METADATA_FIELD))
                .anyMatch(chunk -> overlaps(chunk.getStatistics()));
        Map<String, String> entries = footer.getFileMetaData().getKeyValueMetaData();
        String bloom = entries.get(HoodieBloomFilterWriteSupport.HOODIE_AVRO_BLOOM_FILTER_METADATA_KEY);
        String type = entries.getOrDefault(
                HoodieBloomFilterWriteSupport.HOODIE_BLOOM_FILTER_TYPE_CODE, BloomFilterTypeCode.SIMPLE.name());
        return inRange
                && (bloom == null
                        || keys == null
                        || Arrays.stream(keys).anyMatch(BloomFilterFactory.fromString(bloom, type)::mightContain));
    }

    private boolean overlaps(@Nullable Statistics<?> stored) {
        return stored == null
                || !stored.hasNonNullValue()
                || (Arrays.compareUnsigned(stored.getMinBytes(), maxKey) <= 0
                        && Arrays.compareUnsigned(stored.getMaxBytes(), minKey) >= 0);
    }
}
