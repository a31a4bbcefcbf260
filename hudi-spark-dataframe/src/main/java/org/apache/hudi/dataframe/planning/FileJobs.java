package org.apache.hudi.dataframe.planning;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.apache.avro.Schema;
import org.apache.hudi.DefaultSparkRecordMerger;
import org.apache.hudi.OverwriteWithLatestSparkRecordMerger;
import org.apache.hudi.common.config.ConfigProperty;
import org.apache.hudi.common.model.HoodieFileFormat;
import org.apache.hudi.common.model.HoodieRecordMerger;
import org.apache.hudi.common.table.HoodieTableConfig;
import org.apache.hudi.common.table.cdc.HoodieCDCSupplementalLoggingMode;
import org.apache.hudi.config.HoodieWriteConfig;
import org.apache.hudi.dataframe.plan.FileJob;
import org.apache.hudi.dataframe.plan.FileJob.Effect;
import org.apache.hudi.dataframe.plan.Handles;
import org.apache.hudi.dataframe.plan.Handles.Handle;
import org.apache.hudi.dataframe.plan.Input;
import org.apache.hudi.dataframe.plan.Layout;
import org.apache.hudi.dataframe.plan.MergeRules;
import org.apache.hudi.dataframe.plan.PageFormat;
import org.apache.hudi.dataframe.plan.Promotion;
import org.apache.hudi.dataframe.reasons.HudiHandle;
import org.apache.hudi.dataframe.reasons.Reason;
import org.apache.hudi.dataframe.shim.AvroRecords;
import org.apache.hudi.dataframe.shim.HudiLine;
import org.apache.hudi.dataframe.shim.HudiTrait;
import org.apache.hudi.dataframe.shim.Schemas;
import org.apache.hudi.dataframe.shim.Variants;
import org.apache.hudi.exception.HoodieException;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.jspecify.annotations.Nullable;

/** Plans how the files of a write are made. */
record FileJobs(WriteSettings settings, TableState table, MergeRules rules) {
    FileJob job() {
        HoodieWriteConfig config = settings.config();
        Schema schema = settings.fileSchema();
        PageFormat format = PageFormats.of(
                config,
                table.config(),
                new PageFormats.Content(
                        schema,
                        config.getInternalSchema(),
                        settings.promotions(),
                        settings.loadsSparkRows() ? PageFormat.Lists.THREE_LEVELS : PageFormat.Lists.AS_CONFIGURED));
        nestedVariant().filter(column -> table.mergeOnRead()).ifPresent(column -> {
            throw new HoodieException(Variants.nestedRefusal(column, "in a merge-on-read table"));
        });
        Handles handles = handles(format);
        boolean hasBinary = Arrays.stream(format.dataType().fields())
                .anyMatch(field -> field.dataType().equals(DataTypes.BinaryType));
        return new FileJob(
                settings.operation(),
                effect(),
                rules,
                schema,
                settings.storedSchema(),
                settings.storedHistory(),
                table.config().populateMetaFields() ? null : settings.keySettings(),
                settings.bucketed() ? Layout.Grouping.BY_BUCKET : Layout.Grouping.BY_SIZE,
                config.getParquetMaxFileSize(),
                config.shouldAutoTuneInsertSplits() || settings.loadsInBulk()
                        ? Long.MAX_VALUE
                        : Math.max(1, config.getCopyOnWriteInsertSplitSize()),
                format,
                handles,
                conversion(handles.lastResort()),
                new Indexes(settings, table).hasRecordIndex()
                        && !config.isMetadataStreamingWritesEnabled(
                                table.config().getTableVersion()),
                !settings.deletes() && (rules.usesPayload() || hasBinary) ? rules.unavailableValue() : null,
                census());
    }

    private FileJob.Census census() {
        if (!settings.request().isStatement()) {
            return FileJob.Census.NOT_TAKEN;
        }
        return settings.deduplicates() ? FileJob.Census.OF_DISTINCT_KEYS : FileJob.Census.OF_REPEATED_KEYS;
    }

    private Effect effect() {
        if (settings.deletes()) {
            return settings.replacesExactly() ? Effect.DELETE_ROW : Effect.DELETE;
        }
        if (!settings.changesRows()) {
            return settings.loadsInBulk() || settings.config().allowDuplicateInserts() ? Effect.APPEND : Effect.UPSERT;
        }

        return settings.replacesExactly() ? Effect.UPDATE_ROW : Effect.UPSERT;
    }

