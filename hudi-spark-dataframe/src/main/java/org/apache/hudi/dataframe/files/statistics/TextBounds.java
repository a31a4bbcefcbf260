package org.apache.hudi.dataframe.files.statistics;

import java.nio.ByteBuffer;
import java.util.Arrays;

/**
 * Short bounds of strings and binaries that stay valid in Hudi's hands. Spark orders both by unsigned bytes. Hudi joins
 * the bounds of a partition's files by UTF-16 units and by signed bytes, so bounds use only what both order alike.
 */
final class TextBounds {
    static final int LONGEST = 256;

    private TextBounds() {}

    /** One character at most: for {@code LIKE 'x%'}, Hudi's reader skips each file whose bounds leave out "x" itself. */
    static String below(String least) {
        return least.isEmpty() || sortsApart(least.codePointAt(0)) ? "" : Character.toString(least.codePointAt(0));
    }

    static String above(String greatest) {
        int[] kept = greatest.codePoints()
                .limit(LONGEST)
                .takeWhile(character -> !sortsApart(character))
                .toArray();
        String start = new String(kept, 0, kept.length);
        if (start.length() == greatest.length()) {
            return greatest;
        }
        for (int last = kept.length - 1; last >= 0; last--) {
            if (kept[last] < Character.MAX_CODE_POINT) {
                kept[last] = sortsApart(kept[last] + 1) ? Character.MIN_SUPPLEMENTARY_CODE_POINT : kept[last] + 1;
                return new String(kept, 0, last + 1);
            }
        }
        long leading = greatest.codePoints()
                .takeWhile(character -> character == Character.MAX_CODE_POINT)
                .count();
        return Character.toString(Character.MAX_CODE_POINT).repeat((int) leading + 1);
    }

    /** These come last in UTF-16 only. Among them is the character that stands for bytes that are not UTF-8. */
    private static boolean sortsApart(int character) {
        return character >= Character.MIN_SURROGATE && character < Character.MIN_SUPPLEMENTARY_CODE_POINT;
    }

    /** Of bytes without a sign bit. */
    static ByteBuffer below(byte[] least) {
        int kept = 0;
        while (kept < Math.min(least.length, LONGEST) && least[kept] >= 0) {
            kept++;
        }
        return ByteBuffer.wrap(Arrays.copyOf(least, kept));
    }

    /** Of bytes with a sign bit. */
    static ByteBuffer above(byte[] greatest) {
        int last = 0;
        while (last < greatest.length && greatest[last] == (byte) 0xFF) {
            last++;
        }
        byte[] bound = Arrays.copyOf(greatest, last + 1);
        bound[last] = (byte) Math.max(Byte.toUnsignedInt(bound[last]) + 1, 0x80);
        return ByteBuffer.wrap(bound);
    }
}
