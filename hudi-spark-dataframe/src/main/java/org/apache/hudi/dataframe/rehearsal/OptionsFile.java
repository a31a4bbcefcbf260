package org.apache.hudi.dataframe.rehearsal;

import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;

/**
 * Reads a Hudi properties file. Hudi's own reader takes a byte-order mark for part of the first key, so the option
 * would be ignored without a word.
 */
final class OptionsFile {
    private static final Pattern OPTION = Pattern.compile("(include|[\\w-]+(?:\\.[\\w-]+)+)(?:\\h*[=:]\\h*|\\h+)(.*)");
    private static final Pattern QUOTED = Pattern.compile("[\"'\u201C\u2018].*");
    private static final Pattern COMMENTED = Pattern.compile("\\h[#;]");
    private static final int MAX_INCLUDE_DEPTH = 16;

    private OptionsFile() {}

    static Map<String, String> read(Path file, Configuration conf) throws IOException {
        return read(file, conf, 0);
    }

    private static Map<String, String> read(Path file, Configuration conf, int depth) throws IOException {
        SavedText saved = SavedText.read(file, conf);
        Map<String, String> options = new LinkedHashMap<>();
        List<String> lines = saved.text().lines().map(SavedText::trim).toList();
        for (int number = 1; number <= lines.size(); number++) {
            String line = lines.get(number - 1);
            if (line.isEmpty() || line.startsWith("#") || line.startsWith("!")) {
                continue;
            }
            Matcher option = OPTION.matcher(line);
            if (!option.matches()) {
                throw saved.fault(
                        number, "expected an option such as hoodie.table.name=trips, but found '" + line + "'.");
            }
            String key = option.group(1);
            String value = option.group(2);
            if (QUOTED.matcher(value).matches()) {
                throw saved.fault(number, "the quotes would become part of the value of " + key + ". Remove them.");
            } else if (COMMENTED.matcher(value).find()) {
                throw saved.fault(
                        number,
                        "the comment would become part of the value of " + key + ". Give it a line of its own.");
            } else if (value.endsWith("\\")) {
                throw saved.fault(
                        number, "the value of " + key + " ends in a backslash. Put the whole value on one line.");
            } else if (!key.equals("include")) {
                // Java escapes these two when it saves properties.
                options.put(key, value.replace("\\:", ":").replace("\\=", "="));
            } else if (depth < MAX_INCLUDE_DEPTH) {
                options.putAll(read(new Path(file.getParent(), value), conf, depth + 1));
            } else {
                throw saved.fault(number, "the files include each other.");
            }
        }
        return options;
    }
}
