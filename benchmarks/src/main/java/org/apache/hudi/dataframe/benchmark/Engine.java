package org.apache.hudi.dataframe.benchmark;

import java.util.Locale;

/** What writes the batch. */
enum Engine {
    NATIVE("native"),
    NATIVE_SHUFFLE_STATS("native, shuffle_stats"),
    LEGACY("legacy"),
    LEGACY_SPARK_RECORDS("legacy, Spark records"),
    LEGACY_BYTE_COPY("legacy, byte copy"),
    DELTA("Delta"),
    ICEBERG("Iceberg"),
    PARQUET("Parquet");

    private final String label;

    Engine(String label) {
        this.label = label;
    }

    String label() {
        return label;
    }

    String flag() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    boolean isNative() {
        return this == NATIVE || this == NATIVE_SHUFFLE_STATS;
    }

    boolean isHudi() {
        return isNative() || this == LEGACY || this == LEGACY_SPARK_RECORDS || this == LEGACY_BYTE_COPY;
    }
}
