package org.apache.hudi.dataframe.planning;

import org.apache.hudi.common.model.HoodieTableType;
import org.apache.hudi.common.table.HoodieTableConfig;
import org.apache.hudi.common.table.HoodieTableMetaClient;

/** All that a plan takes from its table, besides the schema. */
record TableState(HoodieTableConfig config, boolean hasCommits) {
    static TableState of(HoodieTableMetaClient table) {
        return new TableState(
                table.getTableConfig(),
                !table.getCommitsTimeline().filterCompletedInstants().empty());
    }

    boolean isLike(TableState other) {
        return hasCommits == other.hasCommits && config.getProps().equals(other.config.getProps());
    }

    boolean mergeOnRead() {
        return config.getTableType() == HoodieTableType.MERGE_ON_READ;
    }
}
