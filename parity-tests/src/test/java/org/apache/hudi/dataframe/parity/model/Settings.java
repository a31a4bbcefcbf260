package org.apache.hudi.dataframe.parity.model;

import static java.util.stream.Collectors.joining;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.apache.hudi.dataframe.parity.harness.Options;

/**
 * What holds for a whole history. Every option that it does not name has Hudi's default.
 *
 * @param partitions the values of the partition column
 */
record Settings(
        boolean mergeOnRead,
        Index index,
        int version,
        Ordering ordering,
        Type key,
        List<String> partitions,
        Set<Trait> traits) {

    private static final String HIVE_STYLE_OPTION = Options.WRITE + "hive_style_partitioning";
    private static final String URL_ENCODING_OPTION = Options.WRITE + "partitionpath.urlencode";

    enum Ordering {
        BY_LONG,
        BY_INT,
        BY_COMMIT
    }

    enum Trait {
        UNPARTITIONED,
        HIVE_STYLE,
        URL_ENCODED,
        NULL_PARTITION,
        DELETE_MARKERS,
        CACHED_DATAFRAME,
        ANSI,
        PACIFIC_TIME
    }

    enum Index {
        SIMPLE(""),
        BLOOM(""),
        BUCKET("hoodie.bucket.index.num.buckets=2"),
        GLOBAL_SIMPLE(""),
        GLOBAL_BLOOM(""),
        RECORD_LEVEL_INDEX("hoodie.metadata.record.level.index.enable=true"),
        GLOBAL_RECORD_LEVEL_INDEX("hoodie.metadata.global.record.level.index.enable=true;"
                + "hoodie.record.index.update.partition.path=true");

        private final String options;

        Index(String options) {
            this.options = options;
        }

        boolean isGlobal() {
            return name().startsWith("GLOBAL");
        }

        boolean isRecordIndex() {
            return name().contains("RECORD");
        }
    }

    boolean has(Trait trait) {
        return traits.contains(trait);
    }

    boolean partitioned() {
        return !has(Trait.UNPARTITIONED);
    }

    boolean ordered() {
        return ordering != Ordering.BY_COMMIT;
    }

    Settings atVersion(int newVersion) {
        return new Settings(mergeOnRead, index, newVersion, ordering, key, partitions, traits);
    }

    /** The options that every writer of the table has to repeat. */
    Map<String, String> writerOptions() {
        return Options.apply(
                new HashMap<>(), "hoodie.index.type=" + index, index.options, "hoodie.write.table.version=" + version);
    }

    /** The options that define the table, as {@code df.write} takes them. */
    Map<String, String> tableOptions() {
        return Options.apply(
                writerOptions(),
                mergeOnRead ? Options.MOR : Options.COW,
                Options.key(Schema.KEY),
                partitioned() ? Options.partition(Schema.PARTITION) : "",
                ordered() ? Options.ordering(Schema.ORDERING) : "",
                HIVE_STYLE_OPTION + "=" + has(Trait.HIVE_STYLE),
                URL_ENCODING_OPTION + "=" + has(Trait.URL_ENCODED));
    }

    /** The same, as the clauses of {@code CREATE TABLE}. */
    String tableClauses() {
        Map<String, String> properties = writerOptions();
        properties.put("type", mergeOnRead ? "mor" : "cow");
        properties.put("primaryKey", Schema.KEY);
        properties.put(HIVE_STYLE_OPTION, String.valueOf(has(Trait.HIVE_STYLE)));
        properties.put(URL_ENCODING_OPTION, String.valueOf(has(Trait.URL_ENCODED)));
        if (ordered()) {
            properties.put("orderingFields", Schema.ORDERING);
        }
        return (partitioned() ? "PARTITIONED BY (p) " : "")
                + properties.entrySet().stream()
                        .map(property -> "'" + property.getKey() + "'='" + property.getValue() + "'")
                        .collect(joining(", ", "TBLPROPERTIES (", ")"));
    }

    @Override
    public String toString() {
        return "%s %s v%d %s %s key, partitions %s, %s"
                .formatted(
                        mergeOnRead ? "MOR" : "COW", index, version, ordering, key, partitions, new TreeSet<>(traits));
    }
}
