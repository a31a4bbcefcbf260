package org.apache.hudi.dataframe.parquet.gzip;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;

/** The ways to write standard gzip, and the fastest way to read it. */
public final class Gzip {
    private static final int STREAM_BUFFER = 16 * 1024;

    interface Compressor {
        byte[] compress(byte[] bytes, int length) throws IOException;
    }

    static final int LEGACY_LEVEL = 6;

    /** @param cost its time, roughly, against that of the others */
    record Method(int level, int cost, Compressor compressor) {}

    private static final Method LITERALS = new Method(0, 1, LiteralGzip::compress);
    private static final Method LEGACY = jdk(LEGACY_LEVEL, 55);

    /** For where libdeflate does not load. Both lists begin with the literals, and end with the legacy writer's method. */
    static final List<Method> PORTABLE = List.of(LITERALS, jdk(1, 14), jdk(4, 22), LEGACY);

    static final List<Method> FASTEST = Libdeflate.LOADED
            .map(library -> List.of(
                    LITERALS,
                    new Method(1, 4, library.atLevel(1)),
                    new Method(5, 11, library.atLevel(5)),
                    new Method(6, 18, library.atLevel(6)),
                    LEGACY))
            .orElse(PORTABLE);

    private Gzip() {}

    /** False if the input holds another number of bytes. Throws if it is damaged. */
    public static boolean decompress(byte[] in, int offset, int length, byte[] out, int expected) throws IOException {
        if (Libdeflate.LOADED.isPresent() && Libdeflate.LOADED.get().decompress(in, offset, length, out, expected)) {
            return true;
        }
        // This also reads several members in a row, and says what is damaged. At its end it verifies the checksum.
        try (InputStream gzip = new GZIPInputStream(new ByteArrayInputStream(in, offset, length), STREAM_BUFFER)) {
            return gzip.readNBytes(out, 0, expected) == expected && gzip.read() < 0;
        }
    }

    private static Method jdk(int level, int cost) {
        return new Method(level, cost, (bytes, length) -> {
            ByteArrayOutputStream out = new ByteArrayOutputStream();
            try (OutputStream gzip = new GZIPOutputStream(out, STREAM_BUFFER) {
                {
                    def.setLevel(level);
                }
            }) {
                gzip.write(bytes, 0, length);
            }
            return out.toByteArray();
        });
    }
}
