package org.apache.hudi.dataframe.table;

import java.io.IOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.apache.hudi.common.model.HoodiePartitionMetadata;
import org.apache.hudi.common.table.timeline.TimelineUtils;
import org.apache.hudi.dataframe.plan.Layout;
import org.apache.hudi.dataframe.plan.WritePlan;
import org.apache.hudi.dataframe.rows.keys.PartitionGuard;
import org.apache.hudi.dataframe.rows.keys.PartitionNames;
import org.apache.hudi.dataframe.rows.keys.PartitionNames.Fault;
import org.apache.hudi.dataframe.shim.HudiLine;
import org.apache.hudi.exception.HoodieIOException;
import org.apache.hudi.exception.HoodieKeyException;
import org.apache.hudi.hadoop.fs.HadoopFSUtils;
import org.apache.hudi.storage.HoodieStorage;
import org.apache.hudi.storage.HoodieStorageUtils;
import org.apache.hudi.storage.StorageConfiguration;
import org.apache.hudi.storage.StoragePath;
import org.jspecify.annotations.Nullable;

/** Refuses to start a partition whose rows would not read back. One that the table holds already stays writable. */
public final class NewPartitions {
    /** Hudi has stored a table's options even before its first write ends, and does not let them change. */
    private static final String AFTER_FIRST_WRITE = "a new table, as save mode overwrite starts one,";

    private final TableSnapshot snapshot;
    private final HoodieStorage storage;
    private final PartitionNames names;
    private final Map<String, Boolean> marked = new HashMap<>();
    private @Nullable Set<String> stored;

    private NewPartitions(WritePlan plan, TableSnapshot snapshot) {
        this.snapshot = snapshot;
        this.storage = snapshot.table().getStorage();
        this.names = names(plan);
    }

    public static PartitionNames names(WritePlan plan) {
        return new PartitionNames(
                plan.input().keySettings(),
                plan.input().writerSchema(),
                plan.layout().listing() == Layout.Listing.METADATA_TABLE);
    }

    /** Tells from the folders of a table which partitions it holds. */
    public static PartitionGuard.Stored stored(String table, Configuration hadoop) {
        StorageConfiguration<?> conf = HadoopFSUtils.getStorageConf(hadoop);
        return partition -> {
            StoragePath folder = new StoragePath(table, partition);
            return HoodiePartitionMetadata.hasPartitionMetadata(HoodieStorageUtils.getStorage(folder, conf), folder);
        };
    }

    /** For a task that writes before the driver has seen the batch. */
    public static void requireGoodName(PartitionNames names, PartitionGuard.Stored stored, String partition) {
        names.fault(partition)
                .or(() -> names.faultOfType(partition))
                .filter(fault -> !stored.excuses(partition, fault))
                .ifPresent(fault -> {
                    throw names.refusal(partition, fault, AFTER_FIRST_WRITE);
                });
    }

    /** Checks the names alone, before keys are looked up: Hudi cannot list a path that has no folder of its own. */
    public static void requireGoodNames(WritePlan plan, TableSnapshot snapshot, List<String> partitions) {
        if (plan.addsRows()) {
            partitions.forEach(new NewPartitions(plan, snapshot)::requireGoodName);
        }
    }

    public static void requireReadable(WritePlan plan, TableSnapshot snapshot, List<String> partitions) {
        if (!plan.addsRows()) {
            return;
        }
        NewPartitions check = new NewPartitions(plan, snapshot);
        partitions.forEach(check::requireGoodName);
        if (plan.layout().listing() == Layout.Listing.STORAGE) {
            check.requireNotNested(partitions);
        }
    }

    private void requireGoodName(String partition) {
        Optional<Fault> fault = names.fault(partition).or(() -> names.faultOfType(partition));
        if (fault.isPresent() && (fault.get().misplaced() || !stored().contains(partition))) {
            throw refusal(partition, fault.get());
        }
    }

    private Set<String> stored() {
        if (stored == null) {
            stored = new HashSet<>(snapshot.partitions());
            // A listing of storage drops spare slashes, which commits keep.
            stored.addAll(TimelineUtils.getWrittenPartitions(
                    snapshot.table().getMetaClient().getCommitsTimeline()));
        }
        return stored;
    }

    /** Without the metadata table, Hudi finds partitions by a listing that does not look inside one. */
    private void requireNotNested(List<String> partitions) {
        Set<String> batch = new HashSet<>(partitions);
        snapshot.load(partitions);
        for (String partition : partitions) {
            if (!partition.isEmpty() && snapshot.latest(partition).isEmpty()) {
                Optional<String> other = outer(partition, batch).or(() -> inner(partition));
                if (other.isPresent()) {
                    throw refusal(
                            partition,
                            Fault.curedByEncoding("of it and '" + other.get() + "', one is inside the other's folder,"
                                    + " where Hudi finds no partition with the metadata table off"));
                }
            }
        }
    }

    private Optional<String> outer(String partition, Set<String> batch) {
        for (int slash = partition.indexOf('/');
                slash > 0 && slash < partition.length() - 1;
                slash = partition.indexOf('/', slash + 1)) {
            String above = partition.substring(0, slash);
            if (batch.contains(above)
                    || marked.computeIfAbsent(
                            above, path -> HoodiePartitionMetadata.hasPartitionMetadata(storage, folder(path)))) {
                return Optional.of(above);
            }
        }
        return Optional.empty();
    }

    private Optional<String> inner(String partition) {
        try {
            if (snapshot.isEmpty() || !storage.exists(folder(partition))) {
                return Optional.empty();
            }
            return HudiLine.metadata(snapshot.table()).getPartitionPathWithPathPrefixes(List.of(partition)).stream()
                    .filter(found -> found.startsWith(partition + "/"))
                    .findAny();
        } catch (IOException e) {
            throw new HoodieIOException("Cannot list " + folder(partition), e);
        }
    }

    private StoragePath folder(String partition) {
        return new StoragePath(snapshot.table().getMetaClient().getBasePath(), partition);
    }

    private HoodieKeyException refusal(String partition, Fault fault) {
        return names.refusal(partition, fault, snapshot.isEmpty() ? AFTER_FIRST_WRITE : "a new table");
    }
}
