package org.apache.hudi.dataframe.planning;

import java.util.Map;
import org.apache.hudi.common.config.HoodieMetadataConfig;
import org.apache.hudi.config.HoodieWriteConfig;
import org.apache.spark.sql.SparkSession;

/** The options of Hudi that get another default, since its own would cost more than a small write. */
final class Tuning {
    private Tuning() {}

    static Map<String, String> defaults(SparkSession spark) {
        String cores = Integer.toString(spark.sparkContext().defaultParallelism());
        return Map.of(
                // Hudi's default is a task for every file and partition, each of which opens the metadata table anew.
                HoodieMetadataConfig.COLUMN_STATS_INDEX_PARALLELISM.key(),
                cores,
                HoodieMetadataConfig.PARTITION_STATS_INDEX_PARALLELISM.key(),
                cores,
                // Each file waits for its marker, by default for up to 50 ms, which is longer than a small file takes
                // to merge.
                HoodieWriteConfig.MARKERS_TIMELINE_SERVER_BASED_BATCH_INTERVAL_MS.key(),
                "2",
                // Each look-up clears several such buffers, by default of 10 MB.
                HoodieMetadataConfig.MAX_READER_BUFFER_SIZE_PROP.key(),
                Integer.toString(512 << 10));
    }
}
