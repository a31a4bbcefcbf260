package org.apache.hudi.dataframe.planning;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hudi.DefaultSparkRecordMerger;
import org.apache.hudi.OverwriteWithLatestSparkRecordMerger;
import org.apache.hudi.client.clustering.update.strategy.SparkAllowUpdateStrategy;
import org.apache.hudi.client.clustering.update.strategy.SparkRejectUpdateStrategy;
import org.apache.hudi.common.config.ConfigProperty;
import org.apache.hudi.common.model.AWSDmsAvroPayload;
import org.apache.hudi.common.model.DefaultHoodieRecordPayload;
import org.apache.hudi.common.model.EventTimeAvroPayload;
import org.apache.hudi.common.model.HoodieAvroRecordMerger;
import org.apache.hudi.common.model.HoodieFileFormat;
import org.apache.hudi.common.model.HoodieRecordMerger;
import org.apache.hudi.common.model.OverwriteNonDefaultsWithLatestAvroPayload;
import org.apache.hudi.common.model.OverwriteWithLatestAvroPayload;
import org.apache.hudi.common.model.OverwriteWithLatestMerger;
import org.apache.hudi.common.model.PartialUpdateAvroPayload;
import org.apache.hudi.common.model.PartitionBucketIndexHashingConfig;
import org.apache.hudi.common.model.debezium.MySqlDebeziumAvroPayload;
import org.apache.hudi.common.model.debezium.PostgresDebeziumAvroPayload;
import org.apache.hudi.common.table.HoodieTableConfig;
import org.apache.hudi.common.util.StringUtils;
import org.apache.hudi.config.HoodieClusteringConfig;
import org.apache.hudi.config.HoodieIndexConfig;
import org.apache.hudi.config.HoodieLayoutConfig;
import org.apache.hudi.config.HoodieWriteConfig;
import org.apache.hudi.dataframe.plan.Input;
import org.apache.hudi.dataframe.reasons.Fallback;
import org.apache.hudi.dataframe.reasons.Reason;
import org.apache.hudi.dataframe.rows.keys.KeySettings;
import org.apache.hudi.dataframe.shim.HudiLine;
import org.apache.hudi.dataframe.shim.HudiTrait;
import org.apache.hudi.dataframe.shim.Redaction;
import org.apache.hudi.dataframe.shim.Schemas;
import org.apache.hudi.dataframe.shim.Variants;
import org.apache.hudi.index.bucket.partition.PartitionBucketIndexUtils;
import org.apache.hudi.io.FileGroupReaderBasedMergeHandle;
import org.apache.hudi.io.HoodieConcatHandle;
import org.apache.hudi.io.HoodieWriteMergeHandle;
import org.apache.hudi.table.action.commit.SparkBucketIndexPartitioner;
import org.apache.spark.sql.internal.SQLConf;

/** Finds everything that makes a write fall back. */
public record Fallbacks(WriteSettings settings, HoodieWriteConfig config, HoodieTableConfig table) {
    private static final Set<String> HUDI_PAYLOADS = names(
            DefaultHoodieRecordPayload.class,
            EventTimeAvroPayload.class,
            OverwriteWithLatestAvroPayload.class,
            OverwriteNonDefaultsWithLatestAvroPayload.class,
            PartialUpdateAvroPayload.class,
            AWSDmsAvroPayload.class,
            PostgresDebeziumAvroPayload.class,
            MySqlDebeziumAvroPayload.class);
    private static final Set<String> HUDI_MERGERS = names(
            HoodieAvroRecordMerger.class,
            OverwriteWithLatestMerger.class,
            DefaultSparkRecordMerger.class,
            OverwriteWithLatestSparkRecordMerger.class);
    private static final Set<String> HUDI_STRATEGIES = Set.of(
            HoodieRecordMerger.EVENT_TIME_BASED_MERGE_STRATEGY_UUID,
            HoodieRecordMerger.COMMIT_TIME_BASED_MERGE_STRATEGY_UUID,
            HoodieRecordMerger.PAYLOAD_BASED_MERGE_STRATEGY_UUID);

    private static final Set<String> WHOLE_ROW_PAYLOADS =
            names(DefaultHoodieRecordPayload.class, OverwriteWithLatestAvroPayload.class);

    /** What makes any {@code MERGE INTO} fall back, besides the limits of every write. */
    public static List<Reason> ofMerge(HoodieTableConfig table, KeySettings keys) {
        Stream<String> payloads = Stream.concat(
                table
                        .getPartialUpdateMode()
                        .toJavaOptional()
                        .map(mode -> HoodieTableConfig.PARTIAL_UPDATE_MODE.key() + "=" + mode)
                        .stream(),
                Stream.of(table.getPayloadClass())
                        .filter(payload -> !WHOLE_ROW_PAYLOADS.contains(payload))
                        .map(payload -> HoodieWriteConfig.WRITE_PAYLOAD_CLASS_NAME.key() + "=" + payload));
        return Stream.concat(payloads.map(Fallback.MERGE_INTO_PAYLOAD::of), keys.unsupported().stream())
                .toList();
    }

