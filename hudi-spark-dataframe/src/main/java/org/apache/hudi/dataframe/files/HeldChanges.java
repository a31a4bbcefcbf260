package org.apache.hudi.dataframe.files;

import java.util.HashMap;
import java.util.Iterator;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.hudi.common.model.FileSlice;
import org.apache.hudi.dataframe.files.pages.TaskHeap;
import org.apache.hudi.dataframe.plan.FileJob;
import org.apache.hudi.dataframe.shim.RowSorter;
import org.apache.hudi.dataframe.table.HashFilter;
import org.apache.hudi.dataframe.table.StoredKeyReader;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** The changes of one file group, set aside while the stored rows that they meet are read. The changes may spill. */
final class HeldChanges {
    /** A stored row whose key changes. A key that is stored several times has a chain of them. */
    static final class StoredRow {
        final long position;
        final @Nullable UTF8String sequenceNumber;
        final @Nullable StoredRow nextCopy;

        @Nullable
        Object ordering;

        /** How many changes have replaced the row so far. */
        int versions;

        private StoredRow(StoredKeyReader.Cursor stored, @Nullable StoredRow nextCopy) {
            UTF8String number = stored.sequenceNumber();
            this.position = stored.position();
            this.sequenceNumber = number == null ? null : number.copy();
            this.ordering = InternalRow.copyValue(stored.ordering());
            this.nextCopy = nextCopy;
        }
    }

    /** A map's entry with its key, position and ordering value, but without the key's own bytes. */
    private static final int ENTRY_BYTES = 150;

    private static final int SEQUENCE_NUMBER_BYTES = 80;

    private final RowSorter changes = Change.sorter();
    private final HashFilter keys;
    private final TaskHeap heap;
    private long heldBytes;

    HeldChanges(FileJob job, FileSlice slice, Iterator<Change> incoming) {
        IntStream.Builder hashes = IntStream.builder();
        long expectedBytes = 0;
        while (incoming.hasNext()) {
            Change change = incoming.next();
            changes.add(change.row());
            if (!change.isNewKey()) {
                hashes.add(change.key().hashCode());
                expectedBytes += ENTRY_BYTES + change.key().numBytes();
            }
        }
        this.keys = HashFilter.of(hashes.build().toArray());
        this.heap = new TaskHeap("the keys that change in file group " + slice.getFileId(), "write smaller batches");
        // A bucket's new keys look like changes, so there only reading tells how many are held.
        heap.require(job.bucketed() ? 0 : expectedBytes);
    }

    boolean mayChange(UTF8String key) {
        return keys.mayContain(key.hashCode());
    }

    /** Reads the rows to their end, and keeps those whose key may change. */
    Map<UTF8String, StoredRow> meeting(StoredKeyReader.Cursor rows) {
        Map<UTF8String, StoredRow> met = new HashMap<>();
        try (StoredKeyReader.Cursor stored = rows) {
            while (stored.next()) {
                UTF8String key = stored.key();
                if (mayChange(key)) {
                    StoredRow row = met.compute(key.copy(), (same, copy) -> new StoredRow(stored, copy));
                    heldBytes +=
                            ENTRY_BYTES + key.numBytes() + (row.sequenceNumber == null ? 0 : SEQUENCE_NUMBER_BYTES);
                    heap.require(heldBytes);
                }
            }
        }
        return met;
    }

    /** The changes in the order that they came in. They can be taken once. */
    Iterator<Change> take() {
        return Change.sorted(changes);
    }
}
