package org.apache.hudi.dataframe.stages.locate;

import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.hudi.common.model.FileSlice;
import org.apache.hudi.common.model.HoodieFileGroupId;
import org.apache.hudi.config.HoodieWriteConfig;
import org.apache.hudi.dataframe.accounting.Phases;
import org.apache.hudi.dataframe.planning.WriteSettings;
import org.apache.hudi.dataframe.shim.Catalyst;
import org.apache.hudi.dataframe.stages.RowSource;
import org.apache.hudi.dataframe.stages.WriteContext;
import org.apache.hudi.dataframe.stages.input.BatchColumn;
import org.apache.hudi.dataframe.stages.input.BatchProfile;
import org.apache.hudi.dataframe.stages.input.KeyFilter;
import org.apache.hudi.dataframe.stages.input.KeyShuffle;
import org.apache.hudi.dataframe.table.FileGroups;
import org.apache.hudi.dataframe.table.StoredKeyReader;
import org.apache.hudi.dataframe.table.TableSnapshot;
import org.apache.hudi.index.HoodieIndex;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.execution.SparkPlan;

/** Joins the batch with the locations of the stored keys that it may match, found as the table's index prescribes. */
public final class Locate {
    /**
     * The stored side of the join.
     *
     * @param scanned whether the keys were read from the files, and so come with position and ordering value
     */
    public record StoredKeys(SparkPlan locations, boolean scanned) {}

    private Locate() {}

    /** Whether rows must be looked up. A bucket or a prepped row's meta columns name the file without that. */
    public static boolean isNeeded(WriteSettings settings) {
        return settings.knownKeys() != WriteSettings.KnownKeys.KEEP
                || (settings.changesRows() && !settings.prepped() && !settings.bucketed());
    }

    /** Runs the look-up or the scan up to its shuffle. Empty if no stored key can match. */
    public static Optional<StoredKeys> locate(
            WriteContext write, TableSnapshot snapshot, KeyShuffle batch, BatchProfile profile) {
        if (snapshot.isEmpty() || profile.isEmpty()) {
            return Optional.empty();
        }
        return write.phases()
                .run(
                        Phases.Phase.TAG,
                        () -> find(write, snapshot, batch, profile)
                                .map(keys -> new StoredKeys(batch.alongside(keys.locations()), keys.scanned())));
    }

    /** The operators that {@link #locate} would run, for a plan that is only shown. */
    public static SparkPlan sketch(WriteContext write, KeyShuffle batch) {
        String name = usesRecordIndex(write.config()) ? "HoodieRecordIndexLookup" : "HoodieKeyScan";
        return batch.sketchAlongside(source(name, write.spark().emptyRDD()));
    }

    /** The rows must be sorted by {@link BatchColumn#identity}. */
    public static SparkPlan join(WriteContext write, SparkPlan rows, SparkPlan locations) {
        boolean global = write.settings().globalIndex();
        // Deleted copies of a key come last, and the others by file, so that a second copy in a file can be told.
        List<SortOrder> order = Stream.of(
                        StoredColumn.KEY_HASH,
                        StoredColumn.KEY,
                        StoredColumn.PARTITION,
                        StoredColumn.DELETED,
                        StoredColumn.FILE_ID,
                        StoredColumn.POSITION)
                .map(column -> Catalyst.ascending(column.in(locations)))
                .toList();
        return Catalyst.leftOuterJoin(
                rows, identity(rows, global), Catalyst.sort(order, locations), identity(locations, global));
    }

    private static List<Expression> identity(SparkPlan rows, boolean global) {
        return BatchColumn.identity(global).stream()
                .<Expression>map(column -> column.in(rows))
                .toList();
    }

