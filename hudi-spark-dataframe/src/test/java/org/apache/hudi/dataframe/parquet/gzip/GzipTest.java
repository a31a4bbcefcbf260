package org.apache.hudi.dataframe.parquet.gzip;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class GzipTest {
    private static final int PAGE = 128 << 10;
    private static final List<String> WORDS = List.of(
            "furiously sly careful blithe quick fluffy slow quiet ruthless thin close dogged daring packages requests accounts deposits"
                    .split(" ", -1));

    private final Random random = new Random(7);

    @Test
    void everyMethodWritesWhatBothReadersRead() throws IOException {
        List<byte[]> inputs = new ArrayList<>(List.of(new byte[PAGE], prose(), keys(), amounts(), skewed()));
        for (int length = 0; length < 70; length++) {
            byte[] noise = new byte[length < 60 ? length : 1 << (length - 52)];
            random.nextBytes(noise);
            inputs.add(noise);
        }
        for (Gzip.Method method :
                Stream.concat(Gzip.FASTEST.stream(), Gzip.PORTABLE.stream()).toList()) {
            for (byte[] input : inputs) {
                byte[] gzip = method.compressor().compress(Arrays.copyOf(input, input.length + 5), input.length);
                byte[] out = new byte[input.length];

                assertThat(Arrays.mismatch(gunzip(gzip), input)).isEqualTo(-1);
                assertThat(Libdeflate.LOADED.orElseThrow().decompress(gzip, 0, gzip.length, out, out.length))
                        .isTrue();
                assertThat(Arrays.mismatch(out, input)).isEqualTo(-1);
            }
        }
    }

    @Test
    void aPageOfSeveralMembersIsReadWhole() throws IOException {
        ByteArrayOutputStream page = new ByteArrayOutputStream();
        page.write(legacy("first ".getBytes(UTF_8)));
        page.write(legacy("second".getBytes(UTF_8)));
        byte[] out = new byte[12];

        assertThat(Gzip.decompress(page.toByteArray(), 0, page.size(), out, 12)).isTrue();
        assertThat(out).asString(UTF_8).isEqualTo("first second");
    }

    @Test
    void aWrongLengthOrChecksumIsNoticed() throws IOException {
        byte[] gzip = legacy(prose());
        byte[] out = new byte[PAGE + 1];
        assertThat(Gzip.decompress(gzip, 0, gzip.length, out, PAGE - 1)).isFalse();
        assertThat(Gzip.decompress(gzip, 0, gzip.length, out, PAGE + 1)).isFalse();

        gzip[gzip.length - 6] ^= 1;
        assertThatThrownBy(() -> Gzip.decompress(gzip, 0, gzip.length, out, PAGE))
                .isInstanceOf(IOException.class);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void pagesTakeAtMostThreePercentMoreThanLegacys(boolean withLibdeflate) throws IOException {
        List<Gzip.Method> methods = withLibdeflate ? Gzip.FASTEST : Gzip.PORTABLE;
        int[] pages = {0};
        Supplier<byte[]> changing = () -> pages[0]++ < 8 ? keys() : prose();

        assertThat(sizeAgainstLegacy(methods, List.of(this::prose))).isLessThan(1.03);
        assertThat(sizeAgainstLegacy(methods, List.of(this::keys))).isLessThan(1.03);
        assertThat(sizeAgainstLegacy(methods, List.of(this::amounts))).isLessThan(1.03);
        assertThat(sizeAgainstLegacy(methods, List.of(changing))).isLessThan(1.03);
        assertThat(sizeAgainstLegacy(methods, List.of(this::prose, this::keys, this::amounts)))
                .isLessThan(1.03);
    }

    @Test
    void theBindingIsHiddenFromOtherCode() {
        assertThat(Libdeflate.LOADED).isPresent();
        assertThatThrownBy(() -> Class.forName("com.fulcrumgenomics.jlibdeflate.LibdeflateCompressor"))
                .isInstanceOf(ClassNotFoundException.class);
    }

    @Test
    void aBindingThatCannotLoadIsNoError(@TempDir Path empty) throws IOException {
        assertThat(Libdeflate.load(null)).isEmpty();
        assertThat(Libdeflate.load(empty.resolve("META-INF/MANIFEST.MF").toUri().toURL()))
                .isEmpty();
    }

    private static double sizeAgainstLegacy(List<Gzip.Method> methods, List<Supplier<byte[]>> columns)
            throws IOException {
        GzipEffort effort = new GzipEffort(methods);
        double ours = 0;
        double theirs = 0;
        for (int column = 0; column < columns.size(); column++) {
            for (int i = 0; i < 24; i++) {
                byte[] page = columns.get(column).get();
                byte[] gzip = effort.compress("c" + column, GzipEffort.Content.TEXT, page, page.length);
                assertThat(Arrays.mismatch(gunzip(gzip), page)).isEqualTo(-1);
                ours += gzip.length;
                theirs += legacy(page).length;
            }
        }
        return ours / theirs;
    }

    private byte[] prose() {
        return text(() -> WORDS.get(random.nextInt(WORDS.size())) + " ");
    }

    private byte[] keys() {
        return text(() -> "$\0\0\0" + new UUID(random.nextLong(), random.nextLong()));
    }

    private static byte[] text(Supplier<String> value) {
        StringBuilder text = new StringBuilder();
        while (text.length() < PAGE) {
            text.append(value.get());
        }
        return text.substring(0, PAGE).getBytes(UTF_8);
    }

    private byte[] amounts() {
        ByteBuffer page = ByteBuffer.allocate(PAGE).order(ByteOrder.LITTLE_ENDIAN);
        while (page.hasRemaining()) {
            page.putLong(random.nextInt(100_000));
        }
        return page.array();
    }

    /** Each value is twice as frequent as the last, which makes the deepest Huffman tree. */
    private static byte[] skewed() {
        byte[] bytes = new byte[1 << 20];
        for (int i = 0; i < bytes.length; i++) {
            bytes[i] = (byte) Integer.numberOfTrailingZeros(i);
        }
        return bytes;
    }

    private static byte[] legacy(byte[] bytes) throws IOException {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        try (OutputStream gzip = new GZIPOutputStream(out)) {
            gzip.write(bytes);
        }
        return out.toByteArray();
    }

    private static byte[] gunzip(byte[] gzip) throws IOException {
        return new GZIPInputStream(new ByteArrayInputStream(gzip)).readAllBytes();
    }
}
