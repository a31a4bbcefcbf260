package org.apache.hudi.dataframe.commit;

import java.util.HashMap;
import java.util.Map;
import org.apache.hudi.callback.HoodieClientInitCallback;
import org.apache.hudi.client.BaseHoodieClient;
import org.apache.hudi.common.config.HoodieStorageConfig;
import org.apache.hudi.config.HoodieWriteConfig;
import org.apache.hudi.dataframe.files.statistics.DataFrameIOFactory;
import org.apache.hudi.dataframe.files.statistics.LogStatistics;
import org.apache.hudi.storage.StorageConfiguration;

/**
 * Makes one of Hudi's clients commit statistics that bound every value, for files and partitions: in its writes, in its
 * table services, and when it builds the index. Other clients of the session stay as they are.
 */
public final class StatisticsHook implements HoodieClientInitCallback {
    @Override
    public void call(BaseHoodieClient client) {
        install(client);
    }

    /** For a client that has not written yet. */
    public static void install(BaseHoodieClient client) {
        StorageConfiguration<?> storage = client.getEngineContext().getStorageConf();
        storage.set(HoodieStorageConfig.HOODIE_IO_FACTORY_CLASS.key(), DataFrameIOFactory.class.getName());
        storage.set(
                LogStatistics.RECORD_TYPE,
                client.getConfig().getRecordMerger().getRecordType().name());
    }

    /** A write's options, with which the client that Hudi makes for it calls this hook. */
    public static Map<String, String> addedTo(Map<String, String> options) {
        Map<String, String> hooked = new HashMap<>(options);
        hooked.merge(
                HoodieWriteConfig.CLIENT_INIT_CALLBACK_CLASS_NAMES.key(),
                StatisticsHook.class.getName(),
                (others, ours) -> others.isEmpty() ? ours : others + "," + ours);
        return hooked;
    }
}
