package org.apache.hudi.dataframe.ingest.config;

import java.io.IOException;
import java.io.StringReader;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hudi.dataframe.ingest.api.IngestException;
import org.jspecify.annotations.Nullable;

/** Reads Java's properties format with Hudi's {@code include}. No message quotes a value, which may be a secret. */
final class PropertiesFile {
    private static final Pattern KEY = Pattern.compile("include|[\\w-]+(\\.[\\w-]+)+|_[\\w.-]+");
    /** Java would keep the quotes, or a comment at the end of the line, as part of the value. */
    private static final Pattern DOUBTFUL = Pattern.compile("(?s)[\"'\\p{Pi}].*[\"'\\p{Pf}]|.*\\h[#;].*");

    private final Map<String, String> values = new LinkedHashMap<>();
    private final Set<Path> open = new HashSet<>();
    private final Configuration conf;
    private String place = "The first line that is no comment";

    private PropertiesFile(Configuration conf) {
        this.conf = conf;
    }

    static Map<String, String> read(Path path, Configuration conf) {
        PropertiesFile file = new PropertiesFile(conf);
        file.add(path);
        return Collections.unmodifiableMap(file.values);
    }

    private void add(Path path) {
        if (!open.add(path)) {
            throw new IngestException(path + " includes itself.");
        }
        // Later lines override an included file, so the entries are taken in their order.
        @SuppressWarnings("serial")
        Properties entries = new Properties() {
            @Override
            public synchronized @Nullable Object put(Object key, Object value) {
                add(path, (String) key, ((String) value).replaceAll("^\\h+|\\h+$", ""));
                return null;
            }
        };
        try {
            entries.load(new StringReader(TextFile.read(path, conf)));
        } catch (IOException | IllegalArgumentException e) {
            throw new IngestException("Cannot read " + path + ": " + e.getMessage(), e);
        }
        open.remove(path);
    }

    private void add(Path path, String key, String value) {
        if (!KEY.matcher(key).matches()) {
            throw new IngestException(place + " in " + path
                    + " is not key=value. Start a comment with #, and end a line with \\ to continue it.");
        }
        // A password may hold anything.
        if (!Secrets.isSecret(key) && DOUBTFUL.matcher(value).matches()) {
            throw new IngestException("Write the value of " + key + " in " + path + " without quotes or a comment.");
        }
        if (key.equals("include")) {
            add(new Path(path.getParent(), value));
        } else {
            values.put(key, value);
        }
        place = "The line after " + key;
    }
}
