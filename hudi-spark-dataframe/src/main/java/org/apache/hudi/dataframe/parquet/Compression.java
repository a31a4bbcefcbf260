package org.apache.hudi.dataframe.parquet;

import static org.apache.hudi.dataframe.parquet.DamagedFileException.check;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.zip.GZIPInputStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.compression.CompressionCodecFactory;
import org.apache.parquet.hadoop.CodecFactory;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.xerial.snappy.Snappy;

/** Parquet's codecs. Snappy is called directly, because Hadoop's streams around it cost as much as it does. */
final class Compression implements AutoCloseable {
    private static final int STREAM_BUFFER = 64 * 1024;

    private final CompressionCodecFactory codecs;
    private final Bytes compressed = new Bytes();

    Compression(Configuration hadoopConf) {
        this.codecs = new CodecFactory(hadoopConf, STREAM_BUFFER);
    }

    byte[] compress(CompressionCodecName codec, byte[] bytes, int length) throws IOException {
        if (codec == CompressionCodecName.SNAPPY) {
            compressed.size = 0;
            compressed.extend(Snappy.maxCompressedLength(length));
            return Arrays.copyOf(compressed.array, Snappy.compress(bytes, 0, length, compressed.array, 0));
        }
        if (codec == CompressionCodecName.UNCOMPRESSED) {
            return Arrays.copyOf(bytes, length);
        }
        return codecs.getCompressor(codec)
                .compress(BytesInput.from(bytes, 0, length))
                .toByteArray();
    }

    /** Replaces the content of {@code out}. */
    void decompress(Page page, Bytes out) throws IOException {
        int expected = page.uncompressedLength;
        out.size = 0;
        out.extend(expected);
        switch (page.codec) {
            case UNCOMPRESSED -> {
                checkLength(page.length == expected);
                System.arraycopy(page.bytes, page.offset, out.array, 0, expected);
            }
            case SNAPPY -> {
                // The native code trusts the output to be long enough.
                checkLength(Snappy.uncompressedLength(page.bytes, page.offset, page.length) == expected);
                Snappy.uncompress(page.bytes, page.offset, page.length, out.array, 0);
            }
            case GZIP -> {
                // Reading to the end makes the stream verify its own checksum.
                try (InputStream in = new GZIPInputStream(
                        new ByteArrayInputStream(page.bytes, page.offset, page.length), STREAM_BUFFER)) {
                    checkLength(in.readNBytes(out.array, 0, expected) == expected && in.read() < 0);
                }
            }
            default -> {
                byte[] bytes = codecs.getDecompressor(page.codec)
                        .decompress(page.content(), expected)
                        .toByteArray();
                System.arraycopy(bytes, 0, out.array, 0, expected);
            }
        }
    }

    private static void checkLength(boolean matches) {
        check(matches, "it does not decompress to the length in its header");
    }

    @Override
    public void close() {
        codecs.release();
    }
}
