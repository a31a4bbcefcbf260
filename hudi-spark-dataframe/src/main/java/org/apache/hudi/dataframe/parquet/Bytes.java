package org.apache.hudi.dataframe.parquet;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/** A growing byte array, and little-endian access to any array. */
final class Bytes {
    private static final VarHandle INT = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);
    private static final VarHandle LONG = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    /** Always at least eight bytes longer than {@link #size}, so that a word can be read at any position. */
    byte[] array = new byte[32];

    int size;

    /** Adds room for {@code length} bytes and returns where it starts. May replace {@link #array}. */
    int extend(int length) {
        int start = size;
        if (length > array.length - Long.BYTES - start) {
            array = Arrays.copyOf(array, grown(array.length, Math.addExact(start + Long.BYTES, length)));
        }
        size = start + length;
        return start;
    }

    void add(byte[] source, int from, int length) {
        int at = extend(length);
        System.arraycopy(source, from, array, at, length);
    }

    void addByte(int value) {
        int at = extend(1);
        array[at] = (byte) value;
    }

    /** The capacity to move to when {@code needed} no longer fits. */
    static int grown(int capacity, int needed) {
        return Math.max(needed, capacity + (capacity >> 1));
    }

    static int intAt(byte[] bytes, int at) {
        return (int) INT.get(bytes, at);
    }

    static long longAt(byte[] bytes, int at) {
        return (long) LONG.get(bytes, at);
    }

    static void putInt(byte[] bytes, int at, int value) {
        INT.set(bytes, at, value);
    }

    static void putLong(byte[] bytes, int at, long value) {
        LONG.set(bytes, at, value);
    }
}
