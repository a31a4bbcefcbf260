package org.apache.hudi.dataframe.parquet.gzip;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;
import java.util.zip.Deflater;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;

/** The ways to write standard gzip, and the fastest way to read it. */
public final class Gzip {
    private static final int STREAM_BUFFER = 16 * 1024;

    interface Compressor {
        byte[] compress(byte[] bytes, int length) throws IOException;
    }

    /** @param cost its time, roughly, against that of the others */
    record Method(Compressor compressor, int cost) {}

    /** Where libdeflate does not load. As in the other list, the last is what the legacy writer uses. */
    static final List<Method> PORTABLE = List.of(
            new Method(LiteralGzip::compress, 1),
            new Method(jdk(1), 14),
            new Method(jdk(4), 22),
            new Method(jdk(Deflater.DEFAULT_COMPRESSION), 55));

    static final List<Method> FASTEST = Libdeflate.LOADED
            .map(library -> List.of(
                    PORTABLE.get(0),
                    new Method(library.atLevel(1), 4),
                    new Method(library.atLevel(5), 11),
                    new Method(library.atLevel(6), 18),
                    PORTABLE.get(PORTABLE.size() - 1)))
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

    private static Compressor jdk(int level) {
        return (bytes, length) -> {
            ByteArrayOutputStream out = new ByteArrayOutputStream();
            try (OutputStream gzip = new GZIPOutputStream(out, STREAM_BUFFER) {
                {
                    def.setLevel(level);
                }
            }) {
                gzip.write(bytes, 0, length);
            }
            return out.toByteArray();
        };
    }
}
