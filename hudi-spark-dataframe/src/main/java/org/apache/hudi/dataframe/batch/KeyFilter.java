package org.apache.hudi.dataframe.batch;

import java.util.Arrays;
import java.util.function.Supplier;
import org.apache.hudi.common.bloom.BloomFilter;
import org.apache.hudi.dataframe.table.StoredKeyReader;
import org.jspecify.annotations.Nullable;

/** Rules out files and stored keys that the batch cannot match, before they are read or shuffled. */
public final class KeyFilter implements StoredKeyReader.FileFilter {
    private static final int KEYS_PER_WORD = 4;

    private final byte[] minKey;
    private final byte[] maxKey;
    private final String @Nullable [] keys;

    /** A bloom filter that sets two bits of one word for each key, so that a probe is one memory access. */
    private final long[] words;

    KeyFilter(byte[] minKey, byte[] maxKey, int @Nullable [] hashes, String @Nullable [] keys) {
        this.minKey = minKey;
        this.maxKey = maxKey;
        this.keys = keys;
        if (hashes == null) {
            words = new long[] {-1L};
        } else {
            words = new long[hashes.length / KEYS_PER_WORD + 1];
            for (int hash : hashes) {
                words[word(hash)] |= bits(hash);
            }
        }
    }

    public boolean mayContain(long keyHash) {
        long bits = bits((int) keyHash);
        return (words[word((int) keyHash)] & bits) == bits;
    }

    private int word(int hash) {
        return (int) ((Integer.toUnsignedLong(hash) * words.length) >>> Integer.SIZE);
    }

    private static long bits(int hash) {
        return (1L << hash) | (1L << (hash >>> 6));
    }

    @Override
    public boolean overlaps(byte[] min, byte[] max) {
        return Arrays.compareUnsigned(min, maxKey) <= 0 && Arrays.compareUnsigned(max, minKey) >= 0;
    }

    @Override
    public boolean passes(Supplier<BloomFilter> storedKeys) {
        return keys == null || Arrays.stream(keys).anyMatch(storedKeys.get()::mightContain);
    }
}
