package org.apache.hudi.dataframe.planning;

import java.util.Arrays;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hudi.DefaultSparkRecordMerger;
import org.apache.hudi.OverwriteWithLatestSparkRecordMerger;
import org.apache.hudi.client.clustering.update.strategy.SparkAllowUpdateStrategy;
import org.apache.hudi.client.clustering.update.strategy.SparkRejectUpdateStrategy;
import org.apache.hudi.common.config.ConfigProperty;
import org.apache.hudi.common.config.TypedProperties;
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
import org.apache.hudi.config.HoodiePreWriteValidatorConfig;
import org.apache.hudi.config.HoodieWriteConfig;
import org.apache.hudi.dataframe.plan.MergeRules;
import org.apache.hudi.dataframe.rows.keys.KeyExpressions;
import org.apache.hudi.dataframe.shim.Redaction;
import org.apache.hudi.index.bucket.partition.PartitionBucketIndexUtils;
import org.apache.hudi.io.FileGroupReaderBasedMergeHandle;
import org.apache.hudi.io.HoodieConcatHandle;
import org.apache.hudi.io.HoodieWriteMergeHandle;
import org.apache.hudi.table.action.commit.SparkBucketIndexPartitioner;
import org.apache.spark.sql.internal.SQLConf;

/** Everything that makes a write fall back. The manual's support table is checked against this list. */
public enum Limit {
    KEY_GENERATOR(
            "a key generator of your own builds keys from Avro records",
            settings -> ofKeys(settings, KeyExpressions::foreignGenerator)),
    AVRO_ONLY_KEYS(
            "slash-separated dates and Hudi's Avro key generators do not work with the Spark record merger",
            settings -> ofKeys(settings, KeyExpressions::needsAvroRecords)),
    DATE_REBASE("dates are stored as they are, in the proleptic calendar", Limit::dateRebase),
    INDEX_CLASS("an index class of your own tags Hudi's records", Limit::indexClass),
    INDEX_TYPE(
            "this index keeps its state outside the table",
            settings -> when(
                    settings.config().getIndexType().name().matches("INMEMORY|FLINK_STATE"),
                    settings,
                    HoodieIndexConfig.INDEX_TYPE)),
    CONSISTENT_HASHING(
            "consistent hashing resizes buckets while they are written",
            settings -> when(
                    settings.bucketed() && settings.config().isConsistentHashingEnabled(),
                    settings,
                    HoodieIndexConfig.BUCKET_INDEX_ENGINE_TYPE)),
    PARTITION_BUCKETS("the number of buckets differs by partition", Limit::partitionBuckets),
    NON_BLOCKING_CONCURRENCY(
            "non-blocking concurrency control writes inserts to shared log files",
            settings -> when(
                    settings.config().isNonBlockingConcurrencyControl(),
                    settings,
                    HoodieWriteConfig.WRITE_CONCURRENCY_MODE)),
    PAYLOAD_CLASS("a payload class of your own merges Avro records", Limit::payloadClass),
    MERGER_CLASS("a merger of your own decides how rows combine", Limit::merger),
    FOLDING_MOVE(
            "a partial update that moves a row to another partition needs the whole stored row", Limit::foldingMove),
    REPEATED_MOVE(
            "a key that is in the batch twice would move twice",
            settings -> when(
                    settings.movesRows() && !settings.deletes() && !settings.deduplicates(),
                    settings,
                    HoodieWriteConfig.COMBINE_BEFORE_UPSERT)),
    MERGE_HANDLE_CLASS(
            "a merge handle of your own expects the legacy writer's records",
            settings -> notOneOf(
                            settings,
                            HoodieWriteConfig.MERGE_HANDLE_CLASS_NAME,
                            FileGroupReaderBasedMergeHandle.class,
                            HoodieWriteMergeHandle.class)
                    .or(() ->
                            notOneOf(settings, HoodieWriteConfig.CONCAT_HANDLE_CLASS_NAME, HoodieConcatHandle.class))),
    LAYOUT_PARTITIONER(
            "a partitioner of your own places Hudi's records",
            settings -> notOneOf(
                    settings, HoodieLayoutConfig.LAYOUT_PARTITIONER_CLASS_NAME, SparkBucketIndexPartitioner.class)),
    CLUSTERING_UPDATE_STRATEGY(
            "this strategy rewrites the records that meet a pending clustering",
            settings -> notOneOf(
                    settings,
                    HoodieClusteringConfig.UPDATES_STRATEGY,
                    SparkRejectUpdateStrategy.class,
                    SparkAllowUpdateStrategy.class)),
    PRE_WRITE_VALIDATORS(
            "pre-write validators inspect Hudi's records",
            settings -> notOneOf(settings, HoodiePreWriteValidatorConfig.VALIDATOR_CLASS_NAMES)),
    OPERATION_FIELD(
            "the operation meta column is written by Flink's change streams",
            settings -> when(
                    settings.config().allowOperationMetadataField(),
                    settings,
                    HoodieWriteConfig.ALLOW_OPERATION_METADATA_FIELD)),
    WRITE_SCHEMA(
            "the rows are written with another schema than their own",
            settings -> notOneOf(settings, HoodieWriteConfig.WRITE_SCHEMA_OVERRIDE)
                    .or(() -> notOneOf(settings, HoodieWriteConfig.WRITE_PARTIAL_UPDATE_SCHEMA))),
    BASE_FORMAT("only Parquet and ORC base files are supported, one format to a table", Limit::baseFormat),
    BOOTSTRAPPED_TABLE(
            "a bootstrapped table keeps its rows in files outside it",
            settings -> settings.target()
                    .tableConfig()
                    .getBootstrapBasePath()
                    .toJavaOptional()
                    .map(path -> HoodieTableConfig.BOOTSTRAP_BASE_PATH.key() + "=" + path));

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

