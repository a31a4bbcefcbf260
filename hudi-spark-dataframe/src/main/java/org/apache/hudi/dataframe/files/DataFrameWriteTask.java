package org.apache.hudi.dataframe.files;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.apache.hudi.client.WriteStatus;
import org.apache.hudi.common.model.FileSlice;
import org.apache.hudi.common.model.HoodieRecordDelegate;
import org.apache.hudi.dataframe.accounting.Count;
import org.apache.hudi.dataframe.accounting.Counts;
import org.apache.hudi.dataframe.files.pages.Destination;
import org.apache.hudi.dataframe.rows.RowIterator;
import org.apache.spark.sql.catalyst.InternalRow;
import org.jspecify.annotations.Nullable;

/** Writes one task's pieces, one file group at a time, each through the handle that suits it. */
public final class DataFrameWriteTask {
    private final FileContext job;

    private final Counts counts = new Counts();
    private final List<WriteStatus> written = new ArrayList<>();

    private DataFrameWriteTask(FileContext job) {
        this.job = job;
    }

    /** The rows are {@link Change}s, in the order of their pieces. */
    public static List<WriteStatus> run(FileContext job, List<Piece> pieces, Iterator<InternalRow> rows) {
        DataFrameWriteTask task = new DataFrameWriteTask(job);
        RowIterator<InternalRow> remaining = RowIterator.concat(List.of(rows).iterator(), Function.identity());
        for (int first = 0; first < pieces.size(); first += Markers.FILES_AT_ONCE) {
            int end = Math.min(pieces.size(), first + Markers.FILES_AT_ONCE);
            Set<String> marked = Markers.createAhead(job, pieces.subList(first, end));
            Destination destination = new Destination(job.config, job.instant, job.table, job.dataType, marked);
            for (int i = first; i < end; i++) {
                RowIterator<Change> changes = task.changesOf(i, remaining);
                if (changes.hasNext() || (job.convertsFiles && pieces.get(i).slice() != null)) {
                    task.write(pieces.get(i), changes, destination);
                }
            }
        }
        job.tally.add(task.counts);
        return task.written;
    }

    private RowIterator<Change> changesOf(int piece, RowIterator<InternalRow> rows) {
        return new RowIterator<>() {
            @Override
            protected @Nullable Change advance() {
                if (!rows.hasNext() || new Change(rows.peek()).piece() != piece) {
                    return null;
                }
                Change change = new Change(rows.next());
                counts.add(Count.ROUTING_BALANCE, -change.checksum());
                return change;
            }
        };
    }

    private void write(Piece piece, RowIterator<Change> changes, Destination destination) {
        FileSlice slice = piece.slice();
        if (slice == null && job.deletesByKey) {
            changes.forEachRemaining(change -> counts.increment(Count.SKIPPED_IN_FILE));
        } else if (slice == null) {
            create(piece, changes, destination);
        } else {
            written.addAll(new FileGroupWriter(job, destination, piece, slice, counts).write(changes));
        }
    }

    private void create(Piece piece, RowIterator<Change> changes, Destination destination) {
        if (job.createsByPage) {
            try (PieceWriter files = new PieceWriter(job, destination, piece, null, counts)) {
                changes.forEachRemaining(files::append);
                written.addAll(files.finish());
            }
        } else {
            List<WriteStatus> files = job.hudi.create(job, piece, Change.counted(changes, counts));
            counts.add(Count.FILES_CREATED, files.size());
            written.addAll(files);
            // Which file took which key: a second run of this task must agree, or the indexes would be wrong.
            for (int file = 1; file < files.size(); file++) {
                for (HoodieRecordDelegate row : files.get(file).getIndexStats().getWrittenRecordDelegates()) {
                    counts.add(Count.CHECKSUM, file * (long) row.getRecordKey().hashCode());
                }
            }
        }
    }
}
