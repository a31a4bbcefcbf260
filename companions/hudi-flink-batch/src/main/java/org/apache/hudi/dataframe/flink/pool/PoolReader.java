package org.apache.hudi.dataframe.flink.pool;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.api.connector.source.SourceEvent;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.core.io.InputStatus;
import org.apache.flink.table.data.RowData;
import org.apache.flink.util.Preconditions;
import org.apache.hudi.common.util.collection.ClosableIterator;
import org.apache.hudi.dataframe.flink.rows.SplitRows;
import org.apache.hudi.dataframe.flink.table.FileGroupSplit;
import org.jspecify.annotations.Nullable;

/** Reads one split at a time, and asks for the next only when it is idle. Flink calls it from one thread. */
public final class PoolReader implements SourceReader<RowData, FileGroupSplit> {
    private final SourceReaderContext context;
    private final SplitRows files;
    /** The first is being read. There are several only after a restore with fewer readers. */
    private final Deque<FileGroupSplit> splits = new ArrayDeque<>();

    private CompletableFuture<Void> answered = CompletableFuture.completedFuture(null);
    private boolean drained;
    private @Nullable ClosableIterator<RowData> rows;
    private String splitId = "";
    private long rowsRead;

    public PoolReader(SourceReaderContext context, SplitRows files) {
        this.context = context;
        this.files = files;
    }

    @Override
    public void start() {
        if (!splits.isEmpty()) {
            answered = new CompletableFuture<>();
            context.sendSourceEventToCoordinator(new Resume());
        }
    }

    @Override
    public void handleSourceEvents(SourceEvent resume) {
        answered.complete(null);
    }

    @Override
    public InputStatus pollNext(ReaderOutput<RowData> output) throws IOException {
        if (!answered.isDone()) {
            return InputStatus.NOTHING_AVAILABLE;
        }
        FileGroupSplit split = splits.peek();
        if (split == null) {
            return drained ? InputStatus.END_OF_INPUT : ask();
        }
        if (rows == null) {
            rows = files.open(split);
            splitId = split.splitId();
        }
        if (rows.hasNext()) {
            RowData row = rows.next();
            if (++rowsRead > split.rowsEmitted()) {
                output.createOutputForSplit(splitId).collect(row);
            }
        } else {
            Preconditions.checkState(
                    rowsRead >= split.rowsEmitted(),
                    "The file group %s has fewer rows than it had at the checkpoint.",
                    splitId);
            close();
            splits.remove();
            output.releaseOutputForSplit(splitId);
        }
        return InputStatus.MORE_AVAILABLE;
    }

    private InputStatus ask() {
        answered = new CompletableFuture<>();
        context.sendSplitRequest();
        return InputStatus.NOTHING_AVAILABLE;
    }

    @Override
    public CompletableFuture<Void> isAvailable() {
        return answered;
    }

    @Override
    public void addSplits(List<FileGroupSplit> assigned) {
        splits.addAll(assigned);
        answered.complete(null);
    }

    @Override
    public void notifyNoMoreSplits() {
        drained = true;
        answered.complete(null);
    }

    @Override
    public List<FileGroupSplit> snapshotState(long checkpoint) {
        List<FileGroupSplit> state = new ArrayList<>(splits);
        if (!state.isEmpty() && rowsRead > state.get(0).rowsEmitted()) {
            state.set(0, state.get(0).after(rowsRead));
        }
        return state;
    }

    @Override
    public void close() {
        if (rows != null) {
            rows.close();
        }
        rows = null;
        rowsRead = 0;
    }
}
