package org.apache.hudi.dataframe.write;

import java.util.HashMap;
import java.util.Iterator;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.apache.hudi.common.model.FileSlice;
import org.apache.hudi.dataframe.compat.RowSorter;
import org.apache.hudi.dataframe.config.Columns;
import org.apache.hudi.dataframe.config.EventOrder;
import org.apache.hudi.dataframe.plan.Count;
import org.apache.hudi.dataframe.plan.Counts;
import org.apache.hudi.dataframe.plan.RowIterator;
import org.apache.hudi.dataframe.table.HashFilter;
import org.apache.hudi.dataframe.table.StoredKeyReader;
import org.apache.hudi.dataframe.write.pages.TaskHeap;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/**
 * Gives changes the positions of their stored rows where the index named only the file, so that the page-level merge
 * serves every index. It holds the keys that change in one file in memory; the changes may spill.
 */
final class PositionFinder {
    private static final class StoredRow {
        final long position;

        @Nullable
        Object ordering;

        int versions;

        StoredRow(long position, @Nullable Object ordering) {
            this.position = position;
            this.ordering = ordering;
        }
    }

    /** A map's entry with its key, position and ordering value, but without the key's own bytes. */
    private static final int ENTRY_BYTES = 150;

    private final WriteJob job;
    private final StoredKeyReader reader;
    private final Counts counts;

    PositionFinder(WriteJob job, StoredKeyReader reader, Counts counts) {
        this.job = job;
        this.reader = reader;
        this.counts = counts;
    }

    /** Takes changes in input order. Gives the winner for each stored row by position, then the new keys. */
    Iterator<Change> place(FileSlice slice, Iterator<Change> changes) {
        RowSorter waiting = Change.sorter();
        IntStream.Builder hashes = IntStream.builder();
        long entryBytes = 0;
        while (changes.hasNext()) {
            Change change = changes.next();
            waiting.add(change.row());
            if (!change.isNewKey()) {
                hashes.add(change.key().hashCode());
                entryBytes += ENTRY_BYTES + change.key().numBytes();
            }
        }
        // A bucket's new keys look like changes, so there only reading tells how many are held.
        TaskHeap heap =
                new TaskHeap("the keys that change in file group " + slice.getFileId(), "write smaller batches");
        heap.require(job.bucketed ? 0 : entryBytes);
        return position(
                waiting.sorted(), read(slice, HashFilter.of(hashes.build().toArray()), heap));
    }

    private Iterator<Change> position(Iterator<InternalRow> changes, Map<UTF8String, StoredRow> stored) {
        EventOrder order = new EventOrder(job.rules, reader.orderingType());
        Expression ordering = job.rules.ordering(Columns.of(job.dataType));
        RowSorter sorter = Change.sorter();
        while (changes.hasNext()) {
            Change change = new Change(changes.next());
            StoredRow row = change.isNewKey() ? null : stored.get(change.key());
            if (row != null) {
                InternalRow data = change.data(job.dataType.size());
                Object value = data == null ? null : ordering.eval(data);
                if (order.isLate(change.key(), value, change.isDelete(), row.ordering)) {
                    counts.increment(Count.LATE_IN_FILE);
                    continue;
                }
                row.ordering = InternalRow.copyValue(value);
                change.setPosition(row.position, row.versions++);
            }
            sorter.add(change.row());
        }
        return lastOfEach(sorter.sorted(), stored);
    }

    private Map<UTF8String, StoredRow> read(FileSlice slice, HashFilter wanted, TaskHeap heap) {
        Map<UTF8String, StoredRow> rows = new HashMap<>();
        long entryBytes = 0;
        try (StoredKeyReader.Cursor stored = reader.baseFile(slice, null)) {
            while (stored.next()) {
                UTF8String key = stored.key();
                if (wanted.mayContain(key.hashCode())) {
                    entryBytes += ENTRY_BYTES + key.numBytes();
                    heap.require(entryBytes);
                    rows.putIfAbsent(
                            key.copy(), new StoredRow(stored.position(), InternalRow.copyValue(stored.ordering())));
                }
            }
        }
        return rows;
    }

    /** Prepped rows are not deduplicated, so a stored row can meet several: the last that was not late wins. */
    private Iterator<Change> lastOfEach(Iterator<InternalRow> sorted, Map<UTF8String, StoredRow> stored) {
        return new RowIterator<Change>() {
            @Override
            protected @Nullable Change advance() {
                while (sorted.hasNext()) {
                    Change change = new Change(sorted.next());
                    if (change.position() < 0 || --Objects.requireNonNull(stored.get(change.key())).versions == 0) {
                        return change;
                    }
                    counts.increment(Count.LATE_IN_FILE);
                }
                return null;
            }
        };
    }
}
