package org.apache.hudi.dataframe.entry;

import java.util.List;
import java.util.Optional;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.common.table.timeline.HoodieInstant;
import org.apache.hudi.common.util.ClusteringUtils;
import org.apache.hudi.common.util.CompactionUtils;
import org.apache.hudi.common.util.Option;
import org.apache.hudi.dataframe.commit.ServiceClient;

/** The table services that write their files by pages. */
public enum TableService {
    COMPACTION,
    CLUSTERING;

    /** The instants that are planned and not complete, oldest first. */
    public List<String> pending(HoodieTableMetaClient table) {
        List<HoodieInstant> pending = this == COMPACTION
                ? CompactionUtils.getPendingCompactionInstantTimes(table)
                : ClusteringUtils.getPendingClusteringInstantTimes(table);
        return pending.stream().map(HoodieInstant::requestedTime).sorted().toList();
    }

    /** Empty if there is nothing to do. */
    public Optional<String> schedule(ServiceClient<?> client) {
        return (this == COMPACTION
                        ? client.scheduleCompaction(Option.empty())
                        : client.scheduleClustering(Option.empty()))
                .toJavaOptional();
    }

    /** Runs and commits one of them. */
    public void run(ServiceClient<?> client, String instant) {
        if (this == COMPACTION) {
            client.commitCompaction(instant, client.compact(instant), Option.empty());
        } else {
            client.cluster(instant);
        }
    }
}
