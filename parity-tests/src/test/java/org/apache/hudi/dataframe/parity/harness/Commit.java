package org.apache.hudi.dataframe.parity.harness;

import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.apache.hudi.common.model.HoodieCommitMetadata;
import org.apache.hudi.common.model.HoodieReplaceCommitMetadata;
import org.apache.hudi.common.model.HoodieWriteStat;
import org.apache.hudi.common.model.WriteOperationType;
import org.apache.hudi.common.table.timeline.HoodieInstant;

/** A completed commit of any action, and the step that began it. */
public record Commit(int step, HoodieInstant instant, HoodieCommitMetadata metadata) {
    private static final String OWN_KEYS = "hoodie.dataframe.";
    private static final Set<WriteOperationType> TABLE_SERVICES =
            Set.of(WriteOperationType.COMPACT, WriteOperationType.LOG_COMPACT, WriteOperationType.CLUSTER);
    private static final Set<WriteOperationType> ALWAYS_HUDIS =
            Set.of(WriteOperationType.BULK_INSERT, WriteOperationType.DELETE_PARTITION, WriteOperationType.BOOTSTRAP);

    public WriteOperationType operation() {
        return metadata.getOperationType();
    }

    public boolean isNative() {
        return metadata.getExtraMetadata().containsKey(OWN_KEYS + "write.summary");
    }

    boolean writesRows() {
        return !TABLE_SERVICES.contains(operation()) && operation() != WriteOperationType.ALTER_SCHEMA;
    }

    boolean canBeNative() {
        return writesRows() && !ALWAYS_HUDIS.contains(operation());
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
}
