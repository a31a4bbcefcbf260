package org.apache.hudi.dataframe.files.pages;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.hudi.common.bloom.BloomFilter;
import org.apache.hudi.common.bloom.BloomFilterFactory;
import org.apache.hudi.common.bloom.BloomFilterTypeCode;
import org.apache.hudi.dataframe.plan.PageFormat;

/**
 * Hudi's bloom filter in its serialized form, bit for bit. Hudi's own class cannot go on from a stored filter, as it
 * forgets its size limit, and hashes one key at a time.
 *
 * <p>A simple filter is one row: a header and its bits. A dynamic one is the same header, three counts, and then rows;
 * it adds a row whenever the last is full, and past its limit deals keys out to all rows in turn.
 */
final class BloomBits {
    /** Version, number of hashes, hash type and bits per row. */
    private static final int HEADER = 13;

    private static final int HASHES_AT = 4;
    private static final int BITS_AT = 9;

    /** Keys per row, keys since the last row was added, and rows. */
    private static final int COUNTS = 12;

    /** The start of an empty filter of each configuration. Hudi takes longer to serialize one than we to merge a small file. */
    private static final Map<PageFormat.Bloom, byte[]> EMPTY_FILTERS = new ConcurrentHashMap<>();

    private final boolean dynamic;
    private final byte[] header;
    private final int rowBytes;
    private final int keysPerRow;
    private final int maxRows;
    private final KeyHasher hasher;
    private final List<byte[]> rows = new ArrayList<>();
    private int keysInLastRow;

    /** An empty filter of the configured shape. */
    BloomBits(PageFormat.Bloom shape) {
        ByteBuffer empty = ByteBuffer.wrap(EMPTY_FILTERS.computeIfAbsent(shape, BloomBits::emptyFilter));
        int bits = empty.getInt(BITS_AT);
        this.dynamic = shape.type().equalsIgnoreCase(BloomFilterTypeCode.DYNAMIC_V0.name());
        this.header = Arrays.copyOf(empty.array(), HEADER);
        this.rowBytes = (int) ((bits + 7L) / 8);
        this.keysPerRow = dynamic ? empty.getInt(HEADER) : Integer.MAX_VALUE;
        this.maxRows = dynamic ? rowsFor(shape.maxKeys()) : 1;
        this.hasher = new KeyHasher(empty.getInt(HASHES_AT), bits);
        rows.add(new byte[rowBytes]);
    }

    private static byte[] emptyFilter(PageFormat.Bloom shape) {
        BloomFilter empty =
                BloomFilterFactory.createBloomFilter(shape.keys(), shape.errorRate(), shape.maxKeys(), shape.type());
        return Arrays.copyOf(Base64.getDecoder().decode(empty.serializeToString()), HEADER + COUNTS);
    }

    boolean isDynamic() {
        return dynamic;
    }

    /**
     * Goes on from a stored filter, unless it has another shape or holds a key that is gone, which it would give away.
     *
     * @param storedKeys the rows of the filter's file
     * @param liveKeys how many of them remain
     */
    boolean resume(String serialized, long storedKeys, long liveKeys) {
        ByteBuffer stored = ByteBuffer.wrap(Base64.getDecoder().decode(serialized));
        int start = dynamic ? HEADER + COUNTS : 0;
        int count = (stored.limit() - start) / (HEADER + rowBytes);
        if (count < 1
                || count > maxRows
                || stored.limit() != serializedBytes(count)
                || !Arrays.equals(stored.array(), 0, HEADER, header, 0, HEADER)) {
            return false;
        }
        int inLastRow = dynamic ? stored.getInt(HEADER + Integer.BYTES) : 0;
        // A dynamic filter counts its keys, and so tells if an earlier version has lost some.
        boolean fits = liveKeys == storedKeys
                && (!dynamic
                        || (stored.getInt(HEADER) == keysPerRow
                                && (count - 1L) * keysPerRow + inLastRow == liveKeys
                                && count == Math.min(rowsFor(liveKeys), maxRows)));
        if (fits) {
            rows.clear();
            for (int at = start + HEADER; at < stored.limit(); at += HEADER + rowBytes) {
                rows.add(Arrays.copyOfRange(stored.array(), at, at + rowBytes));
            }
            keysInLastRow = inLastRow;
        }
        return fits;
    }

    void add(byte[] key, int length) {
        if (keysInLastRow >= keysPerRow && rows.size() < maxRows) {
            rows.add(new byte[rowBytes]);
            keysInLastRow = 0;
        }
        int surplus = keysInLastRow++ - keysPerRow;
        hasher.add(key, length, rows.get(surplus < 0 ? rows.size() - 1 : Math.max(surplus - 1, 0) % rows.size()));
    }

    /** The length that {@link #serialize} has for a filter of so many keys. */
    long serializedLength(long keys) {
        return serializedBytes(Math.min(rowsFor(keys), maxRows)) * 4 / 3;
    }

    String serialize() {
        hasher.flush();
        ByteBuffer out = ByteBuffer.allocate(Math.toIntExact(serializedBytes(rows.size())));
        if (dynamic) {
            out.put(header).putInt(keysPerRow).putInt(keysInLastRow).putInt(rows.size());
        }
        rows.forEach(row -> out.put(header).put(row));
        return Base64.getEncoder().encodeToString(out.array());
    }

    private long serializedBytes(int rowCount) {
        return (dynamic ? HEADER + COUNTS : 0) + (long) rowCount * (HEADER + rowBytes);
    }

    private int rowsFor(long keys) {
        return (int) Math.max(1, (keys + keysPerRow - 1) / keysPerRow);
    }
}
