package org.apache.hudi.dataframe.routing;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.apache.hudi.common.fs.FSUtils;
import org.apache.hudi.common.model.FileSlice;
import org.apache.hudi.dataframe.files.Piece;
import org.apache.hudi.dataframe.plan.Layout;
import org.apache.hudi.dataframe.reasons.Refusal;
import org.apache.hudi.dataframe.table.FileGroups;
import org.apache.hudi.dataframe.table.TableSnapshot;
import org.apache.hudi.exception.HoodieException;
import org.apache.hudi.exception.HoodieIOException;
import org.apache.hudi.index.bucket.BucketIdentifier;
import org.apache.spark.unsafe.types.UTF8String;

/**
 * Cuts a workload into pieces: one for each file group that changes, small files filled first, then new files.
 *
 * @param maxShare the most bytes of new keys that one piece should take, so that all cores get some
 */
record PiecePlanner(
        Layout layout,
        long maxShare,
        FileGroups groups,
        Lanes lanes,
        Sizes sizes,
        List<Costed> pieces,
        Set<String> rewrittenFiles) {
    /** Asked only about a partition whose new keys may not fit one file, as the answer takes work. */
    interface Sizes {
        double fileBytes(UTF8String partition, Workload.Load newKeys);
    }

    /** A piece, and the work that it takes in bytes: those to rewrite and those that come in. */
    record Costed(Piece piece, long cost) {}

    /** With fewer, an estimate that is a fifth off would leave no way to make files of the right size. */
    private static final double MIN_FILES_PER_SHARE = 2;

    /** Shares of one lane each read all of it. */
    private static final int MAX_SHARES_PER_LANE = 16;

    /** Opening and closing a file, with its marker and its bloom filter. */
    private static final long FILE_COST = 2 << 20;

    static List<Costed> plan(Workload workload, Layout layout, FileGroups groups, Lanes lanes, Sizes sizes, int cores) {
        long newBytes = workload.partitions().values().stream()
                .mapToLong(partition -> partition.newKeys.bytes)
                .sum();
        PiecePlanner planner = new PiecePlanner(
                layout, TaskDealer.taskCost(newBytes, cores), groups, lanes, sizes, new ArrayList<>(), new HashSet<>());
        workload.partitions().forEach(planner::planPartition);
        return planner.pieces;
    }

    /** A piece without changes, for a file group that is only converted to new column types. */
    static Costed converted(FileSlice slice) {
        return new Costed(new Piece.Rewrite(slice, null, null), FILE_COST + slice.getTotalFileSize());
    }

    private void planPartition(UTF8String path, Workload.Partition load) {
        String partition = path.toString();
        Map<String, Workload.Load> changed = new TreeMap<>();
        load.files.forEach((fileId, changes) -> changed.put(fileId.toString(), changes));
        if (load.newKeys.rows > 0) {
            placeNewKeys(path, load, changed);
        }
        Map<String, FileSlice> slices = changed.isEmpty() ? Map.of() : slicesByFileId(partition);
        changed.forEach((fileId, changes) -> {
            FileSlice slice = slices.get(fileId);
            if (slice != null) {
                Piece.Changes named = new Piece.Changes(fileId, changes.doubtful);
                add(
                        layout.updates() == Layout.Updates.LOGS
                                ? new Piece.AppendLog(slice, named)
                                : new Piece.Rewrite(slice, named, null),
                        changes.bytes);
            } else if (layout.grouping() == Layout.Grouping.BY_BUCKET) {
                String prefix = BucketIdentifier.newBucketFileIdPrefix(
                        fileId.substring(0, BucketIdentifier.bucketIdStr(0).length()));
                add(new Piece.NewBucket(partition, fileId, prefix), changes.bytes);
            } else {
                throw FileGroups.notFound(partition, fileId);
            }
        });
    }

    /** With a bucket index, changes name a file group by its bucket too. */
    private Map<String, FileSlice> slicesByFileId(String partition) {
        Map<String, FileSlice> slices = new HashMap<>();
        for (FileSlice slice : groups.latest().apply(partition)) {
            slices.put(slice.getFileId(), slice);
            if (layout.grouping() == Layout.Grouping.BY_BUCKET) {
                String bucket = BucketIdentifier.bucketIdStr(BucketIdentifier.bucketIdFromFileId(slice.getFileId()));
                if (slices.put(bucket, slice) != null) {
                    throw new HoodieIOException(Refusal.BUCKET_CONFLICT.message(
                            "Cannot write to bucket " + bucket + " of partition '" + partition
                                    + "': it has several file groups. Roll back the commits that conflict."));
                }
            }
        }
        return slices;
    }

    /** Takes from {@code changed} the file groups that it plans. */
    private void placeNewKeys(UTF8String path, Workload.Partition load, Map<String, Workload.Load> changed) {
        String partition = path.toString();
        List<FileSlice> small = new ArrayList<>(groups.small().apply(partition));
        small.removeIf(slice -> room(slice) <= 0);
        // A file that is rewritten anyway takes new rows for nothing.
        small.sort(Comparator.comparing(slice -> !changed.containsKey(slice.getFileId())));

        // A row takes more bytes in memory than in a file, so these are known to fit.
        boolean fits = load.newKeys.bytes
                <= (small.isEmpty() ? 2 * MIN_FILES_PER_SHARE * layout.maxFileBytes() : room(small.get(0)));
        double fileBytes = fits ? 0 : sizes.fileBytes(path, load.newKeys);

        double placed = 0;
        for (int i = 0; i < small.size() && placed < 1; i++) {
            FileSlice slice = small.get(i);
            double end = fits ? 1 : Math.min(1, placed + room(slice) / fileBytes);
            Workload.Load changes = changed.remove(slice.getFileId());
            Piece.Changes named = changes == null ? null : new Piece.Changes(slice.getFileId(), changes.doubtful);
            add(
                    new Piece.Rewrite(slice, named, share(load, placed, end).orElse(null)),
                    changes == null ? 0 : changes.bytes);
            placed = end;
        }
        if (placed < 1) {
            double rest = 1 - placed;
            long wanted = (long) Math.ceil(rest * load.newKeys.bytes / maxShare);
            long allowed = (long) (rest * fileBytes / layout.maxFileBytes() / MIN_FILES_PER_SHARE);
            long shares = Math.max(1, Math.min(Math.min(wanted, allowed), (long) MAX_SHARES_PER_LANE * lanes.count()));
            double start = placed;
            for (long i = 1; i <= shares; i++) {
                double end = i == shares ? 1 : placed + rest * i / shares;
                share(load, start, end).ifPresent(share -> add(new Piece.NewFiles(partition, share), 0));
                start = end;
            }
        }
    }

    private long room(FileSlice slice) {
        return layout.maxFileBytes() - TableSnapshot.baseBytes(slice);
    }

    /** Empty if no key can lie between the two fractions. */
    private Optional<Piece.Share> share(Workload.Partition load, double from, double to) {
        return Optional.of(new Piece.Share(
                        lanes.slotAt(from, load.laneBytes),
                        lanes.slotAt(to, load.laneBytes),
                        (long) ((to - from) * load.newKeys.bytes),
                        to >= 1,
                        FSUtils.createNewFileIdPfx()))
                .filter(share -> share.from() < share.to());
    }

    private void add(Piece piece, long changedBytes) {
        long cost = FILE_COST
                + changedBytes
                + piece.newKeys().map(Piece.Share::bytes).orElse(0L);
        if (piece instanceof Piece.Rewrite rewrite) {
            if (!rewrittenFiles.add(rewrite.slice().getBaseFile().get().getPath())) {
                throw new HoodieException(Refusal.UNREADABLE_PARTITION.message("Cannot write to partition '"
                        + piece.partition() + "': the batch also spells its folder another way"));
            }
            cost += TableSnapshot.baseBytes(rewrite.slice());
        }
        pieces.add(new Costed(piece, cost));
    }
}
