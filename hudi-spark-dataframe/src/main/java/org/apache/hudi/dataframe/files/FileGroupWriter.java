package org.apache.hudi.dataframe.files;

import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.hudi.client.WriteStatus;
import org.apache.hudi.common.model.FileSlice;
import org.apache.hudi.dataframe.accounting.Count;
import org.apache.hudi.dataframe.accounting.Counts;
import org.apache.hudi.dataframe.files.pages.Destination;
import org.apache.hudi.dataframe.files.pages.PageMergeHandle;
import org.apache.hudi.dataframe.files.pages.SliceCopy;
import org.apache.hudi.dataframe.files.pages.TaskHeap;
import org.apache.hudi.dataframe.table.StoredKeyReader;
import org.apache.hudi.exception.HoodieUpsertException;

/** Applies a piece's changes to its stored file group, in the cheapest way that gives the right rows. */
final class FileGroupWriter {
    private final FileContext job;
    private final Destination destination;
    private final Piece piece;
    private final FileSlice slice;
    private final Counts counts;

    FileGroupWriter(FileContext job, Destination destination, Piece piece, FileSlice slice, Counts counts) {
        this.job = job;
        this.destination = destination;
        this.piece = piece;
        this.slice = slice;
        this.counts = counts;
    }

    List<WriteStatus> write(Iterator<Change> changes) {
        try {
            // Hudi would fold a statement's row into the stored one, and so ignore a null that it assigns.
            boolean assignsWholeRows = job.replacesExactly && !job.deletesByKey && job.rules.folds();
            if (job.convertsFiles || (piece.toLog() && assignsWholeRows && job.canMergeByPage)) {
                return rewrite(changes);
            }
            return !piece.toLog() && job.mergesByPage ? merge(changes) : throughHudi(changes);
        } finally {
            TaskHeap.release();
        }
    }

    private List<WriteStatus> throughHudi(Iterator<Change> changes) {
        KeyCheck.Result checked = new KeyCheck(job, piece, slice, counts).run(changes);
        if (checked.obstacle().isPresent()) {
            if (!job.canMergeByPage) {
                throw new HoodieUpsertException("Cannot write to partition '" + piece.partition() + "': "
                        + checked.obstacle().get() + ".");
            }
            return slice.hasLogFiles() ? rewrite(checked.changes()) : merge(checked.changes());
        }
        Iterator<Change> complete = job.unavailableValue == null
                ? checked.changes()
                : new StoredValues(job, job.unavailableValue).fillIn(slice, checked.changes());
        if (!complete.hasNext()) {
            return List.of();
        }
        Iterator<Change> applied = Change.counted(complete, counts);
        List<WriteStatus> files =
                piece.toLog() ? job.hudi.appendToLog(job, slice, applied) : job.hudi.merge(job, slice, applied);
        counts.add(piece.toLog() ? Count.LOG_FILES : Count.FILES_MERGED_BY_HUDI, files.size());
        return files;
    }

    /** For a slice without logs. */
    private List<WriteStatus> merge(Iterator<Change> changes) {
        Optional<PageMergeHandle> handle = PageMergeHandle.merge(
                destination, piece.partition(), slice.getBaseFile().get());
        if (handle.isEmpty()) {
            return rewrite(changes);
        }
        try (PieceWriter files = new PieceWriter(job, destination, piece, handle.get(), counts)) {
            boolean positioned = job.hasPositions && !piece.doubtful();
            return apply(
                    files,
                    positioned
                            ? changes
                            : placed(changes, () -> job.storedKeys().baseFile(slice, null)));
        }
    }

    /** Makes a new base file of all the slice's rows, with its logs folded in and its types converted. */
    private List<WriteStatus> rewrite(Iterator<Change> changes) {
        try (SliceCopy copy = SliceCopy.of(destination, job.slices(), slice);
                PieceWriter files = new PieceWriter(job, destination, piece, copy.merge(piece.partition()), counts)) {
            return apply(files, placed(changes, () -> job.storedKeys().file(copy.file())));
        }
    }

    private Iterator<Change> placed(Iterator<Change> changes, Supplier<StoredKeyReader.Cursor> storedRows) {
        return piece.fileId() == null || appendsBlindly()
                ? changes
                : new PositionFinder(job, counts).place(new HeldChanges(job, slice, changes), storedRows.get());
    }

    private List<WriteStatus> apply(PieceWriter files, Iterator<Change> changes) {
        changes.forEachRemaining(appendsBlindly() ? files::append : files::apply);
        return files.finish();
    }

    /** In a log, even an insert meets the stored row of its key. */
    private boolean appendsBlindly() {
        return job.appendsBlindly && !piece.toLog();
    }
}
