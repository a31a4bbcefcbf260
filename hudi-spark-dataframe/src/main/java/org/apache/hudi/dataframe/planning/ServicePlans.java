package org.apache.hudi.dataframe.planning;

import java.util.List;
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
import org.apache.hudi.common.util.InternalSchemaCache;
import org.apache.hudi.common.util.Option;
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
import org.apache.hudi.internal.schema.InternalSchema;
import org.apache.hudi.internal.schema.utils.SerDeHelper;
import org.apache.hudi.table.HoodieTable;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;

/** Plans the files of the table services. Hudi has chosen the file groups. */
public final class ServicePlans {
    private ServicePlans() {}

    /** The commit is the one that Hudi has begun for it, and names the schema. */
    public static ServicePlan compaction(HoodieTable<?, ?, ?, ?> table, String instant, HoodieCommitMetadata commit) {
        Schema schema = Schemas.parse(commit.getMetadata(HoodieCommitMetadata.SCHEMA_KEY));
        String history = commit.getMetadata(SerDeHelper.LATEST_SCHEMA);
        return of(
                table,
                history == null ? content(table, instant, schema) : content(schema, history),
                chosenClass(table.getConfig(), HoodieWriteConfig.COMPACT_MERGE_HANDLE_CLASS_NAME));
    }

    /** The schema is the table's latest. */
    public static ServicePlan clustering(HoodieTable<?, ?, ?, ?> table, String instant, Schema schema) {
        return of(table, content(table, instant, schema), Optional.empty());
    }

    /** Under schema-on-read, readers take a file to have the columns of its instant, though they have been renamed since. */
    private static PageFormats.Content content(HoodieTable<?, ?, ?, ?> table, String instant, Schema latest) {
        Option<InternalSchema> now =
                new TableSchemaResolver(table.getMetaClient()).getTableInternalSchemaFromCommitMetadata();
        if (now.isEmpty()) {
            return content(latest, null);
        }
        InternalSchema then =
                InternalSchemaCache.getInternalSchemaByVersionId(Long.parseLong(instant), table.getMetaClient());
        return then.isEmptySchema()
                ? content(latest, SerDeHelper.toJson(now.get()))
                : content(Schemas.withoutIds(then, latest.getFullName()), SerDeHelper.toJson(then));
    }

    private static PageFormats.Content content(Schema schema, @Nullable String history) {
        // Logs and Spark's own files may hold lists with nulls.
        return new PageFormats.Content(
                Schemas.withoutMetaColumns(schema), history, List.of(), PageFormat.Lists.THREE_LEVELS);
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

    private static ServicePlan of(HoodieTable<?, ?, ?, ?> table, PageFormats.Content content, Optional<Reason> chosen) {
        HoodieWriteConfig config = table.getConfig();
        HoodieTableConfig stored = table.getMetaClient().getTableConfig();
        PageFormat format = PageFormats.of(config, stored, content);
        Optional<Reason> obstacle = chosen.or(() -> PageFormats.obstacle(
                        config, stored, format, table.getStorageConf().unwrapAs(Configuration.class)))
                .or(() -> Fallbacks.ofFiles(config, stored));
        return new ServicePlan(
                content.schema(), format, HudiMerger.Settings.of(config, stored), Handles.Handle.unless(obstacle));
    }

    private static Optional<Reason> chosenClass(HoodieWriteConfig config, ConfigProperty<String> option) {
        return Optional.of(config.getStringOrDefault(option))
                .filter(name -> !name.equals(option.defaultValue()))
                .map(name -> HudiHandle.SERVICE_CLASS.of(option.key() + "=" + name));
    }
}
