package org.apache.hudi.dataframe.mirror.hooks;

import java.util.function.Supplier;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/**
 * Has Hudi write Parquet's standard lists, the only ones that Iceberg reads. Hudi's clients take that setting from the
 * context's Hadoop configuration alone, so it is set there for as long as any mirrored write runs.
 */
final class ThreeLevelLists {
    private static final String TWO_LEVELS = "parquet.avro.write-old-list-structure";

    private static int writes;
    private static @Nullable String chosen;

    private ThreeLevelLists() {}

    static <T> T during(Configuration hadoop, Supplier<T> write) {
        begin(hadoop);
        try {
            return write.get();
        } finally {
            end(hadoop);
        }
    }

    private static synchronized void begin(Configuration hadoop) {
        if (writes++ == 0) {
            chosen = hadoop.get(TWO_LEVELS);
        }
        hadoop.setBoolean(TWO_LEVELS, false);
    }

    private static synchronized void end(Configuration hadoop) {
        if (--writes > 0) {
            return;
        }
        if (chosen == null) {
            hadoop.unset(TWO_LEVELS);
        } else {
            hadoop.set(TWO_LEVELS, chosen);
        }
    }
}
