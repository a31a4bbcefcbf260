package org.apache.hudi.dataframe.flink.pool;

import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import org.apache.flink.api.connector.source.SourceEvent;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.hudi.dataframe.flink.table.FileGroupSplit;
import org.apache.hudi.dataframe.flink.table.Listing;
import org.jspecify.annotations.Nullable;

/** Gives the largest split to whichever reader asks, so that only small ones are left at the end. */
public final class SplitPool implements SplitEnumerator<FileGroupSplit, PoolState> {
    private final SplitEnumeratorContext<FileGroupSplit> context;
    private final PoolState initial;
    private final Queue<FileGroupSplit> splits = new PriorityQueue<>(
            Comparator.comparingLong(FileGroupSplit::bytes).reversed().thenComparing(FileGroupSplit::splitId));

    private final Runnable check;
    private boolean accepted;

    /** The check throws if this job must not go on from the state. */
    public SplitPool(SplitEnumeratorContext<FileGroupSplit> context, PoolState state, Runnable check) {
        this.context = context;
        this.initial = state;
        this.check = check;
        splits.addAll(state.listing().splits());
    }

    /** Checks no earlier, since Flink loses an exception from restoring a savepoint's enumerator, and the job then hangs. */
    @Override
    public void start() {
        check.run();
        accepted = true;
    }

    @Override
    public void handleSourceEvent(int reader, SourceEvent resume) {
        if (serves(reader)) {
            context.sendEventToSourceReader(reader, resume);
        }
    }

    /** A reader may have failed since it asked. */
    private boolean serves(int reader) {
        return accepted && context.registeredReaders().containsKey(reader);
    }

    @Override
    public void handleSplitRequest(int reader, @Nullable String host) {
        if (!serves(reader)) {
            return;
        }
        FileGroupSplit largest = splits.poll();
        if (largest == null) {
            context.signalNoMoreSplits(reader);
        } else {
            context.assignSplit(largest, reader);
        }
    }

    /** Flink restarts the failed reader, so there is one to take these even if all others have ended. */
    @Override
    public void addSplitsBack(List<FileGroupSplit> returned, int reader) {
        splits.addAll(returned);
    }

    @Override
    public PoolState snapshotState(long checkpoint) {
        return new PoolState(
                initial.identity(),
                initial.instant(),
                new Listing(initial.listing().partitions(), List.copyOf(splits)));
    }

    @Override
    public void addReader(int reader) {}

    @Override
    public void close() {}
}
