package org.apache.hudi.dataframe.planning;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.Stream;
import org.apache.hudi.DataSourceWriteOptions;
import org.apache.hudi.common.model.WriteOperationType;
import org.apache.hudi.common.util.StringUtils;
import org.apache.hudi.config.HoodieWriteConfig;
import org.apache.hudi.dataframe.plan.Layout;
import org.apache.hudi.dataframe.reasons.Reason;
import org.apache.hudi.execution.bulkinsert.BulkInsertSortMode;

/** What is particular to {@code bulk_insert}. */
public final class BulkLoads {
    private BulkLoads() {}

    /** The operation that a statement's settings name, in either of two options. */
    public static Optional<String> namedOperation(Map<String, String> settings) {
        return Stream.of(DataSourceWriteOptions.OPERATION(), DataSourceWriteOptions.SPARK_SQL_INSERT_INTO_OPERATION())
                .flatMap(option -> Stream.ofNullable(settings.get(option.key())))
                .findFirst();
    }

    /** The options with which a table that a statement creates gets files of the right size, unless its settings choose a sort mode. */
    public static Map<String, String> forNewTable(Map<String, String> settings) {
        String mode = HoodieWriteConfig.BULK_INSERT_SORT_MODE.key();
        return Map.of(mode, settings.getOrDefault(mode, BulkInsertSortMode.PARTITION_PATH_REPARTITION.name()));
    }

    /** What only Hudi's own bulk insert does, or refuses in its own words. */
    static Optional<String> obstacle(WriteSettings settings) {
        HoodieWriteConfig config = settings.config();
        List<Reason> reasons = new ArrayList<>(Fallbacks.of(settings));
        PageFormats.writeSupport(config).ifPresent(reasons::add);
        if (!reasons.isEmpty()) {
            return Optional.of(Reason.joined(reasons));
        }
        if (settings.operation() == WriteOperationType.BUCKET_RESCALE) {
            return Optional.of("the operation " + settings.operation().value());
        }
        if (config.getBooleanOrDefault(DataSourceWriteOptions.INSERT_DROP_DUPS())) {
            return Optional.of(DataSourceWriteOptions.INSERT_DROP_DUPS().key() + "=true");
        }
        return Optional.ofNullable(config.getUserDefinedBulkInsertPartitionerClass())
                .filter(StringUtils::nonEmpty)
                .map(partitioner ->
                        HoodieWriteConfig.BULKINSERT_USER_DEFINED_PARTITIONER_CLASS_NAME.key() + "=" + partitioner);
    }

    /** Empty where the sort mode asks that each partition's rows be brought together. */
    static Optional<Layout.Placement> placement(HoodieWriteConfig config) {
        int chosen = config.getBulkInsertShuffleParallelism();
        OptionalInt tasks = chosen > 0 ? OptionalInt.of(chosen) : OptionalInt.empty();
        return switch (config.getBulkInsertSortMode()) {
            case NONE -> Optional.of(new Layout.InPlace(OptionalInt.empty(), Layout.Sorting.NONE));
            case PARTITION_SORT -> Optional.of(new Layout.InPlace(tasks, Layout.Sorting.IN_TASKS));
            case GLOBAL_SORT -> Optional.of(new Layout.InPlace(tasks, Layout.Sorting.ACROSS_TASKS));
            case PARTITION_PATH_REPARTITION, PARTITION_PATH_REPARTITION_AND_SORT -> Optional.empty();
        };
    }

    /** Hudi's bulk insert gives the table its new types, and converts no stored file. */
    static void requireSameTypes(WriteSettings settings) {
        settings.target().state().conversion(settings.promotions()).ifPresent(promotion -> {
            throw promotion.refusal("the stored values must be converted, which Hudi's own bulk insert does not do");
        });
    }
}
