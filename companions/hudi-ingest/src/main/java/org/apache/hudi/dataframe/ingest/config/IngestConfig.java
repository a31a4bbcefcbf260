package org.apache.hudi.dataframe.ingest.config;

import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.math.NumberUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hudi.dataframe.ingest.api.IncrementalSource;
import org.apache.hudi.dataframe.ingest.api.IngestException;
import org.apache.hudi.dataframe.ingest.api.SourceSettings;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructType;

/** A properties file, whose every {@code hoodie.ingest} key has been checked. */
public final class IngestConfig {
    public static final String TARGET = "hoodie.ingest.target";
    public static final String SOURCES = "hoodie.ingest.sources";
    public static final String SQL_FILE = "hoodie.ingest.sql.file";
    public static final String TRANSFORMER = "hoodie.ingest.transformer.class";
    private static final String INTERVAL = "hoodie.ingest.interval";
    /** Ends the name of the input that has everything up to a source's position. */
    public static final String ALL = "_all";

    private static final String PREFIX = "hoodie.ingest.";
    private static final List<String> KEYS = List.of(TARGET, SOURCES, SQL_FILE, TRANSFORMER, INTERVAL);
    private static final Pattern SOURCE_KEY = Pattern.compile(
            Pattern.quote(SourceSettings.PREFIX) + "(\\w+)\\.(type|path|schema|start|limit|option\\..+)");

    private final Path file;
    private final Map<String, String> properties;
    private final Secrets secrets;
    private final List<SourceSettings> sources;
    private final Duration interval;

    public IngestConfig(SparkSession spark, String location) {
        Configuration conf = spark.sessionState().newHadoopConf();
        file = qualified(new Path(location), conf);
        properties = PropertiesFile.read(file, conf);
        secrets = new Secrets(
                properties, Pattern.compile(spark.sparkContext().getConf().get("spark.redaction.regex", "(?i)secret")));
        properties.keySet().forEach(IngestConfig::requireKnown);
        required(TARGET);
        sources = names().stream().map(this::source).toList();
        interval = Duration.ofSeconds(number(INTERVAL, 0, 10));
        if (value(SQL_FILE).isPresent() == value(TRANSFORMER).isPresent()) {
            throw new IngestException("Set either " + SQL_FILE + " or " + TRANSFORMER + " in " + file + ".");
        }
    }

    private static Path qualified(Path path, Configuration conf) {
        try {
            return path.getFileSystem(conf).makeQualified(path);
        } catch (IOException e) {
            throw new IngestException("Cannot read " + path + ": " + e.getMessage(), e);
        }
    }

    private static void requireKnown(String key) {
        if (key.toLowerCase(Locale.ROOT).startsWith(PREFIX)
                && !KEYS.contains(key)
                && !SOURCE_KEY.matcher(key).matches()) {
            throw new IngestException("Unknown key " + key + ". The keys are " + String.join(", ", KEYS) + " and "
                    + SourceSettings.PREFIX + "<name>.type|path|schema|start|limit|option.*.");
        }
    }

    private List<String> names() {
        List<String> names = List.of(required(SOURCES).split("\\h*,\\h*", -1));
        Set<String> views = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        for (String name : names) {
            if (!name.matches("[A-Za-z]\\w*")) {
                throw new IngestException(
                        SOURCES + ": '" + name + "' is not a letter followed by letters, digits or underscores.");
            }
            if (!views.add(name) || !views.add(name + ALL)) {
                throw new IngestException(
                        SOURCES + ": '" + name + "' is taken by another source, or by its " + ALL + " view.");
            }
        }
        for (String key : properties.keySet()) {
            Matcher setting = SOURCE_KEY.matcher(key);
            if (setting.matches() && !names.contains(setting.group(1))) {
                throw new IngestException(key + " is for a source that " + SOURCES + " does not list.");
            }
        }
        return names;
    }

    private SourceSettings source(String name) {
        String prefix = SourceSettings.PREFIX + name + ".";
        Map<String, String> options = new HashMap<>();
        properties.forEach((key, value) -> {
            if (key.startsWith(prefix + "option.")) {
                options.put(key.substring((prefix + "option.").length()), value);
            }
        });
        return new SourceSettings(
                name,
                required(prefix + "type"),
                value(prefix + "path"),
                value(prefix + "schema").map(columns -> schema(prefix + "schema", columns)),
                value(prefix + "start").orElse(IncrementalSource.EARLIEST),
                number(prefix + "limit", 1, Long.MAX_VALUE),
                Map.copyOf(options));
    }

    private static StructType schema(String key, String columns) {
        try {
            return StructType.fromDDL(columns);
        } catch (Exception e) {
            throw new IngestException(key + " must list columns as in 'id long, name string': " + FailureText.of(e), e);
        }
    }

    private long number(String key, long least, long absent) {
        long number = value(key).map(text -> NumberUtils.toLong(text, -1)).orElse(absent);
        if (number < least) {
            throw new IngestException(
                    key + " needs a whole number from " + least + " up, not '" + properties.get(key) + "'.");
        }
        return number;
    }

    public Optional<String> value(String key) {
        return Optional.ofNullable(properties.get(key)).filter(value -> !value.isEmpty());
    }

    private String required(String key) {
        return value(key).orElseThrow(() -> new IngestException(key + " is missing in " + file + "."));
    }

    /** A relative path starts at the properties file. An absolute one without a scheme is on the default file system. */
    public Path resolve(String location, Configuration conf) {
        Path path = new Path(location);
        return qualified(path.isAbsolute() ? path : new Path(file.getParent(), path), conf);
    }

    public String target() {
        return required(TARGET);
    }

    public List<SourceSettings> sources() {
        return sources;
    }

    /** The least time from the start of one round to the start of the next. */
    public Duration interval() {
        return interval;
    }

    public Map<String, String> properties() {
        return properties;
    }

    /** No key of a source is among them, so Hudi never sees a source's secret. */
    public Map<String, String> writeOptions() {
        Map<String, String> options = new HashMap<>(properties);
        options.keySet().removeIf(key -> key.startsWith(PREFIX));
        return options;
    }

    public Secrets secrets() {
        return secrets;
    }
}
