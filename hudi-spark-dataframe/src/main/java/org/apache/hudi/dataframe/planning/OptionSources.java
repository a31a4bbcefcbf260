package org.apache.hudi.dataframe.planning;

import java.io.IOException;
import java.io.InputStream;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.apache.hadoop.fs.Path;
import org.apache.hudi.common.config.DFSPropertiesConfiguration;
import org.apache.hudi.dataframe.shim.Scala;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.internal.SQLConf;
import org.jspecify.annotations.Nullable;

/**
 * Looks an option up in Hudi's order of precedence: the write's options, the session ({@code hoodie.*}, then {@code
 * spark.hoodie.*}), the table's {@code hoodie.properties}, and {@code hudi-defaults.conf}.
 */
public final class OptionSources {
    private static final String SPARK = "spark.";

    private final SparkSession spark;
    private final Map<String, String> given;
    private final Map<String, String> options = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private @Nullable Properties tableProperties;

    public OptionSources(SparkSession spark, Map<String, String> options) {
        this.spark = spark;
        this.given = options;
        this.options.putAll(options);
    }

    public Optional<String> get(String key) {
        SQLConf session = spark.sessionState().conf();
        return Optional.ofNullable(options.get(key))
                .or(() -> Optional.ofNullable(session.getConfString(key, null)))
                .or(() -> Optional.ofNullable(session.getConfString(SPARK + key, null)))
                .or(() -> Optional.ofNullable(tableProperties().getProperty(key)))
                .or(() -> Optional.ofNullable(
                        DFSPropertiesConfiguration.getGlobalProps().getProperty(key)));
    }

    /** The write's options over the table's properties. */
    public Map<String, String> overTable() {
        Map<String, String> all = new HashMap<>();
        tableProperties()
                .stringPropertyNames()
                .forEach(key -> all.put(key, tableProperties().getProperty(key)));
        all.putAll(given);
        return all;
    }

    /** The keys that begin with a prefix, as {@link #get} would have to be asked for them, each with a place that sets it. */
    Map<String, String> placesOfKeys(String prefix) {
        Map<String, String> places = new TreeMap<>();
        BiConsumer<Stream<String>, String> note =
                (keys, place) -> keys.filter(key -> key.toLowerCase(Locale.ROOT).startsWith(prefix))
                        .forEach(key -> places.putIfAbsent(key, place));
        // A statement's options hold those of the other places too, so they come last.
        note.accept(
                Scala.javaMap(spark.sessionState().conf().getAllConfs()).keySet().stream()
                        .map(key -> key.startsWith(SPARK) ? key.substring(SPARK.length()) : key),
                "the session");
        note.accept(tableProperties().stringPropertyNames().stream(), "the table's hoodie.properties");
        note.accept(DFSPropertiesConfiguration.getGlobalProps().stringPropertyNames().stream(), "hudi-defaults.conf");
        note.accept(
                given.keySet().stream().map(key -> key.toLowerCase(Locale.ROOT)),
                "the options of the write or its table");
        return places;
    }

    /**
     * The write's options for Hudi's own save, which refuses a flag that differs from the table's. Hudi 1.2.1 would also
     * take the session's flag, unless the write has one.
     */
    public Map<String, String> forLegacySave() {
        if (!given.containsKey(DataFrameOptions.ENABLE)
                && !spark.sessionState().conf().contains(SPARK + DataFrameOptions.ENABLE)) {
            return given;
        }
        Map<String, String> all = new HashMap<>(given);
        for (String key : DataFrameOptions.KEYS) {
            all.compute(key, (ours, chosen) -> tableProperties().getProperty(ours));
        }
        return all;
    }

    private Properties tableProperties() {
        if (tableProperties == null) {
            tableProperties = readTableProperties();
        }
        return tableProperties;
    }

    private Properties readTableProperties() {
        Properties properties = new Properties();
        String path = options.get("path");
        if (path == null || path.isEmpty()) {
            return properties;
        }
        Path file = new Path(path, ".hoodie/hoodie.properties");
        try (InputStream in =
                file.getFileSystem(spark.sparkContext().hadoopConfiguration()).open(file)) {
            properties.load(in);
        } catch (IOException | IllegalArgumentException noTable) {
            // Hudi reads the same file next: it recovers it from its backup, or reports the fault in its own words.
            properties.clear();
        }
        return properties;
    }
}
