package org.apache.hudi.dataframe.ingest.sink;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;
import java.util.stream.Stream;
import org.apache.hudi.client.transaction.ConflictResolutionStrategy;
import org.apache.hudi.common.config.DFSPropertiesConfiguration;
import org.apache.hudi.common.model.WriteConcurrencyMode;
import org.apache.hudi.config.HoodieLockConfig;
import org.apache.hudi.config.HoodieWriteConfig;
import org.apache.hudi.dataframe.ingest.api.IngestException;
import org.apache.hudi.dataframe.ingest.config.Json;
import org.apache.hudi.dataframe.ingest.config.UserClass;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.internal.SQLConf;

/** The user's write options, with those that exactly-once depends on. */
final class WriteOptions {
    private static final String MODE = HoodieWriteConfig.WRITE_CONCURRENCY_MODE.key();
    private static final String OPTIMISTIC = WriteConcurrencyMode.OPTIMISTIC_CONCURRENCY_CONTROL.name();
    private static final String PROVIDER = HoodieLockConfig.LOCK_PROVIDER_CLASS_NAME.key();
    private static final String STRATEGY = HoodieLockConfig.WRITE_CONFLICT_RESOLUTION_STRATEGY_CLASS_NAME.key();

    private final SparkSession spark;
    private final Map<String, String> options;
    private final ConflictResolutionStrategy usualStrategy;

    /** A local target is locked by {@link LocalLock}. Any other needs Hudi's lock. */
    WriteOptions(SparkSession spark, Map<String, String> given, boolean local) {
        this.spark = spark;
        this.options = new HashMap<>(given);
        options.putIfAbsent("hoodie.datasource.write.dataframe.path.enable", "true");
        // A round without rows must still commit its positions.
        require("hoodie.allow.empty.commit", "true");
        require("hoodie.datasource.write.commitmeta.key.prefix", "_");
        // Hudi would commit the positions of rows that it has failed to write.
        require("hoodie.write.ignore.failed", "false");
        if ("bootstrap".equalsIgnoreCase(options.get("hoodie.datasource.write.operation"))) {
            throw new IngestException("hoodie.datasource.write.operation cannot be bootstrap, which writes no rows.");
        }
        List.of(MODE, PROVIDER, STRATEGY)
                .forEach(key -> inherited(key).ifPresent(value -> options.putIfAbsent(key, value)));
        if (!local) {
            if (options.getOrDefault(PROVIDER, "").matches("|.*\\.(InProcess|Noop)LockProvider")) {
                throw new IngestException("Set " + PROVIDER + " to a lock that all writers of the target share."
                        + " Without one, two runners could both commit the same rows.");
            }
            require(MODE, OPTIMISTIC);
        }
        Properties properties = new Properties();
        properties.putAll(options);
        String strategy =
                HoodieLockConfig.newBuilder().fromProperties(properties).build().getString(STRATEGY);
        this.usualStrategy = UserClass.create(STRATEGY, strategy, ConflictResolutionStrategy.class);
        if (OPTIMISTIC.equalsIgnoreCase(options.get(MODE))) {
            options.put(STRATEGY, CommitFence.class.getName());
        }
    }

    private void require(String key, String value) {
        String given = options.put(key, value);
        if (given != null && !given.equalsIgnoreCase(value)) {
            throw new IngestException(key + " must be " + value + " for this target, not " + given + ".");
        }
    }

    private Optional<String> inherited(String key) {
        SQLConf session = spark.sessionState().conf();
        return Stream.of(
                        session.getConfString(key, null),
                        session.getConfString("spark." + key, null),
                        DFSPropertiesConfiguration.getGlobalProps().getProperty(key))
                .filter(Objects::nonNull)
                .findFirst();
    }

    ConflictResolutionStrategy usualStrategy() {
        return usualStrategy;
    }

    Map<String, String> with(Checkpoint checkpoint) {
        Map<String, String> all = new HashMap<>(options);
        all.put(Checkpoint.KEY, Json.write(checkpoint));
        all.put(Checkpoint.MARK, Long.toString(checkpoint.round()));
        return all;
    }
}