    private static Optional<StoredKeys> find(
            WriteContext write, TableSnapshot snapshot, KeyShuffle batch, BatchProfile profile) {
        WriteSettings settings = write.settings();
        boolean orderedLogs =
                settings.mergeOnRead() && !write.rules().orderingFields().isEmpty();
        // Hudi sorts the record index by UTF-16 and searches it by UTF-8, so it can miss keys where the two differ.
        Optional<RecordIndexLookup> recordIndex = usesRecordIndex(write.config()) && !profile.hasHighCharacters()
                ? RecordIndexLookup.of(snapshot, settings.globalIndex(), profile.partitions())
                : Optional.empty();
        if (recordIndex.isPresent()) {
            JavaRDD<InternalRow> locations = recordIndex.get().locate(batch.readAhead());
            // A late move or delete must not reach the index, so these need the stored ordering value.
            boolean needsStoredRows =
                    settings.movesRows() || (orderedLogs && profile.hasDeletes() && !settings.deletes());
            return needsStoredRows
                    ? scan(write, snapshot, profile, slicesOf(locations, snapshot), KeyScan.Rows.LIVE)
                    : Optional.of(new StoredKeys(source("HoodieRecordIndexLookup", locations), false));
        }
        List<String> partitions = settings.globalIndex() ? snapshot.partitions() : profile.partitions();
        snapshot.load(partitions);
        // These need the latest ordering value, or the keys that only logs hold.
        boolean live = settings.movesRows()
                || (settings.globalIndex() && orderedLogs)
                || usesRecordIndex(write.config())
                || settings.knownKeys() != WriteSettings.KnownKeys.KEEP;
        // A deleted key goes back to its file group, or Hudi's own writer would later find it in two.
        KeyScan.Rows inBase = settings.globalIndex() ? KeyScan.Rows.UNDELETED : KeyScan.Rows.BASE;
        return scan(
                write,
                snapshot,
                profile,
                partitions.stream()
                        .flatMap(partition -> snapshot.latest(partition).stream())
                        .toList(),
                live ? KeyScan.Rows.LIVE : inBase);
    }

    private static boolean usesRecordIndex(HoodieWriteConfig config) {
        return switch (config.getIndexType()) {
            case RECORD_INDEX, GLOBAL_RECORD_LEVEL_INDEX, RECORD_LEVEL_INDEX -> true;
            default -> false;
        };
    }

    private static List<FileSlice> slicesOf(JavaRDD<InternalRow> locations, TableSnapshot snapshot) {
        int width = RecordIndexLookup.TYPE.size();
        Set<HoodieFileGroupId> groups = locations
                .map(row -> new HoodieFileGroupId(
                        row.getString(StoredColumn.PARTITION.index(width)),
                        row.getString(StoredColumn.FILE_ID.index(width))))
                .aggregate(
                        new HashSet<HoodieFileGroupId>(),
                        (seen, group) -> {
                            seen.add(group);
                            return seen;
                        },
                        (seen, more) -> {
                            seen.addAll(more);
                            return seen;
                        });
        List<String> partitions = groups.stream()
                .map(HoodieFileGroupId::getPartitionPath)
                .distinct()
                .toList();
        snapshot.load(partitions);
        List<FileSlice> slices = partitions.stream()
                .flatMap(partition -> snapshot.latest(partition).stream())
                .filter(slice -> groups.remove(slice.getFileGroupId()))
                .toList();
        // Tasks read the index as it is now, which can be ahead of the snapshot.
        if (!groups.isEmpty()) {
            HoodieFileGroupId missing = groups.iterator().next();
            throw FileGroups.notFound(missing.getPartitionPath(), missing.getFileId());
        }
        return slices;
    }

    private static Optional<StoredKeys> scan(
            WriteContext write,
            TableSnapshot snapshot,
            BatchProfile profile,
            List<FileSlice> slices,
            KeyScan.Rows rows) {
        List<FileSlice> readable = slices.stream()
                .filter(slice -> slice.getBaseFile().isPresent() || (rows == KeyScan.Rows.LIVE && slice.hasLogFiles()))
                .toList();
        if (readable.isEmpty()) {
            return Optional.empty();
        }
        HoodieIndex.IndexType index = write.config().getIndexType();
        KeyFilter filter =
                profile.keyFilter(index == HoodieIndex.IndexType.BLOOM || index == HoodieIndex.IndexType.GLOBAL_BLOOM);
        return Optional.of(
                new StoredKeys(KeyScan.of(write, StoredKeyReader.of(write, snapshot), readable, filter, rows), true));
    }

    private static SparkPlan source(String name, JavaRDD<InternalRow> locations) {
        return new RowSource(name, Catalyst.attributes(RecordIndexLookup.TYPE), List.of(), locations::rdd);
    }
}
