package org.apache.hudi.dataframe.planning;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.apache.hudi.DataSourceWriteOptions;
import org.apache.hudi.common.config.ConfigProperty;
import org.apache.hudi.common.config.DFSPropertiesConfiguration;
import org.apache.hudi.common.config.HoodieMetadataConfig;
import org.apache.hudi.common.table.marker.MarkerType;
import org.apache.hudi.config.HoodieWriteConfig;
import org.apache.spark.sql.SparkSession;

/** The options of a stream: those of its sink, and those that each of its writes gets. */
public record StreamOptions(Map<String, String> ofWrites) {
    /** Empty if the flag is off. It is read once, when the stream starts. */
    public static Optional<StreamOptions> of(SparkSession spark, Map<String, String> given) {
        OptionSources sources = new OptionSources(spark, given);
        DataFrameOptions own = DataFrameOptions.of(sources);
        if (!own.enabled()) {
            return Optional.empty();
        }
        Map<String, String> options = new HashMap<>(given);
        options.putAll(own.spelled());
        // What Hudi sets for every stream: no markers on a server, and a lock to share with table services.
        options.put(HoodieWriteConfig.MARKERS_TYPE.key(), MarkerType.DIRECT.name());

        options.put(HoodieWriteConfig.AUTO_ADJUST_LOCK_CONFIGS.key(), "true");
        // Without the server, Hudi fails when it commits to a partitioned record index.
        options.putIfAbsent(
                HoodieWriteConfig.EMBEDDED_TIMELINE_SERVER_ENABLE.key(),
                sources.get(HoodieMetadataConfig.RECORD_LEVEL_INDEX_ENABLE_PROP.key())
                        .orElse("false"));
        return Optional.of(new StreamOptions(options));
    }

    public int attempts() {
        return Integer.parseInt(own(DataSourceWriteOptions.STREAMING_RETRY_CNT()));
    }

    public long firstPauseMillis() {
        return Long.parseLong(own(DataSourceWriteOptions.STREAMING_RETRY_INTERVAL_MS()));
    }

    public boolean ignoresFailures() {
        return Boolean.parseBoolean(own(DataSourceWriteOptions.STREAMING_IGNORE_FAILED_BATCH()));
    }

    public boolean compacts() {
        return !Boolean.parseBoolean(own(DataSourceWriteOptions.STREAMING_DISABLE_COMPACTION()));
    }

    public String identifier() {
        return ownOrGlobal(DataSourceWriteOptions.STREAMING_CHECKPOINT_IDENTIFIER());
    }

    /** Of the options that Hudi copies into a commit. */
    public String commitPrefix() {
        return ownOrGlobal(DataSourceWriteOptions.COMMIT_METADATA_KEYPREFIX());
    }

    private String own(ConfigProperty<String> option) {
        return ofWrites.getOrDefault(option.key(), option.defaultValue());
    }

    private String ownOrGlobal(ConfigProperty<String> option) {
        return ofWrites.getOrDefault(
                option.key(),
                DFSPropertiesConfiguration.getGlobalProps().getProperty(option.key(), option.defaultValue()));
    }
}
