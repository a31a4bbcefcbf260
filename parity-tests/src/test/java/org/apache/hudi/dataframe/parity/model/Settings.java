package org.apache.hudi.dataframe.parity.model;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import java.util.HashMap;
import java.util.HashSet;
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
        Set<Trait> traits,
        Capture capture) {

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
        PACIFIC_TIME,
        /** A null in an upsert leaves the column as it is. */
        PARTIAL_UPDATES,
        /** Every writer is set up for several writers, with a lock. */
        LOCKS
    }

    /** Hudi's logging modes for change capture. */
    enum Capture {
        OFF,
        OP_KEY_ONLY,
        DATA_BEFORE,
        DATA_BEFORE_AFTER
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

    Settings {
        // A partial update falls back if its row can move.
        traits = traits.stream()
                .filter(trait -> trait != Trait.PARTIAL_UPDATES || !index.isGlobal())
                .collect(toSet());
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

    /** Hudi's change query needs this table's changes in its logs, so no write may put a base file in a log's place. */
    boolean isBoundToLogs() {
        return mergeOnRead && (capture == Capture.OP_KEY_ONLY || capture == Capture.DATA_BEFORE);
    }

    Settings with(Trait trait) {
        Set<Trait> more = new HashSet<>(traits);
        more.add(trait);
        return new Settings(mergeOnRead, index, version, ordering, key, partitions, more, capture);
    }

    Settings atVersion(int newVersion) {
        return new Settings(mergeOnRead, index, newVersion, ordering, key, partitions, traits, capture);
    }

    /** The options that every writer of the table has to repeat. */
    Map<String, String> writerOptions() {
        return Options.apply(
                new HashMap<>(),
                "hoodie.index.type=" + index,
                index.options,
                "hoodie.write.table.version=" + version,
                has(Trait.LOCKS) ? Options.OPTIMISTIC : "");
    }

    /** The options that define the table, as {@code df.write} takes them. */
    Map<String, String> tableOptions() {
        return Options.apply(
                writerOptions(),
                mergeOnRead ? Options.MOR : Options.COW,
                Options.key(Schema.KEY),
                partitioned() ? Options.partition(Schema.PARTITION) : "",
                ordered() ? Options.ordering(Schema.ORDERING) : "",
                commonOptions());
    }

    /** Those that {@code df.write} and {@code CREATE TABLE} spell alike. */
    private String commonOptions() {
        return String.join(
                ";",
                HIVE_STYLE_OPTION + "=" + has(Trait.HIVE_STYLE),
                URL_ENCODING_OPTION + "=" + has(Trait.URL_ENCODED),
                has(Trait.PARTIAL_UPDATES) ? Options.PARTIAL_UPDATES : "",
                capture == Capture.OFF
                        ? ""
                        : "hoodie.table.cdc.enabled=true;hoodie.table.cdc.supplemental.logging.mode=" + capture);
    }

    /** The same, as the clauses of {@code CREATE TABLE}. */
    String tableClauses() {
        Map<String, String> properties = Options.apply(writerOptions(), commonOptions());
        properties.put("type", mergeOnRead ? "mor" : "cow");
        properties.put("primaryKey", Schema.KEY);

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
        return "%s %s v%d %s %s key, partitions %s, %s, capture %s"
                .formatted(
                        mergeOnRead ? "MOR" : "COW",
                        index,
                        version,
                        ordering,
                        key,
                        partitions,
                        new TreeSet<>(traits),
                        capture);
    }
}
