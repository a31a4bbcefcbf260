package org.apache.hudi.dataframe.flink.sql;

import java.util.Map;
import java.util.Set;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.ConfigOptions;
import org.apache.flink.configuration.MemorySize;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.connector.source.DynamicTableSource;
import org.apache.flink.table.factories.DynamicTableSourceFactory;
import org.apache.flink.table.factories.FactoryUtil;
import org.apache.flink.table.types.logical.RowType;
import org.apache.hudi.dataframe.flink.HudiBatchSource;
import org.apache.hudi.dataframe.flink.QueryType;

/** The options of {@code 'connector' = 'hudi-batch'}. */
public final class HudiBatchFactory implements DynamicTableSourceFactory {
    static final String NAME = "hudi-batch";

    private static final String HADOOP = "hadoop.";
    private static final ConfigOption<String> PATH =
            ConfigOptions.key("path").stringType().noDefaultValue();
    private static final ConfigOption<QueryType> QUERY_TYPE =
            ConfigOptions.key("query.type").enumType(QueryType.class).defaultValue(QueryType.SNAPSHOT);
    private static final ConfigOption<String> AS_OF =
            ConfigOptions.key("as.of.instant").stringType().noDefaultValue();
    private static final ConfigOption<MemorySize> MERGE_MEMORY =
            ConfigOptions.key("merge.memory").memoryType().defaultValue(HudiBatchSource.DEFAULT_MERGE_MEMORY);
    private static final ConfigOption<Boolean> STREAMING =
            ConfigOptions.key("read.streaming.enabled").booleanType().defaultValue(false);

    @Override
    public String factoryIdentifier() {
        return NAME;
    }

    @Override
    public Set<ConfigOption<?>> requiredOptions() {
        return Set.of(PATH);
    }

    @Override
    public Set<ConfigOption<?>> optionalOptions() {
        return Set.of(QUERY_TYPE, AS_OF, MERGE_MEMORY, STREAMING);
    }

    @Override
    public DynamicTableSource createDynamicTableSource(Context context) {
        FactoryUtil.TableFactoryHelper helper = FactoryUtil.createTableFactoryHelper(this, context);
        ReadableConfig options = helper.getOptions();
        if (options.get(STREAMING)) {
            throw new ValidationException("'read.streaming.enabled' is not supported: '" + NAME
                    + "' reads one instant and ends. Hudi's own connector reads streams.");
        }
        helper.validateExcept(HADOOP);
        Map<String, String> all = context.getCatalogTable().getOptions();
        return new HudiBatchTable(
                () -> builder(options, all),
                (RowType) context.getPhysicalRowDataType().getLogicalType(),
                PartitionPredicates.ALL);
    }

    private static HudiBatchSource.Builder builder(ReadableConfig options, Map<String, String> all) {
        HudiBatchSource.Builder builder = HudiBatchSource.builder()
                .path(options.get(PATH))
                .queryType(options.get(QUERY_TYPE))
                .mergeMemory(options.get(MERGE_MEMORY));
        options.getOptional(AS_OF).ifPresent(builder::asOfInstant);
        all.forEach((key, value) -> {
            if (key.startsWith(HADOOP)) {
                builder.hadoopOption(key.substring(HADOOP.length()), value);
            }
        });
        return builder;
    }
}
