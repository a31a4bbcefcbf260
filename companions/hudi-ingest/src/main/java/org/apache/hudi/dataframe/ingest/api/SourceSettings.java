package org.apache.hudi.dataframe.ingest.api;

import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.apache.spark.sql.types.StructType;

/**
 * The keys under {@code hoodie.ingest.source.<name>}.
 *
 * @param limit {@link Long#MAX_VALUE} if there is none
 * @param options the keys under {@code option.}, without that prefix
 */
public record SourceSettings(
        String name,
        String type,
        Optional<String> path,
        Optional<StructType> schema,
        String start,
        long limit,
        Map<String, String> options) {
    public static final String PREFIX = "hoodie.ingest.source.";

    /** The full key of one of this source's settings, for a message. */
    public String key(String setting) {
        return PREFIX + name + "." + setting;
    }

    public String requiredPath() {
        return path.orElseThrow(() -> new IngestException(key("path") + " is missing."));
    }

    /** The options in a map of their own that ignores case, as Spark's readers do. The given ones are refused. */
    public Map<String, String> optionsWithout(String... reserved) {
        Map<String, String> copy = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        copy.putAll(options);
        for (String option : reserved) {
            if (copy.containsKey(option)) {
                throw new IngestException("Remove " + key("option." + option) + ": the source decides that itself.");
            }
        }
        return copy;
    }

    /** The failure for a source that cannot go on from its position: the cause, and then the ways out. */
    public IngestException cannotContinue(String cause) {
        return new IngestException(cause + " To read all that the source still holds, run once with --reset " + name
                + "=earliest. To skip to the present, use --reset " + name + "=latest.");
    }

    /** Leaves out what may hold a secret. */
    @Override
    public String toString() {
        return name + " (" + type + ")";
    }
}
