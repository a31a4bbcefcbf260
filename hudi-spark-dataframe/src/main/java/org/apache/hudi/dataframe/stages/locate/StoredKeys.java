package org.apache.hudi.dataframe.stages.locate;

import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.hudi.common.model.FileSlice;
import org.apache.hudi.common.model.HoodieFileGroupId;
import org.apache.hudi.dataframe.plan.Locator;
import org.apache.hudi.dataframe.plan.WritePlan;
import org.apache.hudi.dataframe.shim.Catalyst;
import org.apache.hudi.dataframe.shim.PlanNode;
import org.apache.hudi.dataframe.stages.WriteContext;
import org.apache.hudi.dataframe.stages.input.BatchProfile;
import org.apache.hudi.dataframe.stages.input.KeyShuffle;
import org.apache.hudi.dataframe.table.FileGroups;
import org.apache.hudi.dataframe.table.NewPartitions;
import org.apache.hudi.dataframe.table.StoredKeyReader;
import org.apache.hudi.dataframe.table.TableSnapshot;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;

/** The operator that runs a look-up, once the batch has been read, and gives rows of {@link StoredColumn}s. */
@SuppressWarnings("serial")
final class StoredKeys extends PlanNode {
    private final transient WriteContext write;
    private final transient KeyShuffle batch;
    private transient Locator.LookUp lookUp;

    StoredKeys(WriteContext write, Locator.LookUp planned, KeyShuffle batch) {
        super(
                name(planned),
                Catalyst.attributes(StoredColumn.type(
                        StoredKeyReader.orderingType(write.plan().files()))),
                List.of());
        this.write = write;
        this.batch = batch;
        this.lookUp = planned;
    }

    private static String name(Locator.LookUp lookUp) {
        return lookUp instanceof Locator.RecordIndex ? "HoodieRecordIndexLookup" : "HoodieKeyScan";
    }

    @Override
    public String argString(int maxFields) {
        return String.valueOf(lookUp);
    }

    @Override
    public RDD<InternalRow> doExecute() {
        BatchProfile profile = batch.profile();
        TableSnapshot table = write.table().get();
        NewPartitions.requireGoodNames(write.plan(), table, profile.partitions());
        write.ledger().notePartitions(profile.partitions());
        lookUp = lookUp.refine(profile);
        if (lookUp instanceof Locator.RecordIndex index && !profile.isEmpty()) {
            Optional<RecordIndexLookup> shards =
                    RecordIndexLookup.of(table, write.plan().scope(), profile.partitions(), schema());
            if (shards.isPresent()) {
                JavaRDD<InternalRow> locations = shards.get().locate(batch.readAhead());
                return index.readsFiles() == Locator.RecordIndex.ReadsFiles.NEVER
                        ? locations.rdd()
                        : scan(Locator.KeyScan.LIVE, slicesOf(locations, table));
            }
        }
        List<String> partitions = write.plan().scope() == WritePlan.Scope.TABLE && !profile.isEmpty()
                ? table.partitions()
                : profile.partitions();
        return scan(lookUp instanceof Locator.KeyScan scan ? scan : Locator.KeyScan.LIVE, table.latest(partitions));
    }

    private RDD<InternalRow> scan(Locator.KeyScan scan, List<FileSlice> slices) {
        List<FileSlice> readable = slices.stream()
                .filter(slice -> slice.getBaseFile().isPresent()
                        || (scan.rows() == Locator.KeyScan.Rows.LIVE && slice.hasLogFiles()))
                .toList();
        return readable.isEmpty()
                ? write.spark().<InternalRow>emptyRDD().rdd()
                : KeyScan.of(write, readable, batch.profile().keyFilter(scan.test()), scan.rows(), schema());
    }

    private List<FileSlice> slicesOf(JavaRDD<InternalRow> locations, TableSnapshot table) {
        int width = schema().size();
        Set<HoodieFileGroupId> groups = new HashSet<>(locations
                .map(row -> new HoodieFileGroupId(
                        row.getString(StoredColumn.PARTITION.index(width)),
                        row.getString(StoredColumn.FILE_ID.index(width))))
                .countByValue()
                .keySet());
        List<FileSlice> slices =
                table
                        .latest(groups.stream()
                                .map(HoodieFileGroupId::getPartitionPath)
                                .distinct()
                                .toList())
                        .stream()
                        .filter(slice -> groups.remove(slice.getFileGroupId()))
                        .toList();
        // Tasks read the index as it is now, which can be ahead of the snapshot.
        if (!groups.isEmpty()) {
            HoodieFileGroupId missing = groups.iterator().next();
            throw FileGroups.notFound(missing.getPartitionPath(), missing.getFileId());
        }
        return slices;
    }
}
