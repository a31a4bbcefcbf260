package org.apache.hudi.dataframe.mirror.sync;

import java.util.Arrays;
import java.util.Collection;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.apache.hudi.common.config.DFSPropertiesConfiguration;
import org.apache.hudi.dataframe.mirror.iceberg.IcebergPlace;
import org.apache.hudi.dataframe.mirror.table.Refusal;
import org.apache.spark.sql.SparkSession;
import scala.collection.JavaConverters;

/** The {@code hoodie.mirror.*} options of one write or request, checked. */
public record MirrorOptions(
        Set<Format> formats, boolean failsWrites, boolean readOptimized, boolean full, IcebergPlace iceberg) {
    public static final String PREFIX = "hoodie.mirror.";
    public static final String FORMATS = PREFIX + "formats";
    public static final String FULL = PREFIX + "full";

    private static final String ON_FAILURE = PREFIX + "on.failure";
    private static final String READ_OPTIMIZED = PREFIX + "read.optimized";
    private static final String LOCATION = PREFIX + "iceberg.location";
    private static final String TABLE = PREFIX + "iceberg.table";
    private static final String CATALOG = PREFIX + "iceberg.catalog.";
    private static final List<String> KEYS = List.of(FORMATS, ON_FAILURE, READ_OPTIMIZED, FULL, LOCATION, TABLE);

    /** Empty if the mirror is off. */
    public static Optional<MirrorOptions> ofWrite(
            SparkSession spark, Map<String, String> given, Map<String, String> ofTable) {
        Map<String, String> options = merged(spark, given, ofTable);
        if (!options.containsKey(FORMATS)) {
            // A misspelling of that option would leave the mirror off without a word.
            requireKnown(options.keySet());
        }
        return options.getOrDefault(FORMATS, "").isBlank() ? Optional.empty() : Optional.of(parse(spark, options));
    }

    public static MirrorOptions onRequest(SparkSession spark, Map<String, String> given) {
        requireKnown(given.keySet().stream()
                .filter(key -> !key.startsWith("hoodie.") || isOurs(key))
                .toList());
        Map<String, String> options = merged(spark, given, Map.of());
        options.putIfAbsent(FORMATS, "iceberg,delta");
        return parse(spark, options);
    }

    /** In Hudi's order of precedence, the lowest first. */
    private static Map<String, String> merged(
            SparkSession spark, Map<String, String> given, Map<String, String> ofTable) {
        Map<String, String> session = session(spark);
        Map<String, String> options = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        for (Map<?, ?> source : List.of(
                DFSPropertiesConfiguration.getGlobalProps(), ofTable, below("spark.", session), session, given)) {
            source.forEach((key, value) -> {
                if (isOurs(key.toString())) {
                    // PySpark passes on a Boolean as it is.
                    options.put(key.toString(), Objects.toString(value, "").strip());
                }
            });
        }
        return options;
    }

    private static MirrorOptions parse(SparkSession spark, Map<String, String> options) {
        requireKnown(options.keySet());
        Set<Format> formats = EnumSet.noneOf(Format.class);
        for (String name : options.getOrDefault(FORMATS, "").split(",", -1)) {
            formats.add(Format.valueOf(
                    choice(FORMATS, name.strip(), "iceberg", "delta").toUpperCase(Locale.ROOT)));
        }
        return new MirrorOptions(
                formats,
                choice(ON_FAILURE, options.getOrDefault(ON_FAILURE, "warn"), "warn", "fail")
                        .equals("fail"),
                flag(options, READ_OPTIMIZED),
                flag(options, FULL),
                iceberg(spark, options));
    }

    private static IcebergPlace iceberg(SparkSession spark, Map<String, String> options) {
        Map<String, String> catalog = below(CATALOG, options);
        Optional<String> table = text(options, TABLE);
        if (table.filter(name -> catalog.isEmpty() || !name.matches("[^.]+(\\.[^.]+)+"))
                .isPresent()) {
            throw Refusal.BAD_OPTION.of(
                    "%s=%s needs the form namespace.table, and a catalog in %s*.", TABLE, table.get(), CATALOG);
        }
        if (catalog.containsKey("name")) {
            below("spark.sql.catalog." + catalog.get("name") + ".", session(spark))
                    .forEach(catalog::putIfAbsent);
        }
        if (!catalog.isEmpty() && !catalog.containsKey("type") && !catalog.containsKey("catalog-impl")) {
            throw Refusal.BAD_OPTION.of(
                    "Set %stype, or let %sname be an Iceberg catalog of the session.", CATALOG, CATALOG);
        }
        return new IcebergPlace(text(options, LOCATION), catalog, table, hadoopWarehouses(spark));
    }

    private static List<String> hadoopWarehouses(SparkSession spark) {
        Map<String, String> catalogs = below("spark.sql.catalog.", session(spark));
        return catalogs.keySet().stream()
                .map(name -> below(name + ".", catalogs))
                .filter(catalog -> "hadoop".equalsIgnoreCase(catalog.get("type"))
                        || catalog.getOrDefault("catalog-impl", "").endsWith(".HadoopCatalog"))
                .flatMap(catalog -> text(catalog, "warehouse").stream())
                .toList();
    }

    private static void requireKnown(Collection<String> keys) {
        for (String key : keys) {
            if (!KEYS.contains(key.toLowerCase(Locale.ROOT)) && !startsWith(key, CATALOG)) {
                throw Refusal.BAD_OPTION.of(
                        "There is no option %s. The mirror has %s and %s*.", key, String.join(", ", KEYS), CATALOG);
            }
        }
    }

    private static boolean flag(Map<String, String> options, String key) {
        return choice(key, options.getOrDefault(key, "false"), "true", "false").equals("true");
    }

    private static String choice(String key, String value, String... choices) {
        return Arrays.stream(choices)
                .filter(value::equalsIgnoreCase)
                .findAny()
                .orElseThrow(() ->
                        Refusal.BAD_OPTION.of("%s takes %s, not '%s'.", key, String.join(" or ", choices), value));
    }

    private static Optional<String> text(Map<String, String> options, String key) {
        return Optional.ofNullable(options.get(key)).filter(value -> !value.isEmpty());
    }

    /** The entries whose keys have the prefix, without it. */
    private static Map<String, String> below(String prefix, Map<String, String> options) {
        Map<String, String> found = new HashMap<>();
        options.forEach((key, value) -> {
            if (startsWith(key, prefix)) {
                found.put(key.substring(prefix.length()), value);
            }
        });
        return found;
    }

    private static boolean isOurs(String key) {
        return startsWith(key, PREFIX);
    }

    private static boolean startsWith(String key, String prefix) {
        return key.regionMatches(/* ignoreCase= */ true, 0, prefix, 0, prefix.length());
    }

    @SuppressWarnings("deprecation") // Scala 2.12 lacks the successor of JavaConverters.
    private static Map<String, String> session(SparkSession spark) {
        return JavaConverters.mapAsJavaMap(spark.sessionState().conf().getAllConfs());
    }
}
