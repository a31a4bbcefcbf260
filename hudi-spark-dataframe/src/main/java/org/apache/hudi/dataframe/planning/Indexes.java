package org.apache.hudi.dataframe.planning;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.hudi.common.model.WriteOperationType;
import org.apache.hudi.common.util.StringUtils;
import org.apache.hudi.config.HoodieWriteConfig;
import org.apache.hudi.dataframe.plan.Input;
import org.apache.hudi.dataframe.plan.Locator;
import org.apache.hudi.dataframe.plan.Locator.KeyScan;
import org.apache.hudi.dataframe.plan.Locator.RecordIndex.ReadsFiles;
import org.apache.hudi.dataframe.plan.Matches;
import org.apache.hudi.dataframe.plan.Matches.LateRows;
import org.apache.hudi.dataframe.plan.MergeRules;
import org.apache.hudi.dataframe.plan.WritePlan;
import org.apache.hudi.dataframe.shim.HudiTrait;
import org.apache.hudi.index.HoodieIndex.IndexType;
import org.apache.hudi.index.SparkHoodieIndexFactory;
import org.apache.hudi.metadata.MetadataPartitionType;

/** All that follows from the table's index: how a row finds its stored version, and what becomes of a late one. */
record Indexes(WriteSettings settings, TableState table) {
    @SuppressWarnings("deprecation") // Users still name the first.
    private static final Set<IndexType> RECORD_INDEXES =
            Set.of(IndexType.RECORD_INDEX, IndexType.GLOBAL_RECORD_LEVEL_INDEX, IndexType.RECORD_LEVEL_INDEX);

    WritePlan.Scope scope() {
        return isGlobal() ? WritePlan.Scope.TABLE : WritePlan.Scope.PARTITION;
    }

    Locator locator(MergeRules rules) {
        // A statement's new key needs a look-up only to go back to the file group whose log has deleted it.
        boolean placedByStatement =
                settings.form() == Input.Form.MERGED && !settings.bucketed() && (isGlobal() || !table.mergeOnRead());
        if (settings.carriesFiles() || placedByStatement) {
            return new Locator.Carried();
        }
        boolean skipsKnownKeys = settings.knownKeys() != Matches.KnownKeys.KEEP;
        boolean searches = table.hasCommits() && (skipsKnownKeys || (settings.changesRows() && !settings.bucketed()));
        if (settings.bucketed()) {
            return new Locator.Bucket(
                    bucketFields(),
                    config().getBucketIndexNumBuckets(),
                    searches ? Optional.of(KeyScan.LIVE) : Optional.empty());
        }
        if (!searches) {
            return new Locator.None();
        }
        boolean orderedLogs = table.mergeOnRead() && !rules.orderingFields().isEmpty();
        if (RECORD_INDEXES.contains(config().getIndexType())) {
            // A late move or delete must not reach the index, so these need the stored ordering value.
            ReadsFiles forDeletes = orderedLogs && !settings.deletes() ? ReadsFiles.FOR_DELETES : ReadsFiles.NEVER;
            boolean always = movesRows() || lateRows(rules) == LateRows.DROPPED_WITH_NULLS;
            boolean keepsDeletedKeys = !HudiTrait.INDEX_FOLLOWS_LOG_DELETES.holds()
                    && table.mergeOnRead()
                    && !config().isMetadataStreamingWritesEnabled(table.config().getTableVersion());
            return hasRecordIndex() && !keepsDeletedKeys
                    ? new Locator.RecordIndex(always ? ReadsFiles.ALWAYS : forDeletes)
                    : KeyScan.LIVE;
        }
        // A deleted key goes back to its file group, or the legacy writer would later find it in two.
        KeyScan.Rows inBase = isGlobal() ? KeyScan.Rows.UNDELETED : KeyScan.Rows.BASE;
        // These need the latest ordering value, or the keys that only logs hold.
        boolean live = movesRows() || (isGlobal() && orderedLogs) || skipsKnownKeys;
        return new KeyScan(
                live ? KeyScan.Rows.LIVE : inBase,
                type() == IndexType.BLOOM || type() == IndexType.GLOBAL_BLOOM
                        ? KeyScan.FileTest.KEY_RANGE_AND_BLOOM_FILTER
                        : KeyScan.FileTest.KEY_RANGE);
    }

    private List<String> bucketFields() {
        String listed = config().getBucketIndexHashField();
        return HudiTrait.TRIMS_FIELD_LISTS.holds()
                ? List.copyOf(StringUtils.split(listed, ","))
                : List.of(listed.split(",", -1));
    }

    Matches matches(MergeRules rules) {
        return new Matches(
                settings.knownKeys(),
                lateRows(rules),
                movesRows() ? Matches.NewPartition.MOVES : Matches.NewPartition.STAYS,
                table.mergeOnRead() && hasRecordIndex() && !RECORD_INDEXES.contains(type())
                        ? Matches.RecordIndex.KEPT_BESIDE_LOGS
                        : Matches.RecordIndex.NONE_OR_IN_USE);
    }

    private LateRows lateRows(MergeRules rules) {
        if (settings.request().form() == RowForm.STRICTLY_ORDERED) {
            return LateRows.DROPPED_WITH_NULLS;
        }
        if (settings.operation() != WriteOperationType.UPSERT
                || settings.form() == Input.Form.MERGED
                || rules.orderingFields().isEmpty()
                || !rules.ordersDeletes()) {
            return LateRows.NOT_WEIGHED;
        }
        // Under these two indexes Hudi keeps late rows out of the logs, where incremental queries would find them.
        boolean dropped = table.mergeOnRead()
                ? type() == IndexType.GLOBAL_SIMPLE || type() == IndexType.GLOBAL_BLOOM
                : config().isFileGroupReaderBasedMergeHandle();
        if (dropped) {
            return LateRows.DROPPED;
        }
        return isGlobal() || type() == IndexType.RECORD_LEVEL_INDEX ? LateRows.DELETES_DROPPED : LateRows.PASSED_ON;
    }

    /** Whether a row whose partition changed moves there, instead of staying where its key is. */
    boolean movesRows() {
        if (settings.carriesFiles()
                || settings.form() == Input.Form.MERGED
                || !settings.changesRows()
                || !table.config().isTablePartitioned()) {
            return false;
        }
        return switch (type()) {
            case GLOBAL_SIMPLE -> config().getGlobalSimpleIndexUpdatePartitionPath();
            case GLOBAL_BLOOM -> config().getGlobalBloomIndexUpdatePartitionPath();
            case RECORD_INDEX, GLOBAL_RECORD_LEVEL_INDEX -> config().getRecordIndexUpdatePartitionPath();
            default -> false;
        };
    }

    /** The index whose rules hold. As in Hudi, a record index that the write does not keep gives way to a simple one. */
    private IndexType type() {
        IndexType named = config().getIndexType();
        if (!RECORD_INDEXES.contains(named)
                || config().isGlobalRecordLevelIndexEnabled()
                || config().isRecordLevelIndexEnabled()) {
            return named;
        }
        return named == IndexType.RECORD_LEVEL_INDEX ? IndexType.SIMPLE : IndexType.GLOBAL_SIMPLE;
    }

    boolean hasRecordIndex() {
        return config().isMetadataTableEnabled()
                && table.config().isMetadataPartitionAvailable(MetadataPartitionType.RECORD_INDEX);
    }

    private boolean isGlobal() {
        return SparkHoodieIndexFactory.isGlobalIndex(config());
    }

    private HoodieWriteConfig config() {
        return settings.config();
    }
}
