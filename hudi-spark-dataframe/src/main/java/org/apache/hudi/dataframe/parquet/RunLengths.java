package org.apache.hudi.dataframe.parquet;

import static org.apache.hudi.dataframe.parquet.DamagedFileException.check;

import java.util.Arrays;

/** Parquet's hybrid of run-length encoding and bit packing, for whole arrays at a time. */
final class RunLengths {
    private static final int GROUP = 8;

    /** Keeps a packed run's header in one byte, as other writers do. */
    private static final int MAX_PACKED = 63 * GROUP;

    private RunLengths() {}

    static void encode(int[] values, int count, int bitWidth, Bytes out) {
        int unwritten = 0;
        int at = 0;
        while (at < count) {
            int value = values[at];
            int end = at + 1;
            while (end < count && values[end] == value) {
                end++;
            }
            if (end - at >= GROUP || end == count) {
                pack(values, unwritten, at, bitWidth, out);
                encodeRun(value, end - at, bitWidth, out);
                at = end;
                unwritten = end;
            } else {
                at += GROUP;
            }
        }
        pack(values, unwritten, count, bitWidth, out);
    }

    static void encodeRun(int value, int length, int bitWidth, Bytes out) {
        int header = length << 1;
        for (; (header & ~0x7F) != 0; header >>>= 7) {
            out.addByte(header | 0x80);
        }
        out.addByte(header);
        int at = out.extend((bitWidth + 7) / 8);
        Bytes.putInt(out.array, at, value);
    }

    private static void pack(int[] values, int from, int to, int bitWidth, Bytes out) {
        for (int start = from; start < to; start += MAX_PACKED) {
            int end = Math.min(to, start + MAX_PACKED);
            int groups = (end - start + GROUP - 1) / GROUP;
            out.addByte(groups << 1 | 1);
            int at = out.extend(groups * bitWidth);
            byte[] bytes = out.array;
            long pending = 0;
            int bits = 0;
            for (int i = start; i < end; i++) {
                pending |= (long) values[i] << bits;
                bits += bitWidth;
                if (bits >= Integer.SIZE) {
                    Bytes.putInt(bytes, at, (int) pending);
                    at += Integer.BYTES;
                    pending >>>= Integer.SIZE;
                    bits -= Integer.SIZE;
                }
            }
            for (; at < out.size; at++, pending >>>= Byte.SIZE) {
                bytes[at] = (byte) pending;
            }
        }
    }

    /** Decodes {@code count} values, none of which may exceed {@code maxValue}. */
    static void decode(Bytes in, int from, int to, int bitWidth, int maxValue, int[] values, int count) {
        check(bitWidth >= 0 && bitWidth < Integer.SIZE, "its bit width is out of range");
        byte[] bytes = in.array;
        int mask = (1 << bitWidth) - 1;
        int at = from;
        int done = 0;
        int excess = 0;
        while (done < count) {
            int header = 0;
            for (int shift = 0; ; shift += 7) {
                check(at < to && shift < Integer.SIZE, "its runs end early");
                byte next = bytes[at++];
                header |= (next & 0x7F) << shift;
                if (next >= 0) {
                    break;
                }
            }
            long length = Integer.toUnsignedLong(header) >> 1;
            if ((header & 1) == 0) {
                int valueBytes = (bitWidth + 7) / 8;
                check(length <= count - done && valueBytes <= to - at, "a run is too long");
                int value = Bytes.intAt(bytes, at) & mask;
                at += valueBytes;
                excess |= maxValue - value;
                Arrays.fill(values, done, done + (int) length, value);
                done += (int) length;
            } else {
                check(length * bitWidth <= to - at, "a run is too long");
                int end = done + (int) Math.min(length * GROUP, count - done);
                for (long bit = (long) at * Byte.SIZE; done < end; done++, bit += bitWidth) {
                    int value = (int) (Bytes.longAt(bytes, (int) (bit >>> 3)) >>> (bit & 7)) & mask;
                    excess |= maxValue - value;
                    values[done] = value;
                }
                at += (int) (length * bitWidth);
            }
        }
        check(excess >= 0, "a level or dictionary id is out of range");
    }
}
