package org.apache.hudi.dataframe.ingest.config;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.util.Objects;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hudi.dataframe.ingest.api.IngestException;

/** Reads a file that a user has saved. */
public final class TextFile {
    private TextFile() {}

    /** UTF-8, unless a byte-order mark says otherwise. */
    public static String read(Path path, Configuration conf) {
        try (BOMInputStream file = BOMInputStream.builder()
                .setInputStream(path.getFileSystem(conf).open(path))
                .setByteOrderMarks(ByteOrderMark.UTF_8, ByteOrderMark.UTF_16LE, ByteOrderMark.UTF_16BE)
                .get()) {
            Charset charset = Charset.forName(Objects.requireNonNullElse(file.getBOMCharsetName(), "UTF-8"));
            String text = charset.newDecoder()
                    .decode(ByteBuffer.wrap(file.readAllBytes()))
                    .toString();
            if (text.indexOf('\0') >= 0) {
                throw new CharacterCodingException();
            }
            return text;
        } catch (CharacterCodingException e) {
            throw new IngestException("Cannot read " + path + ": it is not UTF-8 text. Save it as UTF-8.", e);
        } catch (IOException e) {
            throw new IngestException("Cannot read " + path + ": " + e.getMessage(), e);
        }
    }
}
