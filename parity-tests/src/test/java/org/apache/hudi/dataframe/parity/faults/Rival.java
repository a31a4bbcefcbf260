package org.apache.hudi.dataframe.parity.faults;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.apache.hudi.client.SparkRDDWriteClient;
import org.apache.hudi.common.util.Option;
import org.apache.hudi.dataframe.rehearsal.Writer;

/** What races with a write. */
enum Rival {
    NATIVE_WRITER,
    LEGACY_WRITER,
    COMPACTION,
    CLUSTERING,
    CLEANING;

    /** Returns what it committed. A writer changes the same files as the write that it races with, but other keys. */
    List<Changes> run(Subject table, long seed) throws Exception {
        if (this == NATIVE_WRITER || this == LEGACY_WRITER) {
            Changes changes = Changes.fixed(4, seed, 2);
            Race.withoutServices(table.upsert(this == NATIVE_WRITER ? Writer.NATIVE : Writer.LEGACY, changes))
                    .run(FaultySpark.session());
            return List.of(changes);
        }
        if (this != CLEANING && seed % 2 == 0) {
            // Even seeds take the native service, odd ones Hudi's.
            Service service = this == COMPACTION ? Service.COMPACTION : Service.JOINING_CLUSTERING;
            service.run(Writer.NATIVE, table.options("hoodie.clean.automatic=false"))
                    .run(FaultySpark.session());
            return List.of();
        }
        try (SparkRDDWriteClient<?> client = table.client(
                "hoodie.compact.inline.max.delta.commits=1;"
                        + "hoodie.clean.policy=KEEP_LATEST_FILE_VERSIONS;hoodie.clean.fileversions.retained=1;hoodie.clean.multiple.enabled=true;")) {
            switch (this) {
                case COMPACTION ->
                    client.compact(client.scheduleCompaction(Option.empty()).get(), true);
                case CLUSTERING ->
                    client.cluster(client.scheduleClustering(Option.empty()).get(), true);
                default -> assertThat(client.clean().getTotalFilesDeleted()).isPositive();
            }
        }
        return List.of();
    }
}
