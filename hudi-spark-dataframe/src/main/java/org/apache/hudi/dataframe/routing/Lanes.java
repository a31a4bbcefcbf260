package org.apache.hudi.dataframe.routing;

import java.io.Serializable;
import java.util.Arrays;
import org.apache.hudi.dataframe.files.Piece;

/**
 * Lines up a partition's new keys, so that any share of them can be named by a range of slots. Consecutive map tasks
 * form a lane, and a key's slot is its lane and its hash. A share of whole lanes is read without waste, and a row's
 * slot does not depend on the order in which a retried task meets it.
 */
record Lanes(int mappers, int count) implements Serializable {
    private static final int MAX_LANES = 128;
    private static final int LANE_SHIFT = Integer.SIZE;

    static Lanes of(int mappers) {
        return new Lanes(mappers, Math.max(1, Math.min(mappers, MAX_LANES)));
    }

    int laneOf(int mapper) {
        return (int) ((long) mapper * count / mappers);
    }

    static long slot(int lane, int keyHash) {
        return ((long) lane << LANE_SHIFT) | Integer.toUnsignedLong(keyHash);
    }

    long endSlot() {
        return slot(count, 0);
    }

    /** The slot below which this fraction of the bytes lies. */
    long slotAt(double fraction, long[] laneBytes) {
        double left = fraction * Arrays.stream(laneBytes).sum();
        for (int lane = 0; lane < laneBytes.length && fraction < 1; lane++) {
            if (left < laneBytes[lane]) {
                return slot(lane, 0) + (long) (left / laneBytes[lane] * (1L << LANE_SHIFT));
            }
            left -= laneBytes[lane];
        }
        return endSlot();
    }

    int firstMapper(Piece.Share share) {
        return firstMapperOf(share.from() >>> LANE_SHIFT);
    }

    int endMapper(Piece.Share share) {
        return firstMapperOf(((share.to() - 1) >>> LANE_SHIFT) + 1);
    }

    private int firstMapperOf(long lane) {
        return (int) ((lane * mappers + count - 1) / count);
    }
}
