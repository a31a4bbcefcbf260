package org.apache.hudi.dataframe.planning;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.hudi.DataSourceWriteOptions;
import org.apache.hudi.common.config.RecordMergeMode;
import org.apache.hudi.common.model.OverwriteWithLatestAvroPayload;
import org.apache.hudi.common.model.WriteOperationType;
import org.apache.hudi.common.util.StringUtils;
import org.apache.hudi.config.HoodieInternalConfig;
import org.apache.hudi.config.HoodieWriteConfig;
import org.apache.hudi.dataframe.plan.FileJob;
import org.apache.hudi.dataframe.plan.Input;
import org.apache.hudi.dataframe.plan.Layout;
import org.apache.hudi.dataframe.plan.Matches;
import org.apache.hudi.dataframe.plan.MergeRules;
import org.apache.hudi.dataframe.plan.WritePlan;
import org.apache.hudi.dataframe.reasons.Fallback;
import org.apache.hudi.dataframe.reasons.Handover;
import org.apache.hudi.dataframe.reasons.Reason;
import org.apache.hudi.dataframe.shim.HudiTrait;
import org.apache.spark.sql.SaveMode;

/** Turns a request into a {@link Decision}. It runs no job, and resolves the options for all the stages. */
public final class Planner {
    private Planner() {}

    /** Refuses options and schemas that conflict with the table, in Hudi's words. */
    public static Decision decide(WriteRequest request) {
        WriteTarget target = new WriteTarget(request);
        if (target.exists() && (request.mode() == SaveMode.Ignore || request.mode() == SaveMode.ErrorIfExists)) {
            return new Decision.HandedOver(
                    Handover.WRITES_NOTHING.of("save mode " + request.mode() + " on a table that exists"));
        }
        String operation = DataSourceWriteOptions.OPERATION().key() + "="
                + target.operation().value();
        return switch (target.operation()) {
            case UPSERT, INSERT, DELETE, INSERT_OVERWRITE, INSERT_OVERWRITE_TABLE -> {
                WriteSettings settings = new WriteSettings(target);
                List<Reason> reasons = Fallbacks.of(settings);
                yield reasons.isEmpty() ? new Decision.Native(settings) : new Decision.FallsBack(reasons);
            }
            case BULK_INSERT -> bulkInsert(new WriteSettings(target));
            case DELETE_PARTITION, BOOTSTRAP -> new Decision.HandedOver(Handover.NO_RECORD_RDD.of(operation));
            default -> new Decision.FallsBack(List.of(Fallback.OPERATION.of(operation)));
        };
    }

    /** Hudi's own needs no RDD of records, so what the native writer cannot run is no fallback. */
    private static Decision bulkInsert(WriteSettings settings) {
        Optional<String> obstacle = BulkLoads.obstacle(settings);
        if (obstacle.isEmpty()) {
            return new Decision.Native(settings);
        }
        BulkLoads.requireSameTypes(settings);
        return new Decision.HandedOver(Handover.STAYS_BULK_INSERT.of(obstacle.get()));
    }

    /** The plan that a request would have if nothing made it fall back. */
    public static WritePlan draft(WriteRequest request) {
        return new Decision.Native(new WriteSettings(new WriteTarget(request))).plan();
    }

    static WritePlan plan(WriteSettings settings, TableState table) {
        MergeRules rules = MergeModes.of(settings.config(), table.config());
        Indexes index = new Indexes(settings, table);
        FileJob files = new FileJobs(settings, table, rules).job();
        return new WritePlan(
                settings.config().getTableName(),
                settings.operation(),
                new Input(
                        settings.writerSchema(),
                        settings.keySettings(),
                        settings.form(),
                        // Hudi's bulk insert knows no merge mode.
                        settings.loadsSparkRows()
                                ? table.config().getOrderingFields().stream()
                                        .map(String::trim)
                                        .toList()
                                : rules.orderingFields(),
                        requiredOrdering(settings, table, rules),
                        settings.loadsSparkRows() ? Input.DeleteMarkers.STORED : Input.DeleteMarkers.DELETE),
                index.scope(),
                dedup(settings, rules),
                index.locator(rules),
                index.matches(rules),
                layout(settings, table, files),
                files,
                commit(settings));
    }

