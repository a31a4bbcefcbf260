package org.apache.hudi.dataframe.files;

import java.util.Iterator;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.hudi.common.model.FileSlice;
import org.apache.hudi.dataframe.accounting.Count;
import org.apache.hudi.dataframe.accounting.Counts;
import org.apache.hudi.dataframe.files.HeldChanges.StoredRow;
import org.apache.hudi.dataframe.plan.EventOrder;
import org.apache.hudi.dataframe.plan.FileJob;
import org.apache.hudi.dataframe.reasons.Refusal;
import org.apache.hudi.dataframe.shim.RowSorter;
import org.apache.hudi.dataframe.table.StoredKeyReader;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.unsafe.types.UTF8String;

/**
 * Finds out whether changes give the right rows if Hudi merges them, as it does in its merge handle and whenever it
 * reads a log. Hudi merges by key and ordering value, which cannot say everything.
 */
record KeyCheck(FileContext files, FileJob job, FileSlice slice, Counts counts) {
    /** @param refusal why Hudi's merge would give other rows, and what the user can do where nothing else can merge */
    record Result(Iterator<Change> changes, Optional<String> refusal) {}

    /** Reads no stored row for ordinary changes. Among doubtful ones, it drops the late deletes. */
    Result run(Piece.Stored piece, Iterator<Change> changes) {
        boolean doubtful = piece.isDoubtful() || job.effect().isExact();
        // Only a bucket takes a deleted key again without a look-up, which would have raised the doubt.
        Set<UTF8String> deleted = doubtful || job.bucketed() ? unsafeDeletes() : Set.of();
        if (!doubtful && deleted.isEmpty()) {
            return new Result(changes, Optional.empty());
        }
        HeldChanges held = new HeldChanges(job, slice, changes);
        return doubtful || deleted.stream().anyMatch(held::mayChange)
                ? compare(held, deleted)
                : new Result(held.take(), Optional.empty());
    }

    /** The keys whose deleted row Hudi may bring back, or take values from. */
    private Set<UTF8String> unsafeDeletes() {
        boolean fills = job.rules().fillsNulls();
        return job.effect().deletes() || (job.rules().orderingFields().isEmpty() && !fills)
                ? Set.of()
                : files.keys()
                        .slices()
                        .loggedDeletes(slice, delete -> fills || EventOrder.looksUnordered(delete.getOrderingValue()));
    }

    private Result compare(HeldChanges held, Set<UTF8String> deleted) {
        StoredKeyReader reader = files.keys();
        Map<UTF8String, StoredRow> base = slice.getBaseFile().isPresent()
                ? held.meeting(reader.baseFile(slice, StoredKeyReader.ANY_FILE))
                : Map.of();
        Map<UTF8String, StoredRow> live = slice.hasLogFiles() && !job.effect().deletes()
                ? held.meeting(reader.liveRows(slice, StoredKeyReader.ANY_FILE))
                : base;
        EventOrder order = files.order();
        Expression ordering = files.ordering();
        LoggedMarkers markers = new LoggedMarkers(files, slice, key -> held.mayChange(key) && !live.containsKey(key));
        RowSorter kept = Change.sorter();
        String obstacle = null;
        for (Iterator<Change> changes = held.take(); changes.hasNext(); ) {
            Change change = changes.next();
            UTF8String key = change.key();
            StoredRow inBase = base.get(key);
            StoredRow now = live.get(key);
            UnsafeRow data = files.data(change);
            Object value = data == null ? null : ordering.eval(data);
            if (inBase != null && inBase.nextCopy != null) {
                obstacle = Refusal.KEY_STORED_TWICE.message(
                        "key " + key + " is stored more than once in one file, and Hudi changes the first copy only."
                                + " Overwrite the partition with one row for each key");
            } else if (change.isDelete()) {
                boolean ordered = EventOrder.looksUnordered(value)
                        || (value != null && job.rules().ordersDeletes());
                if (now != null && ordered && order.isBelow(value, now.ordering)) {
                    if (data == null || !job.effect().isExact()) {
                        counts.increment(Count.LATE_IN_FILE);
                        continue;
                    }
                    obstacle = lowered(key);
                }
            } else if (now == null && job.effect().isExact() && data != null && markers.keepOut(key, data)) {
                obstacle = Refusal.DELETED_ROW_RETURNS.message(
                        "key " + key
                                + " was deleted with a higher ordering value, so Hudi would ignore the new row. Compact the table first");
            } else if (now == null && inBase != null && deleted.contains(key)) {
                if (job.rules().fillsNulls() && data != null && markers.keepOut(key, data)) {
                    counts.increment(Count.LATE_IN_FILE);
                    continue;
                }
                if (job.rules().fillsNulls() && data != null && data.anyNull()) {
                    obstacle = Refusal.DELETED_ROW_RETURNS.message("key " + key
                            + " was deleted, and Hudi would fill the new row's nulls in from the deleted row."
                            + " Compact the table first");
                } else if (order.isBelow(value, inBase.ordering)) {
                    obstacle = Refusal.DELETED_ROW_RETURNS.message(
                            "key " + key + " was deleted, and Hudi would bring back the deleted row, whose ordering"
                                    + " value is higher. Compact the table first");
                }
            } else if (now != null && job.effect().isExact() && order.isBelow(value, now.ordering)) {
                obstacle = lowered(key);
            }
            kept.add(change.row());
        }
        return new Result(Change.sorted(kept), Optional.ofNullable(obstacle));
    }

    private static String lowered(UTF8String key) {
        return Refusal.LOWERED_ORDERING_VALUE.message("the statement lowers the ordering value of key " + key
                + ", which Hudi would ignore. Delete the row, and insert it again");
    }
}
