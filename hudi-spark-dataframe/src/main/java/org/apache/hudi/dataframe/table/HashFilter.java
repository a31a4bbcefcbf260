package org.apache.hudi.dataframe.table;

import java.io.Serializable;

/** A bloom filter of hashes that sets two bits of one word for each, so that a probe is one memory access. */
public final class HashFilter implements Serializable {
    private static final long serialVersionUID = 1L;

    public static final HashFilter ALL = new HashFilter(new long[] {-1L});

    private static final int HASHES_PER_WORD = 4;

    private final long[] words;

    private HashFilter(long[] words) {
        this.words = words;
    }

    public static HashFilter of(int[] hashes) {
        HashFilter filter = new HashFilter(new long[hashes.length / HASHES_PER_WORD + 1]);
        for (int hash : hashes) {
            filter.words[filter.word(hash)] |= bits(hash);
        }
        return filter;
    }

    public boolean mayContain(int hash) {
        long bits = bits(hash);
        return (words[word(hash)] & bits) == bits;
    }

    private int word(int hash) {
        return (int) ((Integer.toUnsignedLong(hash) * words.length) >>> Integer.SIZE);
    }

    private static long bits(int hash) {
        return (1L << hash) | (1L << (hash >>> 6));
    }
}
