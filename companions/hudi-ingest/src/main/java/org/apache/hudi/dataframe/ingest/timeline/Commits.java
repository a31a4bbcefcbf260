package org.apache.hudi.dataframe.ingest.timeline;

import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.fs.Path;
import org.apache.hudi.common.model.HoodieCommitMetadata;
import org.apache.hudi.common.model.WriteOperationType;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.common.table.timeline.HoodieInstant;
import org.apache.hudi.common.table.timeline.HoodieTimeline;
import org.apache.hudi.common.table.timeline.TimelineUtils;
import org.apache.hudi.exception.HoodieIOException;
import org.apache.hudi.hadoop.fs.HadoopFSUtils;
import org.apache.spark.sql.SparkSession;

/** What sources and the target both ask of a Hudi table. */
public final class Commits {
    private static final List<WriteOperationType> SERVICES =
            List.of(WriteOperationType.COMPACT, WriteOperationType.LOG_COMPACT, WriteOperationType.CLUSTER);

    private Commits() {}

    /** Empty if the folder holds no table. */
    public static Optional<HoodieTableMetaClient> open(SparkSession spark, Path path) {
        try {
            // Hudi would look for the table's properties for five seconds.
            if (!path.getFileSystem(spark.sparkContext().hadoopConfiguration())
                    .exists(new Path(path, HoodieTableMetaClient.METAFOLDER_NAME))) {
                return Optional.empty();
            }
            return Optional.of(HoodieTableMetaClient.builder()
                    .setConf(HadoopFSUtils.getStorageConfWithCopy(
                            spark.sparkContext().hadoopConfiguration()))
                    .setBasePath(path.toString())
                    .build());
        } catch (IOException e) {
            throw new HoodieIOException("Cannot look for a table at " + path, e);
        }
    }

    public static HoodieCommitMetadata metadata(HoodieTimeline timeline, HoodieInstant commit) {
        try {
            return TimelineUtils.getCommitMetadata(commit, timeline);
        } catch (IOException e) {
            throw new HoodieIOException("Cannot read " + commit, e);
        }
    }

    public static boolean isService(HoodieCommitMetadata commit) {
        return commit.getOperationType() != null && SERVICES.contains(commit.getOperationType());
    }
}