    private Handles handles(PageFormat format) {
        HoodieWriteConfig config = settings.config();
        Optional<Reason> obstacle = PageFormats.obstacle(
                config,
                table.config(),
                format,
                settings.request().spark().sparkContext().hadoopConfiguration());
        Optional<Reason> repeatedKeys = effect() == Effect.APPEND ? Optional.empty() : repeatedKeys();
        Optional<Reason> merges = obstacle.or(() -> repeatedKeys).or(this::oldMergeHandle);
        // By pages, the last of a key's versions in the batch would win whole.
        Optional<Reason> lastResort = obstacle.or(
                        () -> repeatedKeys.filter(reason -> rules.folds() && !settings.deletes()))
                .or(() -> changeCapture(format));
        AvroRecords.Kind avro = takesRows() ? null : settings.avroRecords(rules);
        return new Handles(
                Handle.unless(obstacle),
                Handle.unless(merges),
                Handle.unless(lastResort),
                avro,
                handleOptions(avro),
                config.getLogFileDataBlockMaxSize());
    }

    private Optional<Reason> repeatedKeys() {
        if (!settings.changesRows()) {
            return Optional.of(HudiHandle.REPEATED_KEYS.of(
                    HoodieWriteConfig.MERGE_ALLOW_DUPLICATE_ON_INSERTS_ENABLE.key() + "=false"));
        }
        ConfigProperty<String> combine =
                settings.deletes() ? HoodieWriteConfig.COMBINE_BEFORE_DELETE : HoodieWriteConfig.COMBINE_BEFORE_UPSERT;
        return when(
                !settings.deduplicates() && settings.form() == Input.Form.NEW,
                HudiHandle.REPEATED_KEYS,
                combine.key(),
                "false");
    }

    private Optional<Reason> oldMergeHandle() {
        HoodieWriteConfig config = settings.config();
        return when(
                settings.changesRows() && !config.isFileGroupReaderBasedMergeHandle(),
                HudiHandle.OLD_MERGE_HANDLE,
                HoodieWriteConfig.MERGE_HANDLE_CLASS_NAME.key(),
                config.getMergeHandleClassName());
    }

    /** In the leaner modes Hudi's reader takes what is not logged from the last base file, and overlooks that file's logs. */
    private Optional<Reason> changeCapture(PageFormat format) {
        return Optional.ofNullable(format.changeLog())
                .filter(mode -> table.mergeOnRead() && mode != HoodieCDCSupplementalLoggingMode.DATA_BEFORE_AFTER)
                .map(mode -> HudiHandle.CHANGE_CAPTURE.of(
                        HoodieTableConfig.CDC_SUPPLEMENTAL_LOGGING_MODE.key() + "=" + mode));
    }

    /** Payload classes, ORC and Avro write supports take no rows, and rows lose a nested ordering value on a delete. */
    private boolean takesRows() {
        HoodieWriteConfig config = settings.config();
        return !rules.usesPayload()
                && (HudiTrait.LOGS_TAKE_ROWS.holds() || !table.mergeOnRead() || PageFormats.usesSparkRecords(config))
                && table.config().getBaseFileFormat() == HoodieFileFormat.PARQUET
                && (PageFormats.writeSupport(config).isEmpty() || PageFormats.usesSparkRecords(config))
                && nestedVariant().isEmpty()
                && rules.orderingFields().stream().noneMatch(field -> field.contains("."));
    }

    private Optional<String> nestedVariant() {
        return Arrays.stream(Schemas.sparkRow(settings.fileSchema()).fields())
                .filter(column -> Variants.areNestedIn(column.dataType()))
                .map(StructField::name)
                .findFirst();
    }

    /** Handles take their type of record from the merger. */
    private Map<String, String> handleOptions(AvroRecords.@Nullable Kind avro) {
        Map<String, String> options = new HashMap<>(HudiLine.FAIL_ON_FIRST_ROW);
        options.put(HoodieWriteConfig.RECORD_MERGE_IMPL_CLASSES.key(), "");
        if (avro == null) {
            options.put(
                    HoodieWriteConfig.RECORD_MERGE_IMPL_CLASSES.key(),
                    DefaultSparkRecordMerger.class.getName() + ","
                            + OverwriteWithLatestSparkRecordMerger.class.getName());
            options.put(
                    HoodieWriteConfig.RECORD_MERGE_STRATEGY_ID.key(),
                    rules.orderingFields().isEmpty()
                            ? HoodieRecordMerger.COMMIT_TIME_BASED_MERGE_STRATEGY_UUID
                            : HoodieRecordMerger.EVENT_TIME_BASED_MERGE_STRATEGY_UUID);
        }
        return Map.copyOf(options);
    }

    private @Nullable Promotion conversion(Handle converter) {
        Optional<Promotion> conversion = table.conversion(settings.promotions());
        if (conversion.isPresent() && converter instanceof Handles.Hudi hudi) {
            throw conversion
                    .get()
                    .refusal("the stored values must be converted, which is not possible with "
                            + hudi.reason().subject());
        }
        return conversion.orElse(null);
    }

    private static Optional<Reason> when(boolean holds, HudiHandle code, String option, String value) {
        return holds ? Optional.of(code.of(option + "=" + value)) : Optional.empty();
    }
}
