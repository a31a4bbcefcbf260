package org.apache.hudi.dataframe.stages.resolve;

import java.util.Iterator;
import org.apache.hudi.dataframe.accounting.Count;
import org.apache.hudi.dataframe.accounting.Counts;
import org.apache.hudi.dataframe.accounting.Tally;
import org.apache.hudi.dataframe.files.Change;
import org.apache.hudi.dataframe.plan.EventOrder;
import org.apache.hudi.dataframe.plan.FileJob;
import org.apache.hudi.dataframe.plan.Layout;
import org.apache.hudi.dataframe.plan.Matches;
import org.apache.hudi.dataframe.plan.Matches.LateRows;
import org.apache.hudi.dataframe.plan.MergeRules;
import org.apache.hudi.dataframe.plan.WritePlan;
import org.apache.hudi.dataframe.reasons.Refusal;
import org.apache.hudi.dataframe.rows.RowIterator;
import org.apache.hudi.dataframe.shim.Catalyst;
import org.apache.hudi.dataframe.stages.RowStage;
import org.apache.hudi.dataframe.stages.WriteContext;
import org.apache.hudi.dataframe.stages.input.BatchColumn;
import org.apache.hudi.dataframe.stages.locate.StoredColumn;
import org.apache.hudi.exception.HoodieDuplicateKeyException;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** Turns each row of the batch, with the stored rows that it met, into the {@link Change}s that it causes. */
public record Resolve(
        MergeRules rules,
        Matches matches,
        FileJob.Effect effect,
        Layout.Grouping grouping,
        WritePlan.Dedup dedup,
        StructType input,
        Tally<Counts> tally)
        implements RowStage.Step {
    public static SparkPlan of(WriteContext write, SparkPlan rows) {
        WritePlan plan = write.plan();
        Resolve step = new Resolve(
                plan.rules(),
                plan.matches(),
                plan.files().effect(),
                plan.layout().grouping(),
                plan.dedup(),
                rows.schema(),
                write.ledger().open());
        StructType changes = Change.type(BatchColumn.DATA.in(rows).dataType());
        return new RowStage("HoodieResolve", Catalyst.attributes(changes), rows, step);
    }

    @Override
    public Iterator<InternalRow> apply(Iterator<InternalRow> rows) {
        return new Changes(rows);
    }

    private final class Changes extends RowIterator<InternalRow> {
        private final Iterator<InternalRow> rows;
        private final Counts counts = new Counts();
        private final Change.Builder builder = new Change.Builder();
        private final int width = input.size();
        private final boolean joined = width > BatchColumn.values().length;
        private final DataType orderingType =
                input.apply(BatchColumn.ORDERING.index()).dataType();
        private final EventOrder order = new EventOrder(rules, orderingType);
        private final int storedPartition = StoredColumn.PARTITION.index(width);
        private final int storedFile = StoredColumn.FILE_ID.index(width);
        private final int storedPosition = StoredColumn.POSITION.index(width);
        private final int storedOrdering = StoredColumn.ORDERING.index(width);

        private long lastInput = -1;
        private UTF8String lastFile = UTF8String.EMPTY_UTF8;
        private UTF8String lastPartition = UTF8String.EMPTY_UTF8;
        private long lastMoved = -1;
        private @Nullable UnsafeRow arriving;

        Changes(Iterator<InternalRow> rows) {
            this.rows = rows;
        }

        @Override
        protected @Nullable InternalRow advance() {
            if (arriving != null) {
                InternalRow insert = change(
                        arriving,
                        Change.Action.UPSERT,
                        partitionOf(arriving),
                        null,
                        Change.NO_POSITION,
                        Change.Verdict.APPLIES);
                arriving = null;
                return insert;
            }
            while (rows.hasNext()) {
                UnsafeRow row = (UnsafeRow) rows.next();
                InternalRow change = joined && !row.isNullAt(storedFile) ? matched(row) : unmatched(row);
                if (change != null) {
                    return change;
                }
            }
            tally.add(counts);
            return null;
        }

        private @Nullable InternalRow unmatched(UnsafeRow row) {
            UTF8String carriedFile = row.getUTF8String(BatchColumn.FILE_ID.index());
            if (effect.deletes() && carriedFile == null) {
                return drop(Count.SKIPPED);
            }
            boolean doubtful = carriedFile != null && (isDoubtfulDelete(row) || (joined && namesStoredRow(row)));
            Change.Verdict certain = grouping == Layout.Grouping.BY_BUCKET && !namesStoredRow(row)
                    ? mayBeNew(row)
                    : Change.Verdict.APPLIES;
            return change(
                    row,
                    actionOf(row),
                    partitionOf(row),
                    carriedFile,
                    Change.NO_POSITION,
                    doubtful ? Change.Verdict.DOUBTFUL : certain);
        }

        private @Nullable InternalRow matched(UnsafeRow row) {
            long number = row.getLong(BatchColumn.INPUT_POSITION.index());
            UTF8String partition = row.getUTF8String(storedPartition);
            UTF8String file = row.getUTF8String(storedFile);
            boolean scanned = !StoredColumn.is(StoredColumn.State.INDEXED, row);
            if (namesStoredRow(row) && !file.equals(row.getUTF8String(BatchColumn.FILE_ID.index()))) {
                // A scan lists the named copy too, where a record index knows one place for each key.
                return scanned ? null : unmatched(row);
            }
            boolean sameFile = file.equals(lastFile) && partition.equals(lastPartition);
            boolean laterCopy = number == lastInput && sameFile;
            boolean deleted = StoredColumn.is(StoredColumn.State.DELETED, row);
            if (number == lastInput) {
                // A deleted copy takes the row only if no other has.
                if (deleted) {
                    return null;
                }
                counts.increment(Count.FANNED_OUT);
            }
            lastInput = number;
            if (!sameFile) {
                lastFile = file.copy();
                lastPartition = partition.copy();
            }

            UTF8String key = row.getUTF8String(BatchColumn.KEY.index());
            if (matches.knownKeys() == Matches.KnownKeys.FAIL) {
                throw new HoodieDuplicateKeyException(Refusal.DUPLICATE_KEY.message(key.toString()));
            }
            if (matches.knownKeys() == Matches.KnownKeys.DROP) {
                return drop(Count.SKIPPED);
            }
            if (matches.late() == LateRows.DROPPED_WITH_NULLS
                    && (row.isNullAt(BatchColumn.ORDERING.index()) || row.isNullAt(storedOrdering))) {
                return drop(Count.LATE);
            }
            Change.Action action = actionOf(row);
            boolean delete = action != Change.Action.UPSERT;
            boolean moves = matches.newPartition() == Matches.NewPartition.MOVES
                    && !delete
                    && !partition.equals(partitionOf(row));
            boolean late = scanned
                    && matches.late() != LateRows.NOT_WEIGHED
                    && (delete || !rules.folds())
                    && order.isLate(
                            key,
                            row.get(BatchColumn.ORDERING.index(), orderingType),
                            delete,
                            row.get(storedOrdering, orderingType));
            // A log would lose a late row to the deleted one or fill a row in from it, and Hudi's merge would change
            // one copy of a key.
            boolean doubtful =
                    ((late || rules.fillsNulls()) && deleted && !delete) || laterCopy || isDoubtfulDelete(row);
            if (late && (moves || (!laterCopy && dropsLate(action)))) {
                return drop(Count.LATE);
            }
            if (moves && number != lastMoved) {
                lastMoved = number;
                arriving = row;
                counts.increment(Count.FANNED_OUT);
                counts.increment(Count.MOVED);
            }
            // Versions of one key must reach their file in input order, which sorting by position would lose.
            long position = dedup == WritePlan.Dedup.NONE && !effect.isExact()
                    ? Change.NO_POSITION
                    : row.getLong(storedPosition);
            Change.Verdict certain = late ? Change.Verdict.LATE : deleted ? mayBeNew(row) : Change.Verdict.APPLIES;
            return change(
                    row,
                    moves ? Change.Action.MOVE_OUT : action,
                    partition,
                    file,
                    position,
                    doubtful ? Change.Verdict.DOUBTFUL : certain);
        }

        private boolean dropsLate(Change.Action action) {
            return switch (matches.late()) {
                case NOT_WEIGHED, PASSED_ON -> false;
                case DELETES_DROPPED -> action == Change.Action.DELETE;
                case DROPPED, DROPPED_WITH_NULLS -> true;
            };
        }

        /** Hudi lets a delete with the ordering value 0 win, and takes the key of any logged delete out of its index. */
        private boolean isDoubtfulDelete(InternalRow row) {
            if (actionOf(row) != Change.Action.DELETE) {
                return false;
            }
            Object ordering = row.get(BatchColumn.ORDERING.index(), orderingType);
            return EventOrder.looksUnordered(ordering)
                    || (ordering != null && matches.recordIndex() == Matches.RecordIndex.KEPT_BESIDE_LOGS);
        }

        /** For a row that goes to a stored file group, where no query may find its key. */
        private Change.Verdict mayBeNew(InternalRow row) {
            return matches.recordIndex() == Matches.RecordIndex.KEPT_BESIDE_LOGS
                            && actionOf(row) == Change.Action.UPSERT
                    ? Change.Verdict.UNINDEXED
                    : Change.Verdict.APPLIES;
        }

        private InternalRow change(
                UnsafeRow row,
                Change.Action action,
                UTF8String partition,
                @Nullable UTF8String file,
                long position,
                Change.Verdict verdict) {
            UnsafeRow data = action == Change.Action.MOVE_OUT ? null : row.getStruct(BatchColumn.DATA.index(), 0);
            return builder.build(
                    action,
                    row.getUTF8String(BatchColumn.KEY.index()),
                    file == null ? null : row.getUTF8String(BatchColumn.SEQUENCE_NUMBER.index()),
                    data,
                    row.getLong(BatchColumn.INPUT_POSITION.index()),
                    partition,
                    file,
                    position,
                    verdict);
        }

        private @Nullable InternalRow drop(Count reason) {
            counts.increment(reason);
            return null;
        }
    }

    private static UTF8String partitionOf(InternalRow row) {
        return row.getUTF8String(BatchColumn.PARTITION.index());
    }

    private static boolean namesStoredRow(InternalRow row) {
        return !row.isNullAt(BatchColumn.SEQUENCE_NUMBER.index());
    }

    private static Change.Action actionOf(InternalRow row) {
        if (row.getBoolean(BatchColumn.MOVES_OUT.index())) {
            return Change.Action.MOVE_OUT;
        }
        return row.getBoolean(BatchColumn.IS_DELETE.index()) ? Change.Action.DELETE : Change.Action.UPSERT;
    }
}
