package org.apache.hudi.dataframe.files.statistics;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.apache.hudi.common.util.BinaryUtil;

/** Each value is a file of its own. Their bounds, joined in Java's order as Hudi does, must hold in Spark's. */
class TextBoundsTest {
    @Property(seed = "1")
    void stringsStayWithinJoinedBounds(@ForAll("strings") List<String> values) {
        String least = values.stream()
                .map(TextBounds::below)
                .min(Comparator.naturalOrder())
                .orElseThrow();
        String greatest = values.stream()
                .map(TextBounds::above)
                .max(Comparator.naturalOrder())
                .orElseThrow();
        for (String value : values) {
            String first = value.isEmpty() ? "" : Character.toString(value.codePointAt(0));
            assertThat(Arrays.compareUnsigned(least.getBytes(UTF_8), first.getBytes(UTF_8)))
                    .isNotPositive();
            assertThat(Arrays.compareUnsigned(value.getBytes(UTF_8), greatest.getBytes(UTF_8)))
                    .isNotPositive();
        }
    }

    @Property(seed = "2")
    void binariesStayWithinJoinedBounds(@ForAll("binaries") List<byte[]> values) {
        ByteBuffer least = values.stream()
                .map(TextBounds::below)
                .min(Comparator.naturalOrder())
                .orElseThrow();
        ByteBuffer greatest = values.stream()
                .map(TextBounds::above)
                .max(Comparator.naturalOrder())
                .orElseThrow();
        for (byte[] value : values) {
            assertThat(Arrays.compareUnsigned(BinaryUtil.toBytes(least.duplicate()), value))
                    .isNotPositive();
            assertThat(Arrays.compareUnsigned(value, BinaryUtil.toBytes(greatest.duplicate())))
                    .isNotPositive();
        }
    }

    @Provide
    Arbitrary<List<String>> strings() {
        return Arbitraries.of(0, 0x61, 0xE9, 0xD7FF, 0xE000, 0xFFFF, 0x10000, 0x10FFFF)
                .map(Character::toString)
                .flatMap(character -> Arbitraries.of(character, character.repeat(TextBounds.LONGEST)))
                .list()
                .ofMaxSize(3)
                .map(parts -> String.join("", parts))
                .list()
                .ofMinSize(1)
                .ofMaxSize(3);
    }

    @Provide
    Arbitrary<List<byte[]>> binaries() {
        return Arbitraries.of(0, 1, 0x7F, 0x80, 0xFE, 0xFF)
                .map(Integer::byteValue)
                .array(byte[].class)
                .ofMaxSize(3)
                .list()
                .ofMinSize(1)
                .ofMaxSize(3);
    }
}
