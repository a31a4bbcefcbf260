package org.apache.hudi.dataframe.files;

import java.util.HashMap;
import java.util.Iterator;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.hudi.common.model.FileSlice;
import org.apache.hudi.common.util.collection.MappingIterator;
import org.apache.hudi.dataframe.accounting.Count;
import org.apache.hudi.dataframe.accounting.Counts;
import org.apache.hudi.dataframe.files.HeldChanges.StoredRow;
import org.apache.hudi.dataframe.plan.EventOrder;
import org.apache.hudi.dataframe.plan.FileJob;
import org.apache.hudi.dataframe.plan.MergeRules;
import org.apache.hudi.dataframe.rows.RowIterator;
import org.apache.hudi.dataframe.table.StoredKeyReader;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/**
 * Counts the rows that changes insert, update and delete where Hudi merges them. Hudi's statistics cannot tell: a log counts
 * every change that it takes, and only a reader finds out which of them were late, or met no row.
 */
record RowCensus(FileContext files, FileSlice slice, Counts counts) {
    /** Passes the changes on. The counts are complete once all are taken. */
    Iterator<Change> take(Iterator<Change> incoming) {
        FileJob job = files.job();
        if (job.census() == FileJob.Census.NOT_TAKEN) {
            return incoming;
        }
        RowIterator<Change> changes = RowIterator.of(incoming);
        // A look-up gives positions to all changes of stored rows or to none, and weighs them against the base file
        // only.
        if (job.effect().isExact() || (!slice.hasLogFiles() && changes.peek().hasPosition())) {
            return seen(changes, this::countByVerdict);
        }
        HeldChanges held = new HeldChanges(job, slice, changes);
        Replay replay = new Replay(files, slice, held, counts);
        return seen(held.take(), replay::apply);
    }

    private static Iterator<Change> seen(Iterator<Change> changes, Consumer<Change> counter) {
        return new MappingIterator<>(changes, change -> {
            counter.accept(change);
            return change;
        });
    }

    private void countByVerdict(Change change) {
        if (change.isNewKey() || (files.job().effect().isExact() && change.sequenceNumber() == null)) {
            counts.add(Count.INSERTED, change.isDelete() ? 0 : 1);
        } else if (change.verdict() != Change.Verdict.LATE) {
            counts.increment(change.isDelete() ? Count.DELETED : Count.UPDATED);
        }
    }

    /** Applies changes to the keys and ordering values that a query finds. A key counts once, by what it ends as. */
    private static final class Replay {
        /** What the changes so far have left of a key. It counts as nothing if it has been inserted and deleted again. */
        private record Version(
                @Nullable Count counted,
                boolean live,
                @Nullable Object ordering) {}

        private final FileContext files;
        private final Counts counts;
        private final EventOrder order;
        private final Expression ordering;
        private final Map<UTF8String, StoredRow> stored;
        private final Map<UTF8String, Version> changed = new HashMap<>();
        private final LoggedMarkers markers;

        Replay(FileContext files, FileSlice slice, HeldChanges held, Counts counts) {
            this.files = files;
            this.counts = counts;
            this.order = files.order();
            this.ordering = files.ordering();
            Map<UTF8String, StoredRow> live = held.meeting(files.keys().liveRows(slice, StoredKeyReader.ANY_FILE));
            this.stored = live;
            this.markers = new LoggedMarkers(files, slice, key -> held.mayChange(key) && !live.containsKey(key));
        }

        void apply(Change change) {
            UTF8String key = change.key();
            StoredRow row = stored.get(key);
            Version before =
                    changed.getOrDefault(key, new Version(null, row != null, row == null ? null : row.ordering));
            UnsafeRow data = files.data(change);
            Object value = data == null || !files.job().weighsStoredRows() ? null : ordering.eval(data);
            if (before.live() ? isLate(change, value, before) : change.isDelete() || isKeptOut(change, data, value)) {
                return;
            }
            Count counted = change.isDelete()
                    ? (row == null ? null : Count.DELETED)
                    : (row == null ? Count.INSERTED : Count.UPDATED);
            add(before.counted(), -1);
            add(counted, 1);
            if (files.job().census() == FileJob.Census.OF_REPEATED_KEYS) {
                changed.put(key.copy(), new Version(counted, !change.isDelete(), InternalRow.copyValue(value)));
            }
        }

        /** A late row that is folded into the stored one may fill its gaps. */
        private boolean isLate(Change change, @Nullable Object value, Version before) {
            MergeRules rules = files.job().rules();
            boolean weighed = change.isDelete() ? value != null && rules.ordersDeletes() : !rules.folds();
            return weighed && order.isBelow(value, before.ordering());
        }

        private boolean isKeptOut(Change change, @Nullable UnsafeRow data, @Nullable Object value) {
            return data != null && value != null && !change.isNewKey() && markers.keepOut(change.key(), data);
        }

        private void add(@Nullable Count count, int rows) {
            if (count != null) {
                counts.add(count, rows);
            }
        }
    }
}
