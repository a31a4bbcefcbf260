package org.apache.hudi.dataframe.parquet.gzip;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.zip.CRC32;

/**
 * Gzip that looks for no repeats: one block of Huffman codes, a code for each byte (RFC 1951, section 3.2.7). Random
 * keys and packed ids have no repeats worth finding, and the search is most of what a compressor costs.
 */
final class LiteralGzip {
    private static final VarHandle LONG = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final byte[] HEADER = {0x1f, (byte) 0x8b, 8, 0, 0, 0, 0, 0, 0, (byte) 0xff};
    private static final int END_OF_BLOCK = 256;
    /** Four codes and seven pending bits fit a long. */
    private static final int LONGEST_CODE = 14;
    /** Gzip's header and trailer, the table of code lengths, and a word that a write may reach past its bits. */
    private static final int OVERHEAD = 176;

    private final byte[] out;
    private int at = HEADER.length;
    private long pending;
    private int pendingBits;

    private LiteralGzip(int capacity) {
        this.out = Arrays.copyOf(HEADER, capacity);
    }

    static byte[] compress(byte[] bytes, int length) {
        int[] counts = count(bytes, length);
        int[] lengths = codeLengths(counts);
        long bits = 0;
        for (int symbol = 0; symbol < counts.length; symbol++) {
            bits += (long) counts[symbol] * lengths[symbol];
        }
        LiteralGzip gzip = new LiteralGzip(Math.toIntExact(bits / Byte.SIZE + OVERHEAD));
        int[] codes = codes(lengths);
        gzip.putTable(lengths);
        gzip.putBytes(bytes, length, codes, lengths);
        gzip.put(codes[END_OF_BLOCK], lengths[END_OF_BLOCK]);
        gzip.put(0, -gzip.pendingBits & 7);
        CRC32 checksum = new CRC32();
        checksum.update(bytes, 0, length);
        gzip.put(checksum.getValue(), Integer.SIZE);
        gzip.put(length, Integer.SIZE);
        return Arrays.copyOf(gzip.out, gzip.at);
    }

    /** In four tables, so that equal neighbours do not wait for each other. */
    private static int[] count(byte[] bytes, int length) {
        int[] tables = new int[4 * 256];
        int i = 0;
        for (; i < length - 3; i += 4) {
            tables[bytes[i] & 0xFF]++;
            tables[256 + (bytes[i + 1] & 0xFF)]++;
            tables[512 + (bytes[i + 2] & 0xFF)]++;
            tables[768 + (bytes[i + 3] & 0xFF)]++;
        }
        for (; i < length; i++) {
            tables[bytes[i] & 0xFF]++;
        }
        int[] counts = new int[END_OF_BLOCK + 1];
        for (int slot = 0; slot < tables.length; slot++) {
            counts[slot & 0xFF] += tables[slot];
        }
        // A complete code needs two symbols, even for no bytes.
        counts[0] = Math.max(1, counts[0]);
        counts[END_OF_BLOCK] = 1;
        return counts;
    }

    /** Rare symbols count as ever more frequent until no code is too long. */
    private static int[] codeLengths(int[] counts) {
        for (int least = 1; ; least *= 4) {
            int[] lengths = depths(counts, least);
            if (Arrays.stream(lengths).allMatch(bits -> bits <= LONGEST_CODE)) {
                return lengths;
            }
        }
    }

    /** Huffman's tree. Sorted leaves and the nodes made of them are two queues that both stay in order. */
    private static int[] depths(int[] counts, int least) {
        long[] leaves = new long[counts.length];
        int used = 0;
        for (int symbol = 0; symbol < counts.length; symbol++) {
            if (counts[symbol] > 0) {
                leaves[used++] = (long) Math.max(least, counts[symbol]) << Integer.SIZE | symbol;
            }
        }
        Arrays.sort(leaves, 0, used);
        long[] weights = new long[2 * used - 1];
        int[] parents = new int[weights.length];
        for (int leaf = 0; leaf < used; leaf++) {
            weights[leaf] = leaves[leaf] >>> Integer.SIZE;
        }
        for (int parent = used, leaf = 0, node = used; parent < weights.length; parent++) {
            for (int side = 0; side < 2; side++) {
                int child = leaf < used && (node == parent || weights[leaf] <= weights[node]) ? leaf++ : node++;
                weights[parent] += weights[child];
                parents[child] = parent;
            }
        }
        int[] depths = new int[weights.length];
        for (int node = weights.length - 2; node >= 0; node--) {
            depths[node] = depths[parents[node]] + 1;
        }
        int[] lengths = new int[counts.length];
        for (int leaf = 0; leaf < used; leaf++) {
            lengths[(int) leaves[leaf]] = depths[leaf];
        }
        return lengths;
    }

    /** The canonical codes of these lengths, with their bits in the order in which they are written. */
    private static int[] codes(int[] lengths) {
        int[] codes = new int[lengths.length];
        for (int bits = 1, code = 0; bits <= LONGEST_CODE; bits++, code <<= 1) {
            for (int symbol = 0; symbol < lengths.length; symbol++) {
                if (lengths[symbol] == bits) {
                    codes[symbol] = reversed(code++, bits);
                }
            }
        }
        return codes;
    }

    private static int reversed(int code, int bits) {
        return Integer.reverse(code) >>> (Integer.SIZE - bits);
    }

    private void putTable(int[] lengths) {
        // The last block, with codes of its own: 257 for literals, 2 for distances and 19 for their lengths.
        put(0b101, 3);
        put(0, 5);
        put(1, 5);
        put(15, 4);
        // The first three of the 19 stand for runs, and are unused. Each length from 0 to 15 takes four bits.
        for (int code = 0; code < 19; code++) {
            put(code < 3 ? 0 : 4, 3);
        }
        for (int bits : lengths) {
            put(reversed(bits, 4), 4);
        }
        // No distance is ever used, but some readers refuse a block without a complete code for them.
        put(reversed(1, 4), 4);
        put(reversed(1, 4), 4);
    }

    private void putBytes(byte[] bytes, int length, int[] codes, int[] lengths) {
        long[] table = new long[256];
        Arrays.setAll(table, symbol -> (long) codes[symbol] << Byte.SIZE | lengths[symbol]);
        // As in put, but in registers.
        byte[] target = out;
        int end = at;
        long word = pending;
        int filled = pendingBits;
        int i = 0;
        for (; i < length - 3; i += 4) {
            long first = table[bytes[i] & 0xFF];
            long second = table[bytes[i + 1] & 0xFF];
            long third = table[bytes[i + 2] & 0xFF];
            long fourth = table[bytes[i + 3] & 0xFF];
            // A shift takes only the low bits of its distance, which is where a code's length is.
            long low = second >>> Byte.SIZE << first | first >>> Byte.SIZE;
            long high = fourth >>> Byte.SIZE << third | third >>> Byte.SIZE;
            word |= (high << (first + second) | low) << filled;
            filled += (int) (first + second + third + fourth) & 0xFF;
            LONG.set(target, end, word);
            end += filled >>> 3;
            word >>>= filled & ~7;
            filled &= 7;
        }
        at = end;
        pending = word;
        pendingBits = filled;
        for (; i < length; i++) {
            put(codes[bytes[i] & 0xFF], lengths[bytes[i] & 0xFF]);
        }
    }

    private void put(long value, int bits) {
        long word = pending | value << pendingBits;
        int filled = pendingBits + bits;
        LONG.set(out, at, word);
        at += filled >>> 3;
        pending = word >>> (filled & ~7);
        pendingBits = filled & 7;
    }
}