    private static List<String> requiredOrdering(WriteSettings settings, TableState table, MergeRules rules) {
        HoodieWriteConfig config = settings.config();
        boolean combines = settings.form() == Input.Form.MERGED
                || settings.deduplicates()
                || settings.knownKeys() == Matches.KnownKeys.DROP;
        boolean byEventTime = table.config().getRecordMergeMode() != RecordMergeMode.COMMIT_TIME_ORDERING
                && !OverwriteWithLatestAvroPayload.class.getName().equals(config.getPayloadClass());
        return HudiTrait.REFUSES_NULL_ORDERING.holds()
                        && combines
                        && byEventTime
                        && !settings.deletes()
                        && !settings.loadsSparkRows()
                        && !PageFormats.usesSparkRecords(config)
                ? rules.orderingFields()
                : List.of();
    }

    private static WritePlan.Dedup dedup(WriteSettings settings, MergeRules rules) {
        if (!settings.deduplicates()) {
            return WritePlan.Dedup.NONE;
        }
        if (settings.loadsSparkRows()) {
            return WritePlan.Dedup.FIRST_OF_LATEST;
        }
        if (!rules.folds() || settings.deletes()) {
            return WritePlan.Dedup.LATEST;
        }
        return rules.unavailableValue() == null ? WritePlan.Dedup.FOLD : WritePlan.Dedup.FOLD_BY_ORDERING;
    }

    private static Layout layout(WriteSettings settings, TableState table, FileJob files) {
        HoodieWriteConfig config = settings.config();
        String named = config.getStringOrDefault(HoodieInternalConfig.STATIC_OVERWRITE_PARTITION_PATHS);
        return new Layout(
                table.mergeOnRead() ? Layout.Updates.LOGS : Layout.Updates.BASE_FILES,
                files.grouping(),
                files.maxFileBytes(),
                settings.loadsInBulk() ? 0 : config.getParquetSmallFileLimit(),
                table.mergeOnRead() ? config.getSmallFileGroupCandidatesLimit() : Long.MAX_VALUE,
                settings.request().dataFrameOptions().profiler(),
                config.getRecordSizeEstimatorMaxCommits(),
                config.getCopyOnWriteRecordSizeEstimate(),
                StringUtils.nonEmpty(named) ? List.of(named.split(",", -1)) : List.of(),
                config.isMetadataTableEnabled() ? Layout.Listing.METADATA_TABLE : Layout.Listing.STORAGE,
                placement(settings, table, files));
    }

    private static Layout.Placement placement(WriteSettings settings, TableState table, FileJob files) {
        // Buckets and converted files need the table's file groups, which only the routing shuffle deals out.
        Optional<Layout.Placement> asked = settings.loadsInBulk() && !files.bucketed() && files.conversion() == null
                ? BulkLoads.placement(settings.config())
                : Optional.empty();
        return asked.orElseGet(() -> isPlainLoad(settings, table, files)
                ? Placements.ofLoad(settings.request().rows(), settings.keySettings(), files.maxFileBytes())
                : new Layout.Shuffled());
    }

    /** Whether nothing needs to be known of the batch before its files are written. */
    private static boolean isPlainLoad(WriteSettings settings, TableState table, FileJob files) {
        return !table.hasCommits()
                && (settings.operation() == WriteOperationType.INSERT || settings.loadsInBulk())
                && settings.form() == Input.Form.NEW
                && !settings.deduplicates()
                && !files.bucketed()
                && files.handles().newFiles().byPages()
                && settings.request().dataFrameOptions().profiler() == Layout.Profiler.METADATA
                // Without the metadata table, no partition may lie inside another.
                && (settings.config().isMetadataTableEnabled()
                        || !table.config().isTablePartitioned());
    }

    private static WritePlan.Commit commit(WriteSettings settings) {
        // Hudi's own retry would use the client again after closing it.
        Map<String, String> options = Retries.without(settings.request().hudiOptions());
        if (settings.knownKeys() != Matches.KnownKeys.KEEP) {
            // The plan applies the policy. Hudi's own look-up fails under a global index, even for no rows.
            options.put(
                    DataSourceWriteOptions.OPERATION().key(),
                    settings.operation().value());
            options.put(DataSourceWriteOptions.INSERT_DROP_DUPS().key(), "false");
            options.put(
                    DataSourceWriteOptions.INSERT_DUP_POLICY().key(), DataSourceWriteOptions.NONE_INSERT_DUP_POLICY());
        }
        if (settings.loadsInBulk()) {
            // Hudi's row writer would go past the client.
            options.put(DataSourceWriteOptions.ENABLE_ROW_WRITER().key(), "false");
            options.put(
                    DataSourceWriteOptions.OPERATION().key(),
                    settings.operation().value());
        }
        HoodieWriteConfig config = settings.config();
        return new WritePlan.Commit(
                config,
                Collections.unmodifiableMap(options),
                Retries.of(settings.request().options()),
                config.isMergeDataValidationCheckEnabled(),
                config.isGlobalRecordLevelIndexEnabled());
    }
}
