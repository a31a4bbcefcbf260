package org.apache.hudi.dataframe.stages.locate;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;
import org.apache.hudi.common.data.HoodieListData;
import org.apache.hudi.common.model.FileSlice;
import org.apache.hudi.common.model.HoodieRecordGlobalLocation;
import org.apache.hudi.common.util.Option;
import org.apache.hudi.common.util.collection.MappingIterator;
import org.apache.hudi.common.util.collection.Pair;
import org.apache.hudi.dataframe.plan.WritePlan;
import org.apache.hudi.dataframe.rows.RowIterator;
import org.apache.hudi.dataframe.shim.HudiLine;
import org.apache.hudi.dataframe.shim.Scala;
import org.apache.hudi.dataframe.stages.input.BatchColumn;
import org.apache.hudi.dataframe.table.StoredKeyReader;
import org.apache.hudi.dataframe.table.TableSnapshot;
import org.apache.hudi.metadata.HoodieTableMetadataUtil;
import org.apache.hudi.metadata.MetadataPartitionType;
import org.apache.hudi.table.HoodieTable;
import org.apache.spark.PartitionIdPassthrough;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;
import scala.Tuple2;

/** Locates keys in the metadata table's record index. Only keys are shuffled, each to the task that has its shard. */
final class RecordIndexLookup implements Serializable {
    private static final long serialVersionUID = 1L;
    private static final int KEYS_PER_LOOKUP = 500_000;

    /** A run of the shards that the look-up reads. */
    private record Shards(int first, int count) implements Serializable {}

    private final StructType type;

    private final HoodieTable<?, ?, ?, ?> table;
    private final boolean global;

    /** By partition. The global index has one entry, under null. */
    private final HashMap<@Nullable String, Shards> shards = new HashMap<>();

    /** For the partitioned index: the file groups of the batch's partitions, and the commits that the write sees. */
    private final HashSet<String> fileIds = new HashSet<>();

    private final TreeSet<String> commits = new TreeSet<>();
    private int shardCount;

    private RecordIndexLookup(HoodieTable<?, ?, ?, ?> table, WritePlan.Scope scope, StructType type) {
        this.table = table;
        this.global = scope == WritePlan.Scope.TABLE;
        this.type = type;
    }

    /** Empty if the index has no shard for these partitions. */
    static Optional<RecordIndexLookup> of(
            TableSnapshot snapshot, WritePlan.Scope scope, List<String> partitions, StructType type) {
        HoodieTable<?, ?, ?, ?> table = snapshot.table();
        RecordIndexLookup lookup = new RecordIndexLookup(table, scope, type);
        if (lookup.global) {
            lookup.addShards(
                    null, HudiLine.metadata(table).getNumFileGroupsForPartition(MetadataPartitionType.RECORD_INDEX));
        } else {
            Map<String, List<FileSlice>> indexed = HudiLine.metadata(table)
                    .getBucketizedFileGroupsForPartitionedRLI(MetadataPartitionType.RECORD_INDEX);
            partitions.forEach(partition -> lookup.addShards(
                    partition, indexed.getOrDefault(partition, List.of()).size()));
            snapshot.latest(partitions).forEach(slice -> lookup.fileIds.add(slice.getFileId()));
            table.getMetaClient()
                    .getCommitsTimeline()
                    .filterCompletedInstants()
                    .getInstantsAsStream()
                    .forEach(commit -> lookup.commits.add(commit.requestedTime()));
        }
        return lookup.shardCount == 0 ? Optional.empty() : Optional.of(lookup);
    }

    private void addShards(@Nullable String partition, int count) {
        if (count > 0) {
            shards.put(partition, new Shards(shardCount, count));
            shardCount += count;
        }
    }

    /** The locations of the batch's keys that the index knows. */
    JavaRDD<InternalRow> locate(RDD<InternalRow> batch) {
        return batch.toJavaRDD()
                .flatMapToPair(this::toShard)
                .partitionBy(new PartitionIdPassthrough(shardCount))
                .values()
                .mapPartitions(this::lookUpShard);
    }

    private Iterator<Tuple2<Integer, String>> toShard(InternalRow row) {
        Shards range = shards.get(global ? null : row.getString(BatchColumn.PARTITION.index()));
        if (range == null) {
            return Collections.emptyIterator();
        }
        String key = row.getString(BatchColumn.KEY.index());
        int shard = range.first + HoodieTableMetadataUtil.mapRecordKeyToFileGroupIndex(key, range.count);
        return List.of(new Tuple2<>(shard, key)).iterator();
    }

    private Iterator<InternalRow> lookUpShard(Iterator<String> keys) {
        int shard = TaskContext.getPartitionId();
        String partition = shards.entrySet().stream()
                .filter(range ->
                        shard >= range.getValue().first && shard < range.getValue().first + range.getValue().count)
                .findFirst()
                .orElseThrow()
                .getKey();
        UnsafeProjection toUnsafe = UnsafeProjection.create(type);
        Iterator<Pair<String, HoodieRecordGlobalLocation>> found = RowIterator.concat(
                Scala.grouped(keys, KEYS_PER_LOOKUP),
                chunk -> lookUp(new ArrayList<>(new HashSet<>(chunk)), partition));
        return new MappingIterator<>(
                found,
                entry -> toUnsafe.apply(StoredColumn.row(
                        UTF8String.fromString(entry.getKey()),
                        UTF8String.fromString(entry.getValue().getPartitionPath()),
                        UTF8String.fromString(entry.getValue().getFileId()),
                        StoredKeyReader.NO_POSITION,
                        null,
                        StoredColumn.State.INDEXED)));
    }

    private Iterator<Pair<String, HoodieRecordGlobalLocation>> lookUp(List<String> keys, @Nullable String partition) {
        return HudiLine.metadata(table)
                .readRecordIndexLocationsWithKeys(HoodieListData.eager(keys), Option.ofNullable(partition))
                .collectAsList()
                .stream()
                .filter(entry -> global || !isStale(entry.getValue()))
                .iterator();
    }

    /** An overwrite of the table leaves a key's entry behind if it writes that key to another partition. An entry of a later commit is only ahead of this write. */
    private boolean isStale(HoodieRecordGlobalLocation entry) {
        String written = entry.getInstantTime();
        return !fileIds.contains(entry.getFileId())
                && (commits.contains(written) || written.compareTo(commits.first()) < 0);
    }
}
