package org.apache.hudi.dataframe.rehearsal;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;

/** A user's text file, without the marks of the program that saved it: encoding, byte-order mark and line ends. */
record SavedText(String name, String text) {
    private static final int MAX_MEGABYTES = 256;

    static SavedText read(Path file, Configuration conf) throws IOException {
        FileStatus status = status(file, conf);
        if (status.isDirectory()) {
            throw new IllegalArgumentException("Cannot read " + file + ": it is a folder.");
        }
        if (status.getLen() > (long) MAX_MEGABYTES << 20) {
            throw new IllegalArgumentException(
                    "Cannot read %s: a text file may have %d MB at most. Convert it to Parquet."
                            .formatted(file, MAX_MEGABYTES));
        }
        try (InputStream bytes = file.getFileSystem(conf).open(file)) {
            return decode(file.toString(), bytes.readAllBytes());
        }
    }

    static FileStatus status(Path file, Configuration conf) throws IOException {
        try {
            return file.getFileSystem(conf).getFileStatus(file);
        } catch (FileNotFoundException e) {
            throw new IllegalArgumentException("Cannot read " + file + ": there is no such file.", e);
        }
    }

    static SavedText decode(String name, byte[] bytes) {
        Charset charset = charset(bytes);
        CharBuffer characters = CharBuffer.allocate(bytes.length);
        boolean malformed = charset.newDecoder()
                .decode(ByteBuffer.wrap(bytes), characters, true)
                .isError();
        String text = characters.flip().toString().replace("\r\n", "\n").replace('\r', '\n');
        // Files that were joined have a mark at the start of each part.
        SavedText saved =
                new SavedText(name, ("\n" + text).replace("\n\uFEFF", "\n").substring(1));
        if (malformed) {
            throw saved.fault(
                    saved.lineAt(saved.text.length()), "this is not " + charset + " text. Save the file as UTF-8.");
        }
        if (saved.text.indexOf('\0') >= 0) {
            throw saved.fault(
                    saved.lineAt(saved.text.indexOf('\0')), "it holds a NUL character. Save the file as UTF-8 text.");
        }
        return saved;
    }

    IllegalArgumentException fault(long line, String cause) {
        return new IllegalArgumentException("Cannot read " + name + ", line " + line + ": " + cause);
    }

    IllegalArgumentException fault(String cause) {
        return new IllegalArgumentException("Cannot read " + name + ": " + cause);
    }

    /** Without the spaces around it, among them the no-break space that comes with text copied from a page. */
    static String trim(String text) {
        int start = 0;
        int end = text.length();
        while (start < end && isSpace(text.charAt(start))) {
            start++;
        }
        while (end > start && isSpace(text.charAt(end - 1))) {
            end--;
        }
        return text.substring(start, end);
    }

    private static boolean isSpace(char character) {
        return Character.isWhitespace(character) || Character.isSpaceChar(character) || character == '\u200B';
    }

    private long lineAt(int offset) {
        return 1
                + text.chars()
                        .limit(offset)
                        .filter(character -> character == '\n')
                        .count();
    }

    /** UTF-16 shows by its mark, or else by the zero byte of an ASCII first character. */
    private static Charset charset(byte[] bytes) {
        if (bytes.length >= 2) {
            if ((bytes[0] == (byte) 0xFF && bytes[1] == (byte) 0xFE) || (bytes[0] != 0 && bytes[1] == 0)) {
                return StandardCharsets.UTF_16LE;
            }
            if ((bytes[0] == (byte) 0xFE && bytes[1] == (byte) 0xFF) || (bytes[0] == 0 && bytes[1] != 0)) {
                return StandardCharsets.UTF_16BE;
            }
        }
        return StandardCharsets.UTF_8;
    }
}
