package org.apache.hudi.dataframe.parquet;

import org.jspecify.annotations.Nullable;

/** The distinct values of a column chunk. It only grows, so ids once given stay valid. */
final class Dictionary {
    private static final long MIX = 0x9E3779B97F4A7C15L;

    final Values values;

    /** The page that the first {@code storedPage.entries} values were read from. */
    final @Nullable Page storedPage;

    /** Open addressing: a hash in the upper half, the id plus one in the lower. Built at the first look-up. */
    private long[] slots = new long[0];

    private int lastId;
    private boolean lastIdRepeated;

    Dictionary(Values values, @Nullable Page storedPage) {
        this.values = values;
        this.storedPage = storedPage;
    }

    /** Of one string. */
    static Dictionary of(byte[] value) {
        Values values = new Values(0);
        int at = values.addVariable(value.length);
        System.arraycopy(value, 0, values.bytes.array, at, value.length);
        return new Dictionary(values, null);
    }

    int size() {
        return values.count;
    }

    int byteSize() {
        return values.bytes.size;
    }

    /** The id of a value, which is added if it is new. */
    int idOf(Values source, int index) {
        // Constant and sorted columns need no hashing.
        if (lastIdRepeated && values.same(lastId, source, index)) {
            return lastId;
        }
        int id = lookUp(source, index);
        lastIdRepeated = id == lastId;
        lastId = id;
        return id;
    }

    private int lookUp(Values source, int index) {
        if (values.count * 2 >= slots.length) {
            rebuildSlots();
        }
        int hash = hash(source, index);
        int mask = slots.length - 1;
        for (int at = hash & mask; ; at = (at + 1) & mask) {
            long slot = slots[at];
            if (slot == 0) {
                values.add(source, index, index + 1);
                slots[at] = slot(hash, values.count - 1);
                return values.count - 1;
            }
            if ((int) (slot >>> 32) == hash && values.same((int) slot - 1, source, index)) {
                return (int) slot - 1;
            }
        }
    }

    private void rebuildSlots() {
        slots = new long[Integer.highestOneBit(Math.max(values.count, 4)) * 8];
        int mask = slots.length - 1;
        for (int id = 0; id < values.count; id++) {
            int hash = hash(values, id);
            int at = hash & mask;
            while (slots[at] != 0) {
                at = (at + 1) & mask;
            }
            slots[at] = slot(hash, id);
        }
    }

    private static long slot(int hash, int id) {
        return (long) hash << 32 | (id + 1);
    }

    private static int hash(Values source, int index) {
        byte[] bytes = source.bytes.array;
        int at = source.start(index);
        int end = source.start(index + 1);
        long hash = 0;
        for (; end - at > Long.BYTES; at += Long.BYTES) {
            hash = (hash ^ Bytes.longAt(bytes, at)) * MIX;
            hash ^= hash >>> 32;
        }
        long last = Bytes.longAt(bytes, at) & (-1L >>> (Long.SIZE - Byte.SIZE * (end - at)));
        hash = (hash ^ last) * MIX;
        return (int) (((hash ^ (hash >>> 32)) * MIX) >>> 32);
    }
}
