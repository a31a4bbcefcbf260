package org.apache.hudi.dataframe.benchmark;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One timed write.
 *
 * @param bytesWritten of all new files in the table's folder
 * @param readSeconds the time to read every column of the resulting merge-on-read table
 */
record Measurement(
        Meter.Cost cost,
        long bytesWritten,
        Map<String, Long> phaseMillis,
        @Nullable Double readSeconds) {}
