package org.apache.hudi.dataframe.planning;

import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.apache.avro.Schema;
import org.apache.hadoop.conf.Configuration;
import org.apache.hudi.avro.model.HoodieClusteringPlan;
import org.apache.hudi.common.config.ConfigProperty;
import org.apache.hudi.common.config.TypedProperties;
import org.apache.hudi.common.model.HoodieCommitMetadata;
import org.apache.hudi.common.table.HoodieTableConfig;
import org.apache.hudi.common.table.TableSchemaResolver;
import org.apache.hudi.config.HoodieClusteringConfig;
import org.apache.hudi.config.HoodieWriteConfig;
import org.apache.hudi.dataframe.plan.Handles;
import org.apache.hudi.dataframe.plan.PageFormat;
import org.apache.hudi.dataframe.plan.ServicePlan;
import org.apache.hudi.dataframe.reasons.HudiHandle;
import org.apache.hudi.dataframe.reasons.Reason;
import org.apache.hudi.dataframe.shim.HudiMerger;
import org.apache.hudi.dataframe.shim.Schemas;
import org.apache.hudi.execution.bulkinsert.BulkInsertSortMode;
import org.apache.hudi.internal.schema.utils.SerDeHelper;
import org.apache.hudi.table.HoodieTable;
import org.apache.spark.sql.SparkSession;

/** Plans the files of the table services. Hudi has chosen the file groups. */
public final class ServicePlans {
    private ServicePlans() {}

    /** The commit is the one that Hudi has begun for it, and names the schema. */
    public static ServicePlan compaction(HoodieTable<?, ?, ?, ?> table, HoodieCommitMetadata commit) {
        HoodieWriteConfig config = table.getConfig();
        String history = Objects.requireNonNullElse(
                commit.getMetadata(SerDeHelper.LATEST_SCHEMA), Objects.toString(config.getInternalSchema(), ""));
        return of(
                table,
                Schemas.parse(commit.getMetadata(HoodieCommitMetadata.SCHEMA_KEY)),
                history,
                chosenClass(config, HoodieWriteConfig.COMPACT_MERGE_HANDLE_CLASS_NAME));
    }

    /** The schema is the table's latest. */
    public static ServicePlan clustering(HoodieTable<?, ?, ?, ?> table, Schema schema) {
        String history = new TableSchemaResolver(table.getMetaClient())
                .getTableInternalSchemaFromCommitMetadata()
                .map(SerDeHelper::toJson)
                .orElse("");
        return of(table, schema, history, Optional.empty());
    }

    /** Present if the user has chosen how a clustering is run. */
    public static Optional<Reason> chosenStrategy(HoodieWriteConfig config) {
        return chosenClass(config, HoodieClusteringConfig.EXECUTION_STRATEGY_CLASS_NAME);
    }

    /** Without sort columns Hudi still orders the rows as a bulk insert would. */
    public static boolean sorts(HoodieWriteConfig config, HoodieClusteringPlan plan) {
        return plan.getStrategy()
                        .getStrategyParams()
                        .containsKey(HoodieClusteringConfig.PLAN_STRATEGY_SORT_COLUMNS.key())
                || Set.of(BulkInsertSortMode.GLOBAL_SORT, BulkInsertSortMode.PARTITION_SORT)
                        .contains(config.getBulkInsertSortMode());
    }

    /** The config of a client that Hudi has made for a {@code CALL}, with what the client of a native write is given too. */
    public static HoodieWriteConfig forCall(SparkSession spark, HoodieWriteConfig hudis, OptionSources given) {
        TypedProperties props = TypedProperties.copy(hudis.getProps());
        Tuning.defaults(spark)
                .forEach((option, value) ->
                        props.setProperty(option, given.get(option).orElse(value)));
        props.putAll(Safeguards.statistics(hudis.getClientInitCallbackClassNames()));
        return HoodieWriteConfig.newBuilder().withProperties(props).build();
    }

    private static ServicePlan of(
            HoodieTable<?, ?, ?, ?> table, Schema columns, String history, Optional<Reason> chosen) {
        HoodieWriteConfig config = table.getConfig();
        HoodieTableConfig stored = table.getMetaClient().getTableConfig();
        Schema schema = Schemas.withoutMetaColumns(columns);
        // Logs and Spark's own files may hold lists with nulls.
        PageFormat format = PageFormats.of(
                config, stored, new PageFormats.Content(schema, history, List.of(), PageFormat.Lists.THREE_LEVELS));
        Optional<Reason> obstacle = chosen.or(() -> PageFormats.obstacle(
                        config, stored, format, table.getStorageConf().unwrapAs(Configuration.class)))
                .or(() -> Fallbacks.ofFiles(config, stored));
        return new ServicePlan(schema, format, HudiMerger.Settings.of(config, stored), Handles.Handle.unless(obstacle));
    }

    private static Optional<Reason> chosenClass(HoodieWriteConfig config, ConfigProperty<String> option) {
        return Optional.of(config.getStringOrDefault(option))
                .filter(name -> !name.equals(option.defaultValue()))
                .map(name -> HudiHandle.SERVICE_CLASS.of(option.key() + "=" + name));
    }
}
