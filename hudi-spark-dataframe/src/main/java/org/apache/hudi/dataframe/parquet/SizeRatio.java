package org.apache.hudi.dataframe.parquet;

/** How much some growing data shrinks when encoded and compressed, measured again each time it has doubled. */
final class SizeRatio {
    /** Codecs look back less far than this, so more data does not compress better. */
    private static final long ENOUGH = 96 * 1024;

    private long rawSize;
    private long finalSize;

    boolean isStaleAt(long size) {
        return size > 2 * rawSize && rawSize < ENOUGH;
    }

    void measured(long raw, long compressed) {
        if (raw >= Math.min(rawSize, ENOUGH)) {
            rawSize = raw;
            finalSize = compressed;
        }
    }

    long apply(long size) {
        return rawSize == 0 ? size : (long) ((double) size * finalSize / rawSize);
    }
}
