package org.apache.hudi.dataframe.files;

import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.hudi.client.WriteStatus;
import org.apache.hudi.common.model.WriteOperationType;
import org.apache.hudi.dataframe.accounting.Count;
import org.apache.hudi.dataframe.accounting.Counts;
import org.apache.hudi.dataframe.files.pages.Destination;
import org.apache.hudi.dataframe.files.pages.PageMergeHandle;
import org.apache.hudi.dataframe.files.pages.SliceCopy;
import org.apache.hudi.dataframe.files.pages.TaskHeap;
import org.apache.hudi.dataframe.plan.FileJob;
import org.apache.hudi.dataframe.reasons.Refusal;
import org.apache.hudi.dataframe.rows.RowIterator;
import org.apache.hudi.dataframe.table.StoredKeyReader;
import org.apache.hudi.exception.HoodieUpsertException;

/** Applies a piece's changes to its stored file group, in the cheapest way that gives the right rows. */
record FileGroupWriter(
        FileContext files, HudiHandles hudi, Destination destination, Piece.Stored piece, Counts counts) {
    List<WriteStatus> write(Iterator<Change> changes) {
        FileJob job = files.job();
        try {
            // Hudi would fold a statement's row into the stored one, and so ignore a null that it assigns.
            boolean assignsWholeRows =
                    job.effect() == FileJob.Effect.UPDATE_ROW && job.rules().folds();
            if (job.conversion() != null
                    || (toLog()
                            && assignsWholeRows
                            && job.handles().lastResort().byPages())) {
                return byPages(changes);
            }
            return !toLog() && job.handles().merges().byPages() ? merge(changes) : throughHudi(changes);
        } finally {
            TaskHeap.release();
        }
    }

    private List<WriteStatus> throughHudi(Iterator<Change> changes) {
        KeyCheck.Result checked = new KeyCheck(files, files.job(), piece.slice(), counts).run(piece, changes);
        if (checked.refusal().isPresent()) {
            if (!files.job().handles().lastResort().byPages()) {
                throw new HoodieUpsertException("Cannot write to partition '" + piece.partition() + "': "
                        + checked.refusal().get());
            }
            return byPages(checked.changes());
        }
        String placeholder = files.job().unavailableValue();
        Iterator<Change> complete = placeholder == null
                ? checked.changes()
                : new StoredValues(files, placeholder).fillIn(piece.slice(), checked.changes());
        if (!complete.hasNext()) {
            return List.of();
        }
        // Only the handle knows which of an insert's keys its small file holds.
        boolean byStatistics =
                !toLog() && !WriteOperationType.isChangingRecords(files.job().operation());
        Iterator<Change> applied = Change.counted(
                byStatistics ? complete : new RowCensus(files, piece.slice(), counts).take(complete), counts);
        List<WriteStatus> written = toLog()
                ? hudi.appendToLog(destination.indexed(), piece.slice(), applied)
                : hudi.merge(piece.slice(), applied);
        counts.add(toLog() ? Count.LOG_FILES : Count.FILES_MERGED_BY_HUDI, written.size());
        if (byStatistics) {
            for (WriteStatus file : written) {
                counts.add(Count.INSERTED, file.getStat().getNumInserts());
                counts.add(Count.UPDATED, file.getStat().getNumUpdateWrites());
            }
        }
        return written;
    }

    private List<WriteStatus> byPages(Iterator<Change> changes) {
        return piece.slice().hasLogFiles() ? rewrite(changes) : merge(changes);
    }

    /** For a slice without logs. */
    private List<WriteStatus> merge(Iterator<Change> incoming) {
        Optional<PageMergeHandle> handle = PageMergeHandle.merge(
                destination, piece.partition(), piece.slice().getBaseFile().get());
        if (handle.isEmpty()) {
            return rewrite(incoming);
        }
        try (PieceWriter writer = new PieceWriter(files, destination, piece, handle.get(), counts)) {
            RowIterator<Change> changes = RowIterator.of(incoming);
            // Changes with positions come first, and one look-up gives them to all or none.
            boolean positioned =
                    !piece.isDoubtful() && changes.hasNext() && changes.peek().hasPosition();
            return apply(
                    writer,
                    positioned
                            ? changes
                            : placed(changes, () -> files.keys().baseFile(piece.slice(), StoredKeyReader.ANY_FILE)));
        }
    }

    /** Makes a new base file of all the slice's rows, with its logs folded in and its types converted. */
    private List<WriteStatus> rewrite(Iterator<Change> changes) {
        // Hudi would take each key that the base file loses out of the index, even one that now lives in another file.
        if (files.job().indexesByBaseFiles()
                && !files.keys().deletedKeys(piece.slice(), key -> true).isEmpty()) {
            throw new HoodieUpsertException(
                    Refusal.COMPACTION_NEEDED.message(
                            "Cannot rewrite file group " + piece.slice().getFileId() + " in partition '"
                                    + piece.partition()
                                    + "': its logs hold deletes, and Hudi's record index would lose keys. Compact the table first."));
        }
        try (SliceCopy copy = SliceCopy.of(destination, files.keys().slices(), piece.slice());
                PieceWriter writer = new PieceWriter(files, destination, piece, copy.merge(), counts)) {
            return apply(writer, placed(changes, () -> files.keys().file(copy.file())));
        }
    }

    private Iterator<Change> placed(Iterator<Change> changes, Supplier<StoredKeyReader.Cursor> storedRows) {
        return piece.changes() == null || appends()
                ? changes
                : new PositionFinder(files, counts)
                        .place(new HeldChanges(files.job(), piece.slice(), changes), storedRows.get());
    }

    private List<WriteStatus> apply(PieceWriter writer, Iterator<Change> changes) {
        changes.forEachRemaining(appends() ? writer::append : writer::apply);
        return writer.finish();
    }

    private boolean appends() {
        return files.job().effect() == FileJob.Effect.APPEND && !toLog();
    }

    private boolean toLog() {
        return piece instanceof Piece.AppendLog;
    }
}
