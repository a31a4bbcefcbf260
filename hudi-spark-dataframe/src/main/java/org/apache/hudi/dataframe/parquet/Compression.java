package org.apache.hudi.dataframe.parquet;

import static org.apache.hudi.dataframe.parquet.DamagedFileException.check;

import java.io.IOException;
import java.util.Arrays;
import org.apache.hudi.dataframe.parquet.gzip.Gzip;
import org.apache.hudi.dataframe.parquet.gzip.GzipEffort;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.compression.CompressionCodecFactory;
import org.apache.parquet.hadoop.CodecFactory;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.xerial.snappy.Snappy;

/** Parquet's codecs. Snappy and gzip are called directly: Hadoop's streams around them are slow, and so is its gzip. */
@SuppressWarnings("deprecation") // The Parquet of Spark 3.5 lacks the successor of toByteArray.
final class Compression implements AutoCloseable {
    private static final int STREAM_BUFFER = 64 * 1024;

    /** Whoever sets it is served by Hadoop. */
    private static final String GZIP_LEVEL = "zlib.compress.level";

    private final CompressionCodecFactory codecs;
    private final FileSettings settings;
    private final Bytes compressed = new Bytes();

    Compression(FileSettings settings) {
        this.settings = settings;
        this.codecs = new CodecFactory(settings.hadoopConf(), STREAM_BUFFER);
    }

    /** Pages of one series are likely to compress alike. */
    byte[] compress(String series, GzipEffort.Content content, byte[] bytes, int length) throws IOException {
        CompressionCodecName codec = settings.codec();
        if (codec == CompressionCodecName.GZIP && settings.hadoopConf().getRaw(GZIP_LEVEL) == null) {
            return settings.gzip().compress(series, content, bytes, length);
        }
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
            case GZIP -> checkLength(Gzip.decompress(page.bytes, page.offset, page.length, out.array, expected));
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
