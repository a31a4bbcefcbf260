package org.apache.hudi.dataframe.planning;

import org.apache.hudi.callback.HoodieClientInitCallback;
import org.apache.hudi.client.BaseHoodieClient;
import org.apache.hudi.common.config.HoodieStorageConfig;
import org.apache.hudi.dataframe.files.statistics.DataFrameIOFactory;
import org.apache.hudi.dataframe.files.statistics.IndexedColumns;
import org.apache.hudi.storage.StorageConfiguration;

/**
 * Makes one of Hudi's clients commit statistics that bound every value, for files and partitions: in its writes, in its
 * table services, and when it builds the index. Other clients of the session stay as they are.
 * The same factory gives the client {@code CheckedStorage}. As an option, the hook reaches those that an upgrade makes.
 */
public final class StatisticsHook implements HoodieClientInitCallback {
    @Override
    public void call(BaseHoodieClient client) {

        StorageConfiguration<?> storage = client.getEngineContext().getStorageConf();
        storage.set(HoodieStorageConfig.HOODIE_IO_FACTORY_CLASS.key(), DataFrameIOFactory.class.getName());
        storage.set(
                IndexedColumns.RECORD_TYPE,
                client.getConfig().getRecordMerger().getRecordType().name());
    }
}
