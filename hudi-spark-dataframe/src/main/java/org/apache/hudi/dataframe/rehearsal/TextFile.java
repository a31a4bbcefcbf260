package org.apache.hudi.dataframe.rehearsal;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.io.ContentReference;
import com.fasterxml.jackson.core.io.IOContext;
import com.fasterxml.jackson.core.json.ByteSourceJsonBootstrapper;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.univocity.parsers.csv.CsvParser;
import com.univocity.parsers.csv.CsvParserSettings;
import com.univocity.parsers.csv.UnescapedQuoteHandling;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringReader;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;

/** A user's text file, and its rows if it is CSV or JSON. Spark's readers alone would drop or merge faulty rows. */
record TextFile(Path path, String text) {
    private static final int MAX_BYTES = 256 << 20;
    private static final JsonMapper JSON = JsonMapper.builder()
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .enable(JsonReadFeature.ALLOW_TRAILING_COMMA, JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
            .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
            .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
            .build();

    @SuppressWarnings("deprecation") // The Jackson of Spark 3.5 lacks the newer constructor of a context.
    static TextFile read(Path path, Configuration conf) {
        try (InputStream file = path.getFileSystem(conf).open(path)) {
            byte[] bytes = file.readNBytes(MAX_BYTES);
            require(file.read() < 0, path, "a text file may have 256 MB at most. Convert it to Parquet.");
            // Jackson tells UTF-16 from UTF-8 even without a byte-order mark, which univocity does not.
            var context = new IOContext(null, null, ContentReference.unknown(), false);
            var source = new ByteSourceJsonBootstrapper(context, bytes, 0, bytes.length);
            var decoder = Charset.forName(source.detectEncoding().getJavaName()).newDecoder();
            String text = decoder.decode(ByteBuffer.wrap(bytes)).toString();
            return new TextFile(path, text.replaceAll("(?m)^\uFEFF", "").replaceAll("\r\n?", "\n"));
        } catch (IOException e) {
            String cause = e instanceof CharacterCodingException ? "it is not UTF-8 or UTF-16 text." : e.getMessage();
            throw new IllegalArgumentException("Cannot read " + path + ": " + cause, e);
        }
    }

    @SuppressWarnings("AnnotateFormatMethod") // The annotation would be a dependency.
    static void require(boolean condition, Path path, String cause, Object... details) {
        if (!condition) {
            throw new IllegalArgumentException("Cannot read " + path + ": " + cause.formatted(details));
        }
    }

    List<ObjectNode> jsonRows() throws IOException {
        List<JsonNode> rows = new ArrayList<>();
        try {
            for (JsonNode value :
                    JSON.readValues(JSON.createParser(text), JsonNode.class).readAll()) {
                (value.isArray() ? value : List.of(value)).forEach(rows::add);
            }
        } catch (JsonProcessingException e) {
            throw new IllegalArgumentException("Cannot read " + path + " as JSON: " + e.getMessage(), e);
        }
        rows.forEach(row -> require(row.isObject(), path, "a row must be a JSON object, not %s.", row));
        return rows.stream().map(ObjectNode.class::cast).toList();
    }

    List<ObjectNode> csvRows() {
        CsvParserSettings settings = new CsvParserSettings();
        settings.getFormat().setLineSeparator("\n");
        settings.setCommentProcessingEnabled(false);
        settings.setUnescapedQuoteHandling(UnescapedQuoteHandling.RAISE_ERROR);
        settings.setMaxCharsPerColumn(-1);
        settings.setMaxColumns(20_000);
        settings.setNullValue("");
        settings.setEmptyValue("");
        settings.getFormat().setDelimiter(separator());
        // A quote that is never closed swallows the added last line.
        List<String[]> parsed = new CsvParser(settings).parseAll(new StringReader(text.stripLeading() + "\nend"));
        require(parsed.remove(parsed.size() - 1)[0].equals("end"), path, "a quote is never closed.");
        parsed.removeIf(cells -> String.join("", cells).isBlank());
        List<ObjectNode> rows = new ArrayList<>();
        for (int number = 1; number < parsed.size(); number++) {
            List<String> header = List.of(parsed.get(0));
            List<String> cells = List.of(parsed.get(number));
            require(!cells.equals(header), path, "row %d repeats the header.", number);
            String misfit = "row %d, %s, does not fit the header %s.";
            require(cells.size() == header.size(), path, misfit, number, cells, header);
            ObjectNode row = JSON.createObjectNode();
            for (int i = 0; i < cells.size(); i++) {
                require(!row.has(header.get(i)), path, "two columns are named '%s'.", header.get(i));
                if (!header.get(i).isEmpty() || !cells.get(i).isEmpty()) {
                    require(!header.get(i).isEmpty(), path, "column %d has no name in the first line.", i + 1);
                    row.put(header.get(i), cells.get(i).isEmpty() ? null : cells.get(i));
                }
            }
            rows.add(row);
        }
        return rows;
    }

    /** univocity compares lines. It is shown only the header, twice, so that no comma in a value can mislead it. */
    private char separator() {
        CsvParserSettings settings = new CsvParserSettings();
        settings.setDelimiterDetectionEnabled(true, ',', ';', '\t', '|');
        settings.setMaxColumns(20_000);
        CsvParser parser = new CsvParser(settings);
        parser.parseAll(
                new StringReader((text.stripLeading().lines().findFirst().orElse("") + "\n").repeat(2)));
        return parser.getDetectedFormat().getDelimiter();
    }
}
