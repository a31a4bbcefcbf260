package org.apache.hudi.dataframe.rehearsal;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;

/** Reads Hudi's properties files. Hudi's own reader would skip or misread a doubtful line, or a missing file, without a word. */
final class OptionsFile {
    private static final Pattern OPTION = Pattern.compile(
            "\\h*(include|[\\w-]+(?:\\.[\\w-]+)+)(?!.*(?:\\h[#;]|\\\\$))(?>\\h*[=:]\\h*|\\h+)(?![\"'\u201C\u2018])(.*?)\\h*$");

    private final Map<String, String> options = new HashMap<>();
    private final Set<Path> open = new HashSet<>();
    private final Configuration conf;

    private OptionsFile(Configuration conf) {
        this.conf = conf;
    }

    static Map<String, String> read(Path path, Configuration conf) {
        OptionsFile file = new OptionsFile(conf);
        file.add(path);
        return file.options;
    }

    private void add(Path path) {
        TextFile.require(open.add(path), path, "the files include each other.");

        String withoutComments = TextFile.read(path, conf).text().replaceAll("(?m)^\\h*([#!].*)?$", "");
        for (String line :
                withoutComments.lines().filter(line -> !line.isEmpty()).toList()) {
            Matcher option = OPTION.matcher(line);
            String cause = "'%s' is not key=value on one line, without quotes or a comment.";
            TextFile.require(option.matches(), path, cause, line);
            // Java escapes colons and equals signs when it saves properties.
            String value = option.group(2).replaceAll("\\\\([:=])", "$1");
            if (option.group(1).equals("include")) {
                add(new Path(path.getParent(), value));
            } else {
                options.put(option.group(1), value);
            }
        }
        open.remove(path);
    }
}
