package org.apache.hudi.dataframe.files;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.apache.hudi.client.WriteStatus;
import org.apache.hudi.common.model.HoodieRecordDelegate;
import org.apache.hudi.dataframe.accounting.Count;
import org.apache.hudi.dataframe.accounting.Counts;
import org.apache.hudi.dataframe.files.pages.Destination;
import org.apache.hudi.dataframe.rows.RowIterator;
import org.apache.spark.sql.catalyst.InternalRow;
import org.jspecify.annotations.Nullable;

/** Writes one task's pieces, one file group at a time, each through the handle that suits it. */
public record DataFrameWriteTask(
        FileContext files, HudiHandles hudi, Destination destination, Counts counts, List<WriteStatus> written) {
    /** The rows are {@link Change}s, in the order of their pieces. */
    public static List<WriteStatus> run(FileContext files, List<Piece> pieces, Iterator<InternalRow> rows) {
        DataFrameWriteTask task = new DataFrameWriteTask(
                files,
                new HudiHandles(files),
                new Destination(files.job().format(), files.instant(), files.table()),
                new Counts(),
                new ArrayList<>());
        RowIterator<InternalRow> remaining = RowIterator.of(rows);
        for (int i = 0; i < pieces.size(); i++) {
            task.write(pieces.get(i), task.changesOf(i, remaining));
        }
        files.tally().add(task.counts);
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

    private void write(Piece piece, RowIterator<Change> changes) {
        if (piece instanceof Piece.Stored stored) {
            if (changes.hasNext() || files.job().conversion() != null) {
                written.addAll(new FileGroupWriter(files, hudi, destination, stored, counts).write(changes));
            }
        } else if (files.job().effect().deletes()) {
            changes.forEachRemaining(change -> counts.increment(Count.SKIPPED_IN_FILE));
        } else if (changes.hasNext()) {
            create(piece, changes);
        }
    }

    private void create(Piece piece, Iterator<Change> changes) {
        if (files.job().handles().newFiles().byPages()) {
            try (PieceWriter writer = new PieceWriter(files, destination, piece, null, counts)) {
                changes.forEachRemaining(writer::append);
                written.addAll(writer.finish());
            }
            return;
        }
        List<WriteStatus> created = hudi.create(piece, Change.counted(changes, counts));
        counts.add(Count.FILES_CREATED, created.size());
        written.addAll(created);
        // Which file took which key: a second run of this task must agree, or the indexes would be wrong.
        for (int file = 1; file < created.size(); file++) {
            for (HoodieRecordDelegate row : created.get(file).getIndexStats().getWrittenRecordDelegates()) {
                counts.add(Count.CHECKSUM, file * (long) row.getRecordKey().hashCode());
            }
        }
    }
}
