package org.apache.hudi.dataframe.mirror.iceberg;

import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.io.FileIO;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Forgets old snapshots, whose files Hudi cleans away. Unlike Iceberg's own expiry, it deletes only metadata. */
final class Expiry {
    private static final Logger LOG = LoggerFactory.getLogger(Expiry.class);

    /** As many as Hudi's cleaner keeps by default. Up to as many again gather, so that few syncs pay for an expiry. */
    private static final int KEPT = 10;

    private Expiry() {}

    static TableMetadata withoutOldSnapshots(TableMetadata table) {
        List<Snapshot> snapshots = table.snapshots().stream()
                .sorted(Comparator.comparingLong(Snapshot::sequenceNumber))
                .toList();
        return snapshots.size() < 2 * KEPT
                ? table
                : TableMetadata.buildFrom(table)
                        .removeSnapshots(snapshots.subList(0, snapshots.size() - KEPT))
                        .build();
    }

    /** Deletes the manifests that only {@code dropped} uses. A failure leaves some behind, which harms no reader. */
    static void deleteManifests(FileIO io, TableMetadata dropped, List<Snapshot> kept) {
        Set<Long> keptIds = kept.stream().map(Snapshot::snapshotId).collect(Collectors.toSet());
        List<Snapshot> gone = dropped.snapshots().stream()
                .filter(snapshot -> !keptIds.contains(snapshot.snapshotId()))
                .toList();
        if (gone.isEmpty()) {
            return;
        }
        try {
            Set<String> unused = manifests(io, gone);
            unused.removeAll(manifests(io, kept));
            unused.stream()
                    .filter(file -> file.startsWith(dropped.location() + "/") && file.endsWith(".avro"))
                    .forEach(io::deleteFile);
        } catch (RuntimeException e) {
            LOG.warn("Cannot delete the unused manifests in {}.", dropped.location(), e);
        }
    }

    private static Set<String> manifests(FileIO io, List<Snapshot> snapshots) {
        Set<String> files = new HashSet<>();
        for (Snapshot snapshot : snapshots) {
            files.add(snapshot.manifestListLocation());
            snapshot.allManifests(io).stream().map(ManifestFile::path).forEach(files::add);
        }
        return files;
    }
}
