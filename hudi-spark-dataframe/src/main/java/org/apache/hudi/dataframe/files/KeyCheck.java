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
import org.apache.hudi.dataframe.rows.schema.Columns;
import org.apache.hudi.dataframe.shim.RowSorter;
import org.apache.hudi.dataframe.table.StoredKeyReader;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.unsafe.types.UTF8String;

/**
 * Finds out whether changes give the right rows if Hudi merges them, as it does in its merge handle and whenever it
 * reads a log. Hudi merges by key and ordering value, which cannot say everything.
 */
final class KeyCheck {
    /** @param obstacle why Hudi's merge would give other rows, and what the user can do where nothing else can merge */
    record Result(Iterator<Change> changes, Optional<String> obstacle) {}

    private final FileContext job;
    private final Piece piece;
    private final FileSlice slice;
    private final Counts counts;

    KeyCheck(FileContext job, Piece piece, FileSlice slice, Counts counts) {
        this.job = job;
        this.piece = piece;
        this.slice = slice;
        this.counts = counts;
    }

    /** Reads no stored row for ordinary changes. Drops the late deletes that Hudi would not find late. */
    Result run(Iterator<Change> changes) {
        boolean doubtful = piece.doubtful() || job.replacesExactly;
        // Only a bucket takes a deleted key again without tagging, which would have raised the doubt.
        Set<UTF8String> deleted = doubtful || job.bucketed ? unorderedDeletes() : Set.of();
        if (!doubtful && deleted.isEmpty()) {
            return new Result(changes, Optional.empty());
        }
        HeldChanges held = new HeldChanges(job, slice, changes);
        return doubtful || deleted.stream().anyMatch(held::mayChange)
                ? compare(held, deleted)
                : new Result(held.take(), Optional.empty());
    }

    private Set<UTF8String> unorderedDeletes() {
        return job.deletesByKey || job.rules.orderingFields().isEmpty()
                ? Set.of()
                : job.slices().loggedDeletes(slice, delete -> EventOrder.looksUnordered(delete.getOrderingValue()));
    }

    private Result compare(HeldChanges held, Set<UTF8String> deleted) {
        StoredKeyReader reader = job.storedKeys();
        Map<UTF8String, StoredRow> base =
                slice.getBaseFile().isPresent() ? held.meeting(reader.baseFile(slice, null)) : Map.of();
        Map<UTF8String, StoredRow> live =
                slice.hasLogFiles() && !job.deletesByKey ? held.meeting(reader.liveRows(slice, null)) : base;
        EventOrder order = new EventOrder(job.rules, reader.orderingType());
        Expression ordering = job.rules.ordering(Columns.of(job.dataType));
        RowSorter kept = Change.sorter();
        String obstacle = null;
        for (Iterator<Change> changes = held.take(); changes.hasNext(); ) {
            Change change = changes.next();
            UTF8String key = change.key();
            StoredRow inBase = base.get(key);
            StoredRow now = live.get(key);
            UnsafeRow data = change.data(job.dataType.size());
            Object value = data == null ? null : ordering.eval(data);
            if (inBase != null && inBase.nextCopy != null) {
                obstacle = "key " + key + " is stored more than once in one file, and Hudi changes the first copy only."
                        + " Overwrite the partition with one row for each key";
            } else if (change.isDelete()) {
                if (now != null && EventOrder.looksUnordered(value) && order.isBelow(value, now.ordering)) {
                    counts.increment(Count.LATE_IN_FILE);
                    continue;
                }
            } else if (now == null) {
                if (inBase != null && deleted.contains(key) && order.isBelow(value, inBase.ordering)) {
                    obstacle = "key " + key + " was deleted, and Hudi would bring back the deleted row, whose ordering"
                            + " value is higher. Compact the table first";
                }
            } else if (job.replacesExactly && order.isBelow(value, now.ordering)) {
                obstacle = "the statement lowers the ordering value of key " + key + ", which Hudi would ignore."
                        + " Delete the row, and insert it again";
            }
            kept.add(change.row());
        }
        return new Result(Change.sorted(kept), Optional.ofNullable(obstacle));
    }
}
