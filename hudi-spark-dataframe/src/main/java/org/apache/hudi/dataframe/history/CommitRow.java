package org.apache.hudi.dataframe.history;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import org.apache.hudi.common.model.HoodieCommitMetadata;
import org.apache.hudi.common.model.HoodieWriteStat;
import org.apache.hudi.common.model.WriteOperationType;
import org.apache.hudi.common.table.timeline.HoodieInstant;
import org.apache.hudi.common.table.timeline.HoodieInstantTimeGenerator;
import org.apache.hudi.dataframe.commit.FallbackNote;
import org.apache.hudi.dataframe.commit.WriteSummary;
import org.apache.hudi.dataframe.commit.WriteSummary.Figure;
import org.apache.hudi.dataframe.shim.Scala;
import org.apache.hudi.exception.HoodieException;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * What {@code hudi_writes} says of a commit.
 *
 * @param zone of the table's timeline
 */
record CommitRow(HoodieInstant instant, HoodieCommitMetadata metadata, ZoneId zone) {
    static final String INSTANT = "instant";
    static final String COMPLETED_AT = "completed_at";
    static final StructType TYPE = type();

    private static final ObjectMapper JSON = new ObjectMapper();
    private static final DateTimeFormatter TIME =
            DateTimeFormatter.ofPattern(HoodieInstantTimeGenerator.MILLIS_INSTANT_TIMESTAMP_FORMAT);

    private static StructType type() {
        StructType type = new StructType()
                .add(INSTANT, DataTypes.StringType, false)
                .add(COMPLETED_AT, DataTypes.TimestampType)
                .add("action", DataTypes.StringType, false)
                .add("operation", DataTypes.StringType, false)
                .add("writer", DataTypes.StringType, false)
                .add("reason", DataTypes.StringType)
                .add("reason_codes", DataTypes.createArrayType(DataTypes.StringType, false));
        for (Figure figure : Figure.values()) {
            type = type.add(figure.label().toLowerCase(Locale.ROOT).replace(' ', '_'), DataTypes.LongType);
        }
        return type.add("hudi_handle_reason", DataTypes.StringType)
                .add("phase_millis", DataTypes.createMapType(DataTypes.StringType, DataTypes.LongType, false));
    }

    /** Null in the archives of old releases. */
    static @Nullable Instant completedAt(HoodieInstant instant, ZoneId zone) {
        String time = instant.getCompletionTime();
        return time == null || time.isEmpty()
                ? null
                : LocalDateTime.parse(HoodieInstantTimeGenerator.fixInstantTimeCompatibility(time), TIME)
                        .atZone(zone)
                        .toInstant();
    }

    /** In the order of {@link #TYPE}. */
    List<@Nullable Object> values() {
        WriteOperationType operation =
                Objects.requireNonNullElse(metadata.getOperationType(), WriteOperationType.UNKNOWN);
        Optional<JsonNode> summary = entry(WriteSummary.KEY::equals);
        // Hudi copies a write's entries into the compaction that the write plans.
        boolean inherits = operation == WriteOperationType.COMPACT
                || operation == WriteOperationType.LOG_COMPACT
                || operation == WriteOperationType.CLUSTER;
        Optional<FallbackNote> note = inherits || summary.isPresent()
                ? Optional.empty()
                : entry(key -> key.endsWith(FallbackNote.KEY)).flatMap(FallbackNote::of);
        Optional<JsonNode> known = summary.filter(json -> json.path("version").asInt() == WriteSummary.VERSION);

        List<@Nullable Object> values = new ArrayList<>();
        values.add(instant.requestedTime());
        values.add(completedAt(instant, zone));
        values.add(instant.getAction());
        values.add(operation.value());
        values.add(summary.isPresent() ? "native" : "legacy");
        values.add(note.map(FallbackNote::reason).orElse(null));
        values.add(note.map(fallback -> Scala.seq(fallback.codes())).orElse(null));
        List<HoodieWriteStat> files = metadata.getWriteStats();
        for (Figure figure : Figure.values()) {
            values.add(known.map(json -> json.get(figure.key()))
                    .map(JsonNode::asLong)
                    .orElseGet(() -> figure.ofFiles(files)));
        }
        values.add(known.map(json -> json.get(WriteSummary.HANDLE_REASON))
                .map(JsonNode::asText)
                .orElse(null));
        values.add(known.map(json -> Scala.orderedMap(numbers(json.path(WriteSummary.PHASES))))
                .orElse(null));
        return values;
    }

    private static Map<String, Long> numbers(JsonNode object) {
        Map<String, Long> numbers = new LinkedHashMap<>();
        object.fieldNames()
                .forEachRemaining(name -> numbers.put(name, object.get(name).asLong()));
        return numbers;
    }

    private Optional<JsonNode> entry(Predicate<String> isKey) {
        Map<String, String> entries = Objects.requireNonNullElse(metadata.getExtraMetadata(), Map.of());
        return entries.keySet().stream().filter(isKey).findAny().map(key -> {
            try {
                return JSON.readTree(entries.get(key));
            } catch (JsonProcessingException e) {
                throw new HoodieException("Cannot read " + key + " in commit " + instant.requestedTime(), e);
            }
        });
    }
}