    /** What makes one fall back that has to join its target. */
    public static List<Reason> ofJoin(HoodieTableConfig table) {
        return table.populateMetaFields()
                ? List.of()
                : List.of(Fallback.MERGE_INTO_META_COLUMNS.of(HoodieTableConfig.POPULATE_META_FIELDS.key() + "=false"));
    }

    /** The limits of every write that lie in the table's files, and so bind its services too. */
    static Optional<Reason> ofFiles(HoodieWriteConfig config, HoodieTableConfig table) {
        return operationField(config)
                .map(Fallback.OPERATION_FIELD::of)
                .or(() -> baseFormat(table).map(Fallback.BASE_FORMAT::of))
                .or(() -> bootstrapPath(table).map(Fallback.BOOTSTRAPPED_TABLE::of));
    }

    static List<Reason> of(WriteSettings settings) {
        Fallbacks checks = new Fallbacks(
                settings, settings.config(), settings.target().state().config());
        // Rows that were read from the table bring their keys along.
        Optional<Reason> keys = settings.form() == Input.Form.STORED
                ? Optional.empty()
                : settings.keySettings().unsupported();
        return Stream.concat(
                        keys.stream(),
                        Arrays.stream(Fallback.values())
                                .flatMap(code -> checks.optionThatMeets(code).map(code::of).stream()))
                .map(reason ->
                        reason.code().of(Redaction.option(settings.request().spark(), reason.subject())))
                .toList();
    }

    private Optional<String> optionThatMeets(Fallback code) {
        return switch (code) {
            case SPECULATION -> speculation();
            case DATE_REBASE -> dateRebase();
            case INDEX_CLASS -> notOneOf(HoodieIndexConfig.INDEX_CLASS_NAME);
            case INDEX_TYPE ->
                when(config.getIndexType().name().matches("INMEMORY|FLINK_STATE"), HoodieIndexConfig.INDEX_TYPE);
            case CONSISTENT_HASHING ->
                when(
                        settings.bucketed() && config.isConsistentHashingEnabled(),
                        HoodieIndexConfig.BUCKET_INDEX_ENGINE_TYPE);
            case PARTITION_BUCKETS -> settings.bucketed() ? partitionBuckets() : Optional.empty();
            case NON_BLOCKING_CONCURRENCY ->
                when(config.isNonBlockingConcurrencyControl(), HoodieWriteConfig.WRITE_CONCURRENCY_MODE);
            case PAYLOAD_CLASS -> payloadClass();
            case MERGER_CLASS -> foreignMerger(config);
            case FOLDING_MOVE ->
                when(
                        movesRows()
                                && foreignMerger(config).isEmpty()
                                && MergeModes.of(config, table).folds(),
                        HoodieIndexConfig.INDEX_TYPE);
            case REPEATED_MOVE ->
                when(
                        movesRows() && !settings.deletes() && !settings.deduplicates(),
                        HoodieWriteConfig.COMBINE_BEFORE_UPSERT);
            case MERGE_HANDLE_CLASS ->
                notOneOf(
                                HoodieWriteConfig.MERGE_HANDLE_CLASS_NAME,
                                FileGroupReaderBasedMergeHandle.class,
                                HoodieWriteMergeHandle.class)
                        .or(() -> notOneOf(HoodieWriteConfig.CONCAT_HANDLE_CLASS_NAME, HoodieConcatHandle.class));
            case LAYOUT_PARTITIONER ->
                notOneOf(HoodieLayoutConfig.LAYOUT_PARTITIONER_CLASS_NAME, SparkBucketIndexPartitioner.class);
            case CLUSTERING_UPDATE_STRATEGY ->
                notOneOf(
                        HoodieClusteringConfig.UPDATES_STRATEGY,
                        SparkRejectUpdateStrategy.class,
                        SparkAllowUpdateStrategy.class);
            case PRE_WRITE_VALIDATORS -> HudiLine.PRE_WRITE_VALIDATORS.flatMap(this::notOneOf);
            case OPERATION_FIELD -> operationField(config);
            case WRITE_SCHEMA ->
                notOneOf(HoodieWriteConfig.WRITE_SCHEMA_OVERRIDE)
                        .or(() -> notOneOf(HoodieWriteConfig.WRITE_PARTIAL_UPDATE_SCHEMA))
                        .or(this::structsAsVariants);
            case BASE_FORMAT -> baseFormat(table);
            case BOOTSTRAPPED_TABLE -> bootstrapPath(table);
            // These are found where the release, the operation, the keys or the statement are looked at.
            case OTHER_RELEASE,
                    OTHER_JAR,
                    OTHER_BUILD,
                    OPERATION,
                    KEY_GENERATOR,
                    AVRO_ONLY_KEYS,
                    MERGE_INTO_PAYLOAD,
                    MERGE_INTO_META_COLUMNS -> Optional.empty();
        };
    }

