package org.apache.hudi.dataframe.files.pages;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import org.apache.hudi.common.util.hash.MurmurHash;
import org.jspecify.annotations.Nullable;

/**
 * Sets the bits of keys in bloom filter rows. Hudi seeds each of a key's thirty or so MurmurHash2 values with the one
 * before, so one key keeps a processor waiting; here keys of like length go through each step together.
 */
final class KeyHasher {
    private static final VarHandle WORD = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);
    private static final int MULTIPLIER = 0x5bd1e995;
    private static final int BATCH = 512;
    private static final int MAX_WORDS = 64;

    private final int hashes;
    private final int bits;

    /** Multiplying by this and shifting divides by {@link #bits}, exactly for the magnitude of any int. */
    private final long reciprocal;

    private final int shift;
    private final @Nullable Batch[] byWords = new Batch[MAX_WORDS + 1];

    KeyHasher(int hashes, int bits) {
        this.hashes = hashes;
        this.bits = bits;
        this.shift = 31 + Integer.SIZE - Integer.numberOfLeadingZeros(bits - 1);
        this.reciprocal = ((1L << shift) + bits - 1) / bits;
    }

    /** The bits are in {@code row} after {@link #flush} at the latest. */
    void add(byte[] key, int length, byte[] row) {
        int words = length / Integer.BYTES;
        if (words > MAX_WORDS) {
            for (int i = 0, hash = 0; i < hashes; i++) {
                hash = MurmurHash.getInstance().hash(key, length, hash);
                set(row, hash);
            }
            return;
        }
        Batch batch = byWords[words];
        if (batch == null) {
            batch = new Batch(words);
            byWords[words] = batch;
        }
        batch.add(key, length, row);
    }

    void flush() {
        for (Batch batch : byWords) {
            if (batch != null) {
                batch.flush();
            }
        }
    }

    private void set(byte[] row, int hash) {
        long magnitude = Math.abs((long) hash);
        int bit = (int) (magnitude - ((magnitude * reciprocal) >>> shift) * bits);
        row[bit >>> 3] |= (byte) (1 << (bit & 7));
    }

    /** Keys with the same number of whole words, one array for each step of the hash. */
    private final class Batch {
        private final int[][] mixedWords;
        private final int[] lengths = new int[BATCH];
        private final int[] tails = new int[BATCH];
        private final int[] tailMultipliers = new int[BATCH];
        private final byte[][] rows = new byte[BATCH][];
        private int size;

        Batch(int words) {
            this.mixedWords = new int[words][BATCH];
        }

        void add(byte[] key, int length, byte[] row) {
            int at = 0;
            for (int[] words : mixedWords) {
                int word = (int) WORD.get(key, at) * MULTIPLIER;
                words[size] = (word ^ (word >>> 24)) * MULTIPLIER;
                at += Integer.BYTES;
            }
            // Hudi reads the last bytes in the other order, and signed.
            int tail = 0;
            for (int i = at; i < length; i++) {
                tail = (tail << Byte.SIZE) ^ key[i];
            }
            tails[size] = tail;
            tailMultipliers[size] = at < length ? MULTIPLIER : 1;
            lengths[size] = length;
            rows[size] = row;
            if (++size == BATCH) {
                flush();
            }
        }

        void flush() {
            int[] state = new int[size];
            for (int round = 0; round < hashes; round++) {
                seed(state, lengths);
                for (int[] words : mixedWords) {
                    absorb(state, words);
                }
                finish(state, tails, tailMultipliers);
                setAll(state);
            }
            size = 0;
        }

        private void setAll(int[] state) {
            for (int i = 0; i < state.length; i++) {
                set(rows[i], state[i]);
            }
        }
    }

    private static void seed(int[] state, int[] lengths) {
        for (int i = 0; i < state.length; i++) {
            state[i] ^= lengths[i];
        }
    }

    private static void absorb(int[] state, int[] words) {
        for (int i = 0; i < state.length; i++) {
            state[i] = (state[i] * MULTIPLIER) ^ words[i];
        }
    }

    private static void finish(int[] state, int[] tails, int[] tailMultipliers) {
        for (int i = 0; i < state.length; i++) {
            int hash = (state[i] ^ tails[i]) * tailMultipliers[i];
            hash = (hash ^ (hash >>> 13)) * MULTIPLIER;
            state[i] = hash ^ (hash >>> 15);
        }
    }
}
