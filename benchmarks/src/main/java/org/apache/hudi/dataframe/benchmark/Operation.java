package org.apache.hudi.dataframe.benchmark;

import java.util.Optional;
import org.apache.hudi.common.model.WriteOperationType;

/** How a batch reaches the table. Delta and Iceberg upsert by {@code MERGE INTO}. */
enum Operation {
    LOAD,
    BULK_LOAD,
    UPSERT,
    /** An upsert that is the first write of its JVM. */
    COLD_UPSERT,
    SQL_MERGE,
    /** The same with a delete clause that reads the target, so that no engine can take it for an upsert. */
    JOINED_MERGE,
    SQL_UPDATE,
    MICRO_BATCH,
    /** An upsert of each batch, the last of which sets off a compaction. */
    CYCLE,
    /** The batches are upserted beforehand, and only the compaction of their logs is timed. */
    COMPACTION,
    CLUSTERING;

    boolean loads() {
        return this == LOAD || this == BULK_LOAD;
    }

    /** The table service that makes the last commit. */
    Optional<WriteOperationType> service() {
        return switch (this) {
            case CYCLE, COMPACTION -> Optional.of(WriteOperationType.COMPACT);
            case CLUSTERING -> Optional.of(WriteOperationType.CLUSTER);
            default -> Optional.empty();
        };
    }
}
