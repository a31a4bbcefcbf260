package org.apache.hudi.dataframe.files;

import java.util.Iterator;
import java.util.Map;
import java.util.Objects;
import org.apache.hudi.dataframe.accounting.Count;
import org.apache.hudi.dataframe.accounting.Counts;
import org.apache.hudi.dataframe.files.HeldChanges.StoredRow;
import org.apache.hudi.dataframe.plan.EventOrder;
import org.apache.hudi.dataframe.plan.MergeRules;
import org.apache.hudi.dataframe.reasons.Refusal;
import org.apache.hudi.dataframe.rows.RowIterator;
import org.apache.hudi.dataframe.shim.RowSorter;
import org.apache.hudi.dataframe.table.StoredKeyReader;
import org.apache.hudi.exception.HoodieException;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/**
 * Gives changes the positions of their stored rows where the index named only the file, so that the page-level merge
 * serves every index. A change meets every copy of its key, unless it names one.
 */
record PositionFinder(FileContext files, Counts counts, EventOrder order, Expression ordering) {
    PositionFinder(FileContext files, Counts counts) {
        this(files, counts, files.order(), files.ordering());
    }

    /** Gives the winner for each stored row by position, then the new keys. */
    Iterator<Change> place(HeldChanges held, StoredKeyReader.Cursor storedRows) {
        Map<UTF8String, StoredRow> stored = held.meeting(storedRows);
        RowSorter placed = Change.sorter();
        held.take().forEachRemaining(change -> {
            StoredRow copies = change.isNewKey() ? null : stored.get(change.key());
            requireNamedRow(change, copies);
            if (copies == null) {
                change.clearPosition();
                placed.add(change.row());
            } else {
                replace(copies, change, placed);
            }
        });
        return lastOfEach(Change.sorted(placed), stored);
    }

    private void replace(StoredRow copies, Change change, RowSorter placed) {
        InternalRow data = files.data(change);
        Object value = data == null ? null : InternalRow.copyValue(ordering.eval(data));
        int replaced = 0;
        for (StoredRow row = copies; row != null; row = row.nextCopy) {
            if (meets(change, row)
                    && !(isWeighed(change, value)
                            && order.isLate(change.key(), value, change.isDelete(), row.ordering))) {
                row.ordering = value;
                change.setPosition(row.position, row.versions++);
                placed.add(change.row());
                replaced++;
            }
        }
        if (replaced == 0) {
            counts.increment(Count.LATE_IN_FILE);
        } else {
            counts.add(Count.FANNED_OUT_IN_FILE, replaced - 1);
        }
    }

    /** A row that is folded into the stored one may fill its gaps even if it is late. */
    private boolean isWeighed(Change change, @Nullable Object ordering) {
        MergeRules rules = files.job().rules();
        return !files.job().effect().isExact()
                && (change.isDelete() ? rules.ordersDeletes() || EventOrder.looksUnordered(ordering) : !rules.folds());
    }

    private static boolean meets(Change change, StoredRow row) {
        UTF8String named = change.sequenceNumber();
        return named == null || named.equals(row.sequenceNumber);
    }

    private static void requireNamedRow(Change change, @Nullable StoredRow copies) {
        if (change.sequenceNumber() == null) {
            return;
        }
        int found = 0;
        for (StoredRow row = copies; row != null; row = row.nextCopy) {
            found += meets(change, row) ? 1 : 0;
        }
        if (found == 0) {
            throw new HoodieException(Refusal.TABLE_CHANGED.message("Cannot change the row with key " + change.key()
                    + ": another writer has changed it since the statement read it. Run the statement again."));
        }
        if (found > 1 && !change.isDelete()) {
            throw new HoodieException(Refusal.KEY_STORED_TWICE.message(
                    "Cannot change the row with key " + change.key() + ": the table holds " + found
                            + " rows with that key and sequence number. Delete the key, and insert the rows again."));
        }
    }

    /** Without deduplication a stored row can meet several changes: the last that was not late wins. */
    private Iterator<Change> lastOfEach(Iterator<Change> sorted, Map<UTF8String, StoredRow> stored) {
        return new RowIterator<Change>() {
            @Override
            protected @Nullable Change advance() {
                while (sorted.hasNext()) {
                    Change change = sorted.next();
                    if (!change.hasPosition() || --rowOf(change).versions == 0) {
                        return change;
                    }
                    counts.increment(Count.LATE_IN_FILE);
                }
                return null;
            }

            private StoredRow rowOf(Change change) {
                StoredRow row = Objects.requireNonNull(stored.get(change.key()));
                while (row.position != change.storedPosition()) {
                    row = Objects.requireNonNull(row.nextCopy);
                }
                return row;
            }
        };
    }
}
