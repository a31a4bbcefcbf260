package org.apache.hudi.dataframe.rehearsal;

import com.univocity.parsers.common.TextParsingException;
import com.univocity.parsers.csv.CsvParser;
import com.univocity.parsers.csv.CsvParserSettings;
import com.univocity.parsers.csv.UnescapedQuoteHandling;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** The header and cells of a CSV file, whose separator is found from the header. An empty cell is an empty string. */
record CsvText(List<String> header, List<List<String>> rows) {
    private static final List<Character> SEPARATORS = List.of(',', ';', '\t', '|');
    private static final Pattern EXCEL_SEPARATOR_LINE = Pattern.compile("\"?sep=(.)\"?\n");
    private static final int MAX_COLUMNS = 20_000;

    /** Appended as a last line, which a quote that is never closed swallows. The text itself holds no NUL. */
    private static final String END = "end\0end";

    private record Line(long number, List<String> cells) {}

    static CsvText parse(SavedText saved) {
        List<Line> lines = lines(saved);
        if (lines.size() < 2) {
            throw saved.fault("it needs a header line and at least one row.");
        }
        Line head = lines.get(0);
        List<Line> body = lines.subList(1, lines.size());
        for (Line line : body) {
            if (line.cells.equals(head.cells)) {
                throw saved.fault(line.number, "the header is repeated. Remove this line.");
            }
            if (line.cells.size() != head.cells.size()) {
                throw saved.fault(
                        line.number,
                        "it has %d fields, but the header in line %d has %d. The file must hold only a header and rows, with quotes around values that contain the separator."
                                .formatted(line.cells.size(), head.number, head.cells.size()));
            }
        }
        int[] used = IntStream.range(0, head.cells.size())
                .filter(column ->
                        lines.stream().anyMatch(line -> !line.cells.get(column).isEmpty()))
                .toArray();
        List<String> header = pick(head, used).stream().map(SavedText::trim).toList();
        requireNames(saved, head.number, header);
        return new CsvText(header, body.stream().map(line -> pick(line, used)).toList());
    }

    List<String> column(int index) {
        return rows.stream().map(row -> row.get(index)).toList();
    }

    private static List<String> pick(Line line, int[] columns) {
        return Arrays.stream(columns).mapToObj(line.cells::get).toList();
    }

    private static void requireNames(SavedText saved, long line, List<String> header) {
        Set<String> seen = new HashSet<>();
        for (String name : header) {
            if (name.isEmpty()) {
                throw saved.fault(
                        line, "a column has no name. The first line must be the header, with no title above it.");
            }
            if (!seen.add(name.toLowerCase(Locale.ROOT))) {
                throw saved.fault(line, "two columns are named '" + name + "'.");
            }
        }
    }

    /** The lines that hold anything. */
    private static List<Line> lines(SavedText saved) {
        Matcher declared = EXCEL_SEPARATOR_LINE.matcher(saved.text());
        boolean isDeclared = declared.lookingAt();
        String text = isDeclared ? saved.text().substring(declared.end() - 1) : saved.text();
        CsvParser parser = parser(isDeclared ? declared.group(1).charAt(0) : separator(text));
        List<Line> lines = new ArrayList<>();
        long number = 1;
        try {
            parser.beginParsing(new StringReader(text + "\n" + END));
            for (String[] cells = parser.parseNext(); cells != null; cells = parser.parseNext()) {
                if (cells.length == 1 && cells[0].equals(END)) {
                    return lines;
                }
                if (!Arrays.stream(cells).allMatch(String::isBlank)) {
                    lines.add(new Line(number, List.of(cells)));
                }
                number = parser.getContext().currentLine() + 1;
            }
        } catch (TextParsingException e) {
            throw saved.fault(number, "a quoted value has a quote inside it that is not doubled, or is never closed.");
        }
        throw saved.fault(lines.get(lines.size() - 1).number, "a quote is never closed.");
    }

    /** The separator that the first line has most of, outside quotes. */
    private static char separator(String text) {
        String header = text.lines()
                .filter(line -> !line.isBlank())
                .findFirst()
                .orElse("")
                .replaceAll("\"[^\"]*\"", "");
        return SEPARATORS.stream()
                .max(Comparator.comparingLong(candidate ->
                        header.chars().filter(found -> found == candidate).count()))
                .orElseThrow();
    }

    private static CsvParser parser(char separator) {
        CsvParserSettings settings = new CsvParserSettings();
        settings.getFormat().setDelimiter(separator);
        settings.getFormat().setLineSeparator("\n");
        settings.setCommentProcessingEnabled(false);
        settings.setSkipEmptyLines(false);
        settings.setUnescapedQuoteHandling(UnescapedQuoteHandling.RAISE_ERROR);
        settings.setNullValue("");
        settings.setEmptyValue("");
        settings.setMaxCharsPerColumn(-1);
        settings.setMaxColumns(MAX_COLUMNS);
        settings.setReadInputOnSeparateThread(false);
        return new CsvParser(settings);
    }
}