    private final String why;

    @SuppressWarnings("ImmutableEnumChecker") // The checks hold no state.
    private final Function<WriteSettings, Optional<String>> check;

    Limit(String why, Function<WriteSettings, Optional<String>> check) {
        this.why = why;
        this.check = check;
    }

    public String why() {
        return why;
    }

    /** The option and value that meet this limit, and why it is one. */
    Optional<String> reason(WriteSettings settings) {
        return check.apply(settings)
                .map(option -> Redaction.option(settings.request().spark(), option) + " (" + why + ")");
    }

    /** Prepped rows bring their keys along. */
    private static Optional<String> ofKeys(WriteSettings settings, Function<TypedProperties, Optional<String>> check) {
        return settings.prepped() && !settings.merged()
                ? Optional.empty()
                : check.apply(settings.config().getProps());
    }

    private static Optional<String> dateRebase(WriteSettings settings) {
        String option = SQLConf.AVRO_REBASE_MODE_IN_WRITE().key();
        return Optional.of(settings.request().spark().conf().get(option))
                .filter(mode -> mode.equalsIgnoreCase("LEGACY"))
                .map(mode -> option + "=" + mode);
    }

    private static Optional<String> indexClass(WriteSettings settings) {
        return notOneOf(settings, HoodieIndexConfig.INDEX_CLASS_NAME);
    }

    private static Optional<String> partitionBuckets(WriteSettings settings) {
        if (!settings.bucketed()) {
            return Optional.empty();
        }
        ConfigProperty<String> option = HoodieIndexConfig.BUCKET_INDEX_PARTITION_EXPRESSIONS;
        return notOneOf(settings, option)
                .or(() -> settings.target()
                        .table()
                        .filter(table -> PartitionBucketIndexUtils.isPartitionSimpleBucketIndex(
                                table.getStorageConf(), settings.target().path()))
                        .map(table -> option.key() + "="
                                + PartitionBucketIndexHashingConfig.loadingLatestHashingConfig(table)
                                        .getExpressions()));
    }

    private static Optional<String> payloadClass(WriteSettings settings) {
        return Stream.of(
                        settings.config().getPayloadClass(),
                        settings.target().tableConfig().getPayloadClass())
                .filter(payload -> StringUtils.nonEmpty(payload) && !HUDI_PAYLOADS.contains(payload))
                .findFirst()
                .map(payload -> HoodieWriteConfig.WRITE_PAYLOAD_CLASS_NAME.key() + "=" + payload);
    }

    private static Optional<String> merger(WriteSettings settings) {
        boolean foreign = !HUDI_MERGERS.containsAll(
                settings.config().getSplitStrings(HoodieWriteConfig.RECORD_MERGE_IMPL_CLASSES));
        String strategy = settings.config().getString(HoodieWriteConfig.RECORD_MERGE_STRATEGY_ID);
        return when(foreign, settings, HoodieWriteConfig.RECORD_MERGE_IMPL_CLASSES)
                .or(() -> when(
                        StringUtils.nonEmpty(strategy) && !HUDI_STRATEGIES.contains(strategy),
                        settings,
                        HoodieWriteConfig.RECORD_MERGE_STRATEGY_ID));
    }

    private static Optional<String> foldingMove(WriteSettings settings) {
        boolean foldingMove = settings.movesRows()
                && merger(settings).isEmpty()
                && new MergeRules(settings.config(), settings.target().tableConfig()).folds();
        return when(foldingMove, settings, HoodieIndexConfig.INDEX_TYPE);
    }

    private static Optional<String> baseFormat(WriteSettings settings) {
        HoodieTableConfig table = settings.target().tableConfig();
        if (table.isMultipleBaseFileFormatsEnabled()) {
            return Optional.of(HoodieTableConfig.MULTIPLE_BASE_FILE_FORMATS_ENABLE.key() + "=true");
        }
        return Optional.of(table.getBaseFileFormat())
                .filter(format -> format != HoodieFileFormat.PARQUET && format != HoodieFileFormat.ORC)
                .map(format -> HoodieTableConfig.BASE_FILE_FORMAT.key() + "=" + format);
    }

    private static Optional<String> notOneOf(WriteSettings settings, ConfigProperty<?> option, Class<?>... allowed) {
        String value = settings.config().getString(option);
        return when(StringUtils.nonEmpty(value) && !names(allowed).contains(value), settings, option);
    }

    private static Optional<String> when(boolean limited, WriteSettings settings, ConfigProperty<?> option) {
        return limited ? Optional.of(option.key() + "=" + settings.config().getString(option)) : Optional.empty();
    }

    private static Set<String> names(Class<?>... classes) {
        return Arrays.stream(classes).map(Class::getName).collect(Collectors.toUnmodifiableSet());
    }
}
