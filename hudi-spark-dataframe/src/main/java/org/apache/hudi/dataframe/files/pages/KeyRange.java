package org.apache.hudi.dataframe.files.pages;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.Map;
import org.apache.hudi.avro.HoodieBloomFilterWriteSupport;
import org.jspecify.annotations.Nullable;

/** The least and greatest of UTF-8 keys, in the order of Java strings, by which the bloom index prunes files. */
final class KeyRange {
    private byte @Nullable [] min;
    private byte @Nullable [] max;

    void add(byte[] key, int length) {
        if (min == null || compare(key, length, min) < 0) {
            min = Arrays.copyOf(key, length);
        }
        if (max == null || compare(key, length, max) > 0) {
            max = Arrays.copyOf(key, length);
        }
    }

    void addTo(Map<String, String> footer) {
        if (min != null && max != null) {
            footer.put(HoodieBloomFilterWriteSupport.HOODIE_MIN_RECORD_KEY_FOOTER, new String(min, UTF_8));
            footer.put(HoodieBloomFilterWriteSupport.HOODIE_MAX_RECORD_KEY_FOOTER, new String(max, UTF_8));
        }
    }

    /** Whether every key compares with this one alike as bytes, as Hudi's Spark writer has it, and as a string. */
    static boolean isUnambiguous(String bound) {
        return bound.chars().allMatch(unit -> unit < Character.MIN_SURROGATE);
    }

    private static int compare(byte[] key, int length, byte[] bound) {
        int at = Arrays.mismatch(key, 0, length, bound, 0, bound.length);
        if (at < 0 || at == length || at == bound.length) {
            return length - bound.length;
        }
        return rank(key[at]) - rank(bound[at]);
    }

    /** In UTF-16, U+E000 to U+FFFF (first byte EE or EF) come after the characters that take four bytes. */
    private static int rank(byte value) {
        int unsigned = value & 0xFF;
        return unsigned == 0xEE || unsigned == 0xEF ? unsigned + 0x100 : unsigned;
    }
}
