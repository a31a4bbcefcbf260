package org.apache.hudi.dataframe.write.statistics;

import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.config.HoodieWriteConfig;

/** Hudi chooses the indexed columns: the next write by its own writer would undo any other choice. */
public final class IndexedColumns {
    private IndexedColumns() {}

    public static void choose(HoodieWriteConfig config, HoodieTableMetaClient table) {}
}
