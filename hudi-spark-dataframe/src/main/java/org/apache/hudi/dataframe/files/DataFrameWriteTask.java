package org.apache.hudi.dataframe.files;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Predicate;
import org.apache.hudi.client.WriteStatus;
import org.apache.hudi.common.model.HoodieRecordDelegate;
import org.apache.hudi.dataframe.accounting.Count;
import org.apache.hudi.dataframe.accounting.Counts;
import org.apache.hudi.dataframe.files.pages.Destination;
import org.apache.hudi.dataframe.rows.RowIterator;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** Writes one task's pieces, one file group at a time, each through the handle that suits it. */
public record DataFrameWriteTask(
        FileContext files, HudiHandles hudi, Destination destination, Counts counts, List<WriteStatus> written) {
    private DataFrameWriteTask(FileContext files) {
        this(
                files,
                new HudiHandles(files),
                new Destination(files.job().format(), files.instant(), files.table(), Destination.Purpose.WRITE),
                new Counts(),
                new ArrayList<>());
    }

    /** The rows are {@link Change}s, in the order of their pieces. */
    public static List<WriteStatus> run(FileContext files, List<Piece> pieces, Iterator<InternalRow> rows) {
        DataFrameWriteTask task = new DataFrameWriteTask(files);
        RowIterator<InternalRow> remaining = RowIterator.of(rows);
        for (int i = 0; i < pieces.size(); i++) {
            int piece = i;
            task.write(pieces.get(i), task.takeWhile(remaining, change -> change.piece() == piece));
        }
        return task.finish();
    }

    /**
     * The rows are new keys, one run of a partition after the other.
     *
     * @param seed of the files' ids: another for each task, and the same when a task runs again
     */
    public static List<WriteStatus> runInPlace(FileContext files, String seed, Iterator<InternalRow> rows) {
        DataFrameWriteTask task = new DataFrameWriteTask(files);
        Map<UTF8String, Integer> runs = new HashMap<>();
        for (RowIterator<InternalRow> remaining = RowIterator.of(rows); remaining.hasNext(); ) {
            UTF8String partition = new Change(remaining.peek()).partition().copy();
            String prefix = UUID.nameUUIDFromBytes(
                            (seed + "/" + runs.merge(partition, 1, Integer::sum) + "/" + partition)
                                    .getBytes(StandardCharsets.UTF_8))
                    .toString();
            Piece piece = new Piece.NewFiles(partition.toString(), new Piece.Share(0, 0, 0, /* last= */ true, prefix));
            task.write(
                    piece,
                    task.takeWhile(remaining, change -> change.partition().equals(partition)));
        }
        return task.finish();
    }

    private List<WriteStatus> finish() {
        files.tally().add(counts);
        return written;
    }

    private RowIterator<Change> takeWhile(RowIterator<InternalRow> rows, Predicate<Change> belongs) {
        return new RowIterator<>() {
            @Override
            protected @Nullable Change advance() {
                if (!rows.hasNext() || !belongs.test(new Change(rows.peek()))) {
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
        created.forEach(file -> counts.add(Count.INSERTED, file.getStat().getNumInserts()));
        written.addAll(created);
        // Which file took which key: a second run of this task must agree, or the indexes would be wrong.
        for (int file = 1; file < created.size(); file++) {
            for (HoodieRecordDelegate row : created.get(file).getIndexStats().getWrittenRecordDelegates()) {
                counts.add(Count.CHECKSUM, file * (long) row.getRecordKey().hashCode());
            }
        }
    }
}
