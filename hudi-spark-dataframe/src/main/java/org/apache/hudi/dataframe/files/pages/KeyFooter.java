package org.apache.hudi.dataframe.files.pages;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.apache.hudi.avro.HoodieBloomFilterWriteSupport.HOODIE_AVRO_BLOOM_FILTER_METADATA_KEY;
import static org.apache.hudi.avro.HoodieBloomFilterWriteSupport.HOODIE_BLOOM_FILTER_TYPE_CODE;
import static org.apache.hudi.avro.HoodieBloomFilterWriteSupport.HOODIE_MAX_RECORD_KEY_FOOTER;
import static org.apache.hudi.avro.HoodieBloomFilterWriteSupport.HOODIE_MIN_RECORD_KEY_FOOTER;

import java.io.IOException;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.hudi.common.bloom.BloomFilterTypeCode;
import org.apache.hudi.dataframe.parquet.ColumnProbe;
import org.apache.hudi.dataframe.plan.PageFormat;
import org.apache.spark.unsafe.Platform;
import org.apache.spark.unsafe.types.UTF8String;

/**
 * The bloom filter and key range in a base file's footer. Both are taken over from the last version where that is
 * right, and otherwise built from its surviving keys. Deletes come before appends, so the first append can decide.
 */
final class KeyFooter {
    private final BloomBits bloom;
    private final KeyRange range = new KeyRange();
    private final Map<String, String> storedFooter;
    private final int storedRows;
    private final ColumnProbe storedKeys;
    private final BitSet deleted = new BitSet();

    /** The stored least and greatest key, while both are known to be right. */
    private List<UTF8String> storedBounds;

    private boolean storedKeysAdded;
    private byte[] buffer = new byte[64];

    KeyFooter(PageFormat.Bloom shape, Map<String, String> storedFooter, long storedRows, ColumnProbe storedKeys) {
        this.bloom = new BloomBits(shape);
        this.storedFooter = storedFooter;
        this.storedRows = Math.toIntExact(storedRows);
        this.storedKeys = storedKeys;
        this.storedKeysAdded = storedRows == 0;
        this.storedBounds = Stream.of(HOODIE_MIN_RECORD_KEY_FOOTER, HOODIE_MAX_RECORD_KEY_FOOTER)
                .flatMap(key -> Stream.ofNullable(storedFooter.get(key)))
                .filter(KeyRange::isUnambiguous)
                .map(bound -> UTF8String.fromBytes(bound.getBytes(UTF_8)))
                .toList();
    }

    void delete(long position, UTF8String key) {
        deleted.set((int) position);
        if (storedBounds.contains(key)) {
            storedBounds = List.of();
        }
    }

    void append(UTF8String key) throws IOException {
        addStoredKeys();
        int length = load(key);
        bloom.add(buffer, length);
        range.add(buffer, length);
    }

    long estimatedBytes(long rows) {
        return bloom.serializedLength(rows);
    }

    void addTo(Map<String, String> footer) throws IOException {
        addStoredKeys();
        footer.put(HOODIE_AVRO_BLOOM_FILTER_METADATA_KEY, bloom.serialize());
        if (bloom.isDynamic()) {
            footer.put(HOODIE_BLOOM_FILTER_TYPE_CODE, BloomFilterTypeCode.DYNAMIC_V0.name());
        }
        range.addTo(footer);
    }

    private void addStoredKeys() throws IOException {
        if (storedKeysAdded) {
            return;
        }
        storedKeysAdded = true;
        String storedBloom = storedFooter.get(HOODIE_AVRO_BLOOM_FILTER_METADATA_KEY);
        boolean resumed =
                storedBloom != null && bloom.resume(storedBloom, storedRows, storedRows - deleted.cardinality());
        if (resumed && storedBounds.size() == 2) {
            storedBounds.forEach(bound -> range.add(bound.getBytes(), bound.numBytes()));
            return;
        }
        for (int row = deleted.nextClearBit(0); row < storedRows; row = deleted.nextClearBit(row + 1)) {
            if (storedKeys.stored(row) instanceof UTF8String key) {
                int length = load(key);
                range.add(buffer, length);
                if (!resumed) {
                    bloom.add(buffer, length);
                }
            }
        }
    }

    private int load(UTF8String key) {
        if (buffer.length < key.numBytes()) {
            buffer = new byte[2 * key.numBytes()];
        }
        key.writeToMemory(buffer, Platform.BYTE_ARRAY_OFFSET);
        return key.numBytes();
    }
}
