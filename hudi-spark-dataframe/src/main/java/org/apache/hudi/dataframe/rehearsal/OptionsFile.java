package org.apache.hudi.dataframe.rehearsal;

import java.io.BufferedReader;
import java.io.StringReader;
import java.util.HashSet;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.io.function.Uncheck;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hudi.common.config.DFSPropertiesConfiguration;
import org.apache.hudi.storage.StoragePath;

/** Hudi's properties reader, given only {@code key=value} lines: it would skip or misread others without a word. */
final class OptionsFile extends DFSPropertiesConfiguration {
    private static final Pattern OPTION = Pattern.compile(
            "\\h*(include|[\\w-]+(?:\\.[\\w-]+)+)(?!.*(?:\\h[#;]|\\\\$))(?>\\h*[=:]\\h*|\\h+)(?![\"'\u201C\u2018])(.*?)\\h*$");

    private final Set<Path> open = new HashSet<>();
    private final Configuration conf;

    OptionsFile(Configuration conf) {
        this.conf = conf;
    }

    @Override
    public void addPropsFromFile(StoragePath file) {
        Path path = new Path(file.toUri());
        TextFile.require(open.add(path), path, "the files include each other.");
        StringBuilder lines = new StringBuilder();
        String withoutComments = TextFile.read(path, conf).text().replaceAll("(?m)^\\h*([#!].*)?$", "");
        for (String line : withoutComments.split("\n", -1)) {
            Matcher option = OPTION.matcher(line);
            String cause = "'%s' is not key=value on one line, without quotes or a comment.";
            TextFile.require(line.isEmpty() || option.matches(), path, cause, line);
            // Java escapes colons and equals signs when it saves properties.
            lines.append(option.replaceFirst("$1=$2\n").replaceAll("\\\\([:=])", "$1"));
        }
        Uncheck.run(() -> addPropsFromStream(new BufferedReader(new StringReader(lines.toString())), file));
        open.remove(path);
    }
}