    private boolean movesRows() {
        return new Indexes(settings, settings.target().state()).movesRows();
    }

    private Optional<String> structsAsVariants() {
        boolean retyped = Variants.areTaggedIn(settings.request().rows().schema())
                && Variants.occurIn(Schemas.sparkRow(settings.writerSchema()));
        return retyped ? Optional.of("hudi_type=VARIANT") : Optional.empty();
    }

    private Optional<String> speculation() {
        String option = "spark.speculation";
        boolean unguarded = !HudiTrait.REFUSES_SPECULATION.holds()
                && settings.request().spark().sparkContext().conf().getBoolean(option, false);
        return unguarded ? Optional.of(option + "=true") : Optional.empty();
    }

    private Optional<String> dateRebase() {
        String option = SQLConf.AVRO_REBASE_MODE_IN_WRITE().key();
        return Optional.of(settings.request().spark().conf().get(option))
                .filter(mode -> mode.equalsIgnoreCase("LEGACY"))
                .map(mode -> option + "=" + mode);
    }

    private Optional<String> partitionBuckets() {
        ConfigProperty<String> option = HoodieIndexConfig.BUCKET_INDEX_PARTITION_EXPRESSIONS;
        return notOneOf(option)
                .or(() -> settings.target()
                        .table()
                        .filter(stored -> PartitionBucketIndexUtils.isPartitionSimpleBucketIndex(
                                stored.getStorageConf(), settings.target().path()))
                        .map(stored -> option.key() + "="
                                + PartitionBucketIndexHashingConfig.loadingLatestHashingConfig(stored)
                                        .getExpressions()));
    }

    private Optional<String> payloadClass() {
        return Stream.of(config.getPayloadClass(), table.getPayloadClass())
                .filter(payload -> StringUtils.nonEmpty(payload) && !HUDI_PAYLOADS.contains(payload))
                .findFirst()
                .map(payload -> HoodieWriteConfig.WRITE_PAYLOAD_CLASS_NAME.key() + "=" + payload);
    }

    static Optional<String> foreignMerger(HoodieWriteConfig config) {
        if (!HUDI_MERGERS.containsAll(config.getSplitStrings(HoodieWriteConfig.RECORD_MERGE_IMPL_CLASSES))) {
            return Optional.of(HoodieWriteConfig.RECORD_MERGE_IMPL_CLASSES.key() + "="
                    + config.getString(HoodieWriteConfig.RECORD_MERGE_IMPL_CLASSES));
        }
        return Optional.ofNullable(config.getString(HoodieWriteConfig.RECORD_MERGE_STRATEGY_ID))
                .filter(strategy -> !strategy.isEmpty() && !HUDI_STRATEGIES.contains(strategy))
                .map(strategy -> HoodieWriteConfig.RECORD_MERGE_STRATEGY_ID.key() + "=" + strategy);
    }

    private static Optional<String> operationField(HoodieWriteConfig config) {
        return Optional.of(HoodieWriteConfig.ALLOW_OPERATION_METADATA_FIELD.key() + "=true")
                .filter(option -> config.allowOperationMetadataField());
    }

    private static Optional<String> bootstrapPath(HoodieTableConfig table) {
        return table.getBootstrapBasePath()
                .toJavaOptional()
                .map(path -> HoodieTableConfig.BOOTSTRAP_BASE_PATH.key() + "=" + path);
    }

    private static Optional<String> baseFormat(HoodieTableConfig table) {
        if (table.isMultipleBaseFileFormatsEnabled()) {
            return Optional.of(HoodieTableConfig.MULTIPLE_BASE_FILE_FORMATS_ENABLE.key() + "=true");
        }
        return Optional.of(table.getBaseFileFormat())
                .filter(format -> format != HoodieFileFormat.PARQUET && format != HoodieFileFormat.ORC)
                .map(format -> HoodieTableConfig.BASE_FILE_FORMAT.key() + "=" + format);
    }

    private Optional<String> notOneOf(ConfigProperty<?> option, Class<?>... allowed) {
        String value = config.getString(option);
        return when(StringUtils.nonEmpty(value) && !names(allowed).contains(value), option);
    }

    private Optional<String> when(boolean met, ConfigProperty<?> option) {
        return met ? Optional.of(option.key() + "=" + config.getString(option)) : Optional.empty();
    }

    private static Set<String> names(Class<?>... classes) {
        return Arrays.stream(classes).map(Class::getName).collect(Collectors.toUnmodifiableSet());
    }
}
