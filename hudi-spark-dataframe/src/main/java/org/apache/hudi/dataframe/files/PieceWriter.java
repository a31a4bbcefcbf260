package org.apache.hudi.dataframe.files;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.LongFunction;
import org.apache.hudi.client.WriteStatus;
import org.apache.hudi.common.fs.FSUtils;
import org.apache.hudi.dataframe.accounting.Count;
import org.apache.hudi.dataframe.accounting.Counts;
import org.apache.hudi.dataframe.files.pages.Destination;
import org.apache.hudi.dataframe.files.pages.PageMergeHandle;
import org.apache.hudi.dataframe.shim.HudiMerger;
import org.apache.spark.sql.catalyst.InternalRow;
import org.jspecify.annotations.Nullable;

/** Writes a piece through the page-level handle: first its stored file, if any, then new files as each fills up. */
final class PieceWriter implements AutoCloseable {
    private final FileContext files;

    private final Destination destination;
    private final Piece piece;
    private final Counts counts;
    private final FileSizer sizer;
    private final List<WriteStatus> written = new ArrayList<>();
    private @Nullable PageMergeHandle file;

    /** Null unless changes are combined with their stored rows. */
    private @Nullable Function<Change, HudiMerger.Result> combine;

    private int filesCreated;
    private long deletesOfNothing;

    PieceWriter(
            FileContext files,
            Destination destination,
            Piece piece,
            @Nullable PageMergeHandle storedFile,
            Counts counts) {
        this.files = files;

        this.destination = destination;
        this.piece = piece;
        this.counts = counts;
        this.file = storedFile;
        this.sizer = new FileSizer(files.job(), piece);
        if (storedFile != null) {
            counts.increment(Count.FILES_MERGED_BY_PAGE);
            StoredRowMerger.of(files).ifPresent(merger -> {
                LongFunction<InternalRow> stored =
                        storedFile.storedRows(files.job().dataType(), column -> true);
                combine = change -> merger.merge(change, stored.apply(change.storedPosition()));
            });
        }
    }

    /** Changes of stored rows must come first, by rising position. */
    void apply(Change change) {
        long position = change.storedPosition();
        if (position == Change.NO_POSITION) {
            append(change);
        } else if (change.verdict() == Change.Verdict.LATE) {
            counts.increment(Count.LATE_IN_FILE);
        } else {
            sizer.replace(change.bytes());
            counts.increment(replace(position, change) ? Count.APPLIED : Count.LATE_IN_FILE);
        }
    }

    /** False if the stored row stays as it is. */
    private boolean replace(long position, Change change) {
        if (change.action() == Change.Action.MOVE_OUT) {
            file().moveOut(position, change.key());
            counts.increment(Count.DELETED);
            return true;
        }
        HudiMerger.Result result = combine != null
                ? combine.apply(change)
                : change.isDelete() ? new HudiMerger.Deleted() : new HudiMerger.Combined(data(change));
        if (result instanceof HudiMerger.Combined combined) {
            file().update(position, change.key(), combined.data());
            counts.increment(Count.UPDATED);
        } else if (result instanceof HudiMerger.Deleted) {
            file().delete(position, change.key());
            counts.increment(Count.DELETED);
        }
        return !(result instanceof HudiMerger.Earlier);
    }

    void append(Change change) {
        counts.increment(Count.APPLIED);
        // A bucket is one file group, whatever its size.
        if (change.isNewKey() && !files.job().bucketed() && sizer.isFull(file()::estimatedBytes)) {
            finishFile();
            sizer.startFile();
        }
        PageMergeHandle target = file();
        sizer.add(change.bytes());
        if (change.isDelete()) {
            deletesOfNothing++;
        } else {
            target.append(change.key(), data(change));
            counts.increment(Count.INSERTED);
            // Which file took which key: a second run of this task must agree, or the indexes would be wrong.
            counts.add(Count.CHECKSUM, filesCreated * (long) change.key().hashCode());
        }
    }

    List<WriteStatus> finish() {
        finishFile();
        return written;
    }

    private InternalRow data(Change change) {
        return Objects.requireNonNull(files.data(change));
    }

    private PageMergeHandle file() {
        if (file == null) {
            String fileId = FSUtils.createNewFileId(piece.filePrefix(), filesCreated++);
            file = PageMergeHandle.create(destination, piece.partition(), fileId);
            counts.increment(Count.FILES_CREATED);
        }
        return file;
    }

    private void finishFile() {
        try (PageMergeHandle finished = file()) {
            file = null;
            WriteStatus status = finished.finish(counts);
            status.getStat().setNumDeletes(status.getStat().getNumDeletes() + deletesOfNothing);
            deletesOfNothing = 0;

            written.add(status);
        }
    }

    @Override
    public void close() {
        if (file != null) {
            file.close();
        }
    }
}
