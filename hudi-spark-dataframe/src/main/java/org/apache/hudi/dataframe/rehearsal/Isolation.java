package org.apache.hudi.dataframe.rehearsal;

import static org.apache.hudi.common.table.timeline.HoodieTimeline.CLEAN_ACTION;
import static org.apache.hudi.common.table.timeline.HoodieTimeline.RESTORE_ACTION;
import static org.apache.hudi.common.table.timeline.HoodieTimeline.ROLLBACK_ACTION;

import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.hadoop.fs.Path;
import org.apache.hudi.client.transaction.lock.InProcessLockProvider;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.common.table.timeline.HoodieInstant;
import org.apache.hudi.metadata.HoodieTableMetadata;
import org.apache.spark.sql.SparkSession;

/** Closes the ways by which a write to a copy could reach the user's table, catalog, locks or listeners. */
final class Isolation {
    static final Map<String, String> OPTIONS = Map.of(
            "hoodie.datasource.hive_sync.enable",
            "false",
            "hoodie.datasource.meta.sync.enable",
            "false",
            "hoodie.write.commit.callback.on",
            "false",
            "hoodie.client.init.callback.classes",
            "",
            "hoodie.metrics.on",
            "false",
            "hoodie.mirror.formats",
            "",
            "hoodie.write.lock.provider",
            InProcessLockProvider.class.getName(),
            // They would look for files in partitions that were not copied.
            "hoodie.table.services.enabled",
            "false");

    /** Their plans name files by absolute path, and the next writer carries them out. */
    private static final Set<String> DELETING_ACTIONS = Set.of(CLEAN_ACTION, ROLLBACK_ACTION, RESTORE_ACTION);

    private Isolation() {}

    static Map<String, String> options(Map<String, String> given, Path copy) {
        Map<String, String> options = new HashMap<>();
        // Spark finds the path whatever the case of its key.
        given.forEach((key, value) -> options.put(key.equalsIgnoreCase("path") ? "path" : key, value));
        options.putAll(OPTIONS);
        options.put("path", copy.toString());
        options.put("hoodie.base.path", copy.toString());
        return options;
    }

    static void requireInsideTable(String partition) {
        if (partition.startsWith("/") || List.of(partition.split("/", -1)).contains("..")) {
            throw new IllegalArgumentException(
                    "The batch has the partition '" + partition + "', which lies outside the table.");
        }
    }

    static void requireNoPendingDeletes(SparkSession spark, Path copy) throws IOException {
        requireNoPendingDeletes(Tables.open(spark, copy.toString()), "table");
        Path metadata = new Path(HoodieTableMetadata.getMetadataTableBasePath(copy.toString()));
        if (metadata.getFileSystem(spark.sessionState().newHadoopConf()).exists(metadata)) {
            requireNoPendingDeletes(Tables.open(spark, metadata.toString()), "metadata table");
        }
    }

    private static void requireNoPendingDeletes(HoodieTableMetaClient table, String name) {
        for (HoodieInstant instant : table.getActiveTimeline().getInstants()) {
            if (!instant.isCompleted() && DELETING_ACTIONS.contains(instant.getAction())) {
                throw new IllegalArgumentException(
                        "The %s has an unfinished %s at %s, which a copy would carry out on the original. Try again when it has ended."
                                .formatted(name, instant.getAction(), instant.requestedTime()));
            }
        }
    }
}
