package org.apache.hudi.dataframe.parity.harness;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.ToLongFunction;
import org.apache.commons.io.function.Uncheck;
import org.apache.hudi.common.model.HoodieCommitMetadata;
import org.apache.hudi.common.model.HoodieReplaceCommitMetadata;
import org.apache.hudi.common.model.HoodieWriteStat;
import org.apache.hudi.common.model.WriteOperationType;
import org.apache.hudi.common.table.timeline.HoodieInstant;

/** A completed commit of any action, and the step that began it. */
public record Commit(int step, HoodieInstant instant, HoodieCommitMetadata metadata) {
    private static final String OWN_KEYS = "hoodie.dataframe.";
    private static final String SUMMARY = OWN_KEYS + "write.summary";
    private static final Set<WriteOperationType> TABLE_SERVICES =
            Set.of(WriteOperationType.COMPACT, WriteOperationType.LOG_COMPACT, WriteOperationType.CLUSTER);
    private static final Set<WriteOperationType> ALWAYS_HUDIS = Set.of(
            WriteOperationType.DELETE_PARTITION,
            WriteOperationType.BOOTSTRAP,
            WriteOperationType.LOG_COMPACT,
            WriteOperationType.ALTER_SCHEMA);

    public WriteOperationType operation() {
        return metadata.getOperationType();
    }

    public boolean isNative() {
        return metadata.getExtraMetadata().containsKey(SUMMARY);
    }

    /** A figure of the native summary, such as {@code pagesCopied}. */
    public long figure(String name) {
        return summary().required(name).asLong();
    }

    /** The code of the reason for which the native writer took Hudi's handles. */
    public Optional<String> hudiHandleReason() {
        return Optional.ofNullable(summary().get("hudiHandleReason")).map(JsonNode::asText);
    }

    /** The sum of one of Hudi's statistics over the commit's files. */
    public long total(ToLongFunction<HoodieWriteStat> statistic) {
        return metadata.getWriteStats().stream().mapToLong(statistic).sum();
    }

    /** Change capture can bind a write to the rules of Hudi's handles, but is no reason to give them a file. */
    boolean tookHudisHandleWithoutReason() {
        return figure("filesMergedByHudi") > 0
                && hudiHandleReason()
                        .filter(code -> !code.equals("CHANGE_CAPTURE"))
                        .isEmpty();
    }

    boolean writesRows() {
        return !TABLE_SERVICES.contains(operation()) && operation() != WriteOperationType.ALTER_SCHEMA;
    }

    boolean canBeNative() {
        return !ALWAYS_HUDIS.contains(operation());
    }

    /** Counts by partition, since the split into files may differ. */
    Map<String, String> statistics() {
        Map<String, String> counts = new TreeMap<>();
        metadata.getPartitionToWriteStats().forEach((partition, files) -> {
            long inserts =
                    files.stream().mapToLong(HoodieWriteStat::getNumInserts).sum();
            long updates = files.stream()
                    .mapToLong(HoodieWriteStat::getNumUpdateWrites)
                    .sum();
            long deletes =
                    files.stream().mapToLong(HoodieWriteStat::getNumDeletes).sum();
            if (inserts + updates + deletes > 0) {
                counts.put(
                        operation() + " of '" + partition + "'",
                        "%d inserts, %d updates, %d deletes".formatted(inserts, updates, deletes));
            }
        });
        if (metadata instanceof HoodieReplaceCommitMetadata replace) {
            replace.getPartitionToReplaceFileIds().forEach((partition, groups) -> {
                if (!groups.isEmpty()) {
                    counts.put(operation() + " replacing '" + partition + "'", "replaced");
                }
            });
        }
        return counts;
    }

    /** What Hudi keeps in the extra metadata: the schema, above all. */
    Map<String, String> extraMetadata() {
        Map<String, String> extra = new TreeMap<>(metadata.getExtraMetadata());
        extra.keySet().removeIf(key -> key.contains(OWN_KEYS));
        return extra;
    }

    private JsonNode summary() {
        assertThat(isNative()).as("%s has the native summary", operation()).isTrue();
        return Uncheck.get(() -> new ObjectMapper().readTree(metadata.getMetadata(SUMMARY)));
    }
}
