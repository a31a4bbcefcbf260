package org.apache.hudi.dataframe.streaming;

import org.apache.hudi.HoodieStreamingSink;
import org.apache.hudi.common.model.HoodieCommitMetadata;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.common.util.CommitUtils;

/** The number of a stream's last micro-batch, which each of its commits holds under the stream's identifier. */
record BatchCheckpoint(String identifier) {
    void record(HoodieCommitMetadata commit, long batchId) {
        commit.addMetadata(
                HoodieStreamingSink.SINK_CHECKPOINT_KEY(),
                CommitUtils.getCheckpointValueAsString(identifier, String.valueOf(batchId)));
    }

    boolean covers(HoodieTableMetaClient table, long batchId) {
        return CommitUtils.getValidCheckpointForCurrentWriter(
                        table.getActiveTimeline(), HoodieStreamingSink.SINK_CHECKPOINT_KEY(), identifier)
                .map(last -> Long.parseLong(last) >= batchId)
                .orElse(false);
    }
}
