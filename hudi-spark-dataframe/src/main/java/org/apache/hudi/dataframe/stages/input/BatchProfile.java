package org.apache.hudi.dataframe.stages.input;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import org.apache.hudi.dataframe.accounting.Tally;
import org.apache.hudi.dataframe.plan.Locator;
import org.apache.hudi.dataframe.shim.Catalyst;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.unsafe.Platform;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** What the first shuffle's map stage learns about the batch in passing, so that no second pass is needed. */
public final class BatchProfile implements Tally.Report<BatchProfile>, Locator.BatchFacts {
    private static final long serialVersionUID = 1L;

    /** Above this many rows the driver keeps no key hashes, and every stored key of a touched partition is joined. */
    private static final int MAX_HASHES = 8 << 20;

    private static final int MAX_KEYS = 1000;

    /** Spark 4 reads the environment in every call of the text's own {@code compareTo}. */
    private static final Comparator<Object> TEXT_ORDER = Catalyst.comparator(DataTypes.StringType);

    private final int maxHashes;
    private final HashSet<UTF8String> partitions = new HashSet<>();
    private long rows;
    private boolean hasDeletes;
    private boolean hasHighCharacters;
    private @Nullable UTF8String minKey;
    private @Nullable UTF8String maxKey;
    private @Nullable ArrayList<String> keys = new ArrayList<>();
    private int @Nullable [] hashes = new int[64];

    /** @param tasks the number of profiles that will be added up */
    BatchProfile(int tasks) {
        this.maxHashes = Math.min(MAX_HASHES, MAX_HASHES / Math.max(1, tasks) * 4);
    }

    void observe(InternalRow row) {
        UTF8String partition = row.getUTF8String(BatchColumn.PARTITION.index());
        if (!partitions.contains(partition)) {
            partitions.add(partition.copy());
        }
        UTF8String key = row.getUTF8String(BatchColumn.KEY.index());
        widenRange(key);
        hasDeletes |= row.getBoolean(BatchColumn.IS_DELETE.index());
        for (int i = 0; i < key.numBytes(); i++) {
            hasHighCharacters |= (Platform.getByte(key.getBaseObject(), key.getBaseOffset() + i) & 0xFF) >= 0xEE;
        }
        reserve(1);
        if (hashes != null) {
            hashes[(int) rows] = (int) row.getLong(BatchColumn.KEY_HASH.index());
        }
        if (keys != null) {
            keys.add(key.toString());
        }
        rows++;
    }

    @Override
    public void add(BatchProfile other) {
        if (other.minKey == null || other.maxKey == null) {
            return;
        }
        partitions.addAll(other.partitions);
        widenRange(other.minKey);
        widenRange(other.maxKey);
        hasDeletes |= other.hasDeletes;
        hasHighCharacters |= other.hasHighCharacters;
        reserve(other.rows);
        if (hashes != null && other.hashes != null) {
            System.arraycopy(other.hashes, 0, hashes, (int) rows, (int) other.rows);
        } else {
            hashes = null;
        }
        if (keys != null && other.keys != null) {
            keys.addAll(other.keys);
        }
        rows += other.rows;
    }

    private void reserve(long more) {
        long needed = rows + more;
        if (needed > MAX_KEYS) {
            keys = null;
        }
        if (needed > maxHashes) {
            hashes = null;
        } else if (hashes != null && needed > hashes.length) {
            hashes = Arrays.copyOf(hashes, (int) Math.min(maxHashes, needed + needed / 2));
        }
    }

    private void widenRange(UTF8String key) {
        if (minKey == null || TEXT_ORDER.compare(key, minKey) < 0) {
            minKey = key.copy();
        }
        if (maxKey == null || TEXT_ORDER.compare(key, maxKey) > 0) {
            maxKey = key.copy();
        }
    }

    @Override
    public long fingerprint() {
        return rows;
    }

    public List<String> partitions() {
        return partitions.stream().map(UTF8String::toString).distinct().sorted().toList();
    }

    public boolean isEmpty() {
        return rows == 0;
    }

    @Override
    public boolean hasDeletes() {
        return hasDeletes;
    }

    @Override
    public boolean hasHighCharacters() {
        return hasHighCharacters;
    }

    /** Only a small batch's keys go along to be tested against bloom filters. */
    public KeyFilter keyFilter(Locator.KeyScan.FileTest test) {
        boolean withKeys = test == Locator.KeyScan.FileTest.KEY_RANGE_AND_BLOOM_FILTER;
        return new KeyFilter(
                Objects.requireNonNull(minKey).getBytes(),
                Objects.requireNonNull(maxKey).getBytes(),
                hashes == null ? null : Arrays.copyOf(hashes, (int) rows),
                withKeys && keys != null ? keys.toArray(String[]::new) : null);
    }
}
