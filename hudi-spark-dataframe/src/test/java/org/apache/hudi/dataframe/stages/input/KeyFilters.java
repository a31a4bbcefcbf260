package org.apache.hudi.dataframe.stages.input;

import org.apache.spark.unsafe.types.UTF8String;

/** The filter of a batch that has one key. */
public final class KeyFilters {
    private KeyFilters() {}

    public static KeyFilter of(String key, boolean withKeys) {
        byte[] bytes = UTF8String.fromString(key).getBytes();
        return new KeyFilter(bytes, bytes, null, withKeys ? new String[] {key} : null);
    }
}
