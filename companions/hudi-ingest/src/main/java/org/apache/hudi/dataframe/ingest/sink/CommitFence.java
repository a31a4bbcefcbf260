package org.apache.hudi.dataframe.ingest.sink;

import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.hudi.client.transaction.ConcurrentOperation;
import org.apache.hudi.client.transaction.ConflictResolutionStrategy;
import org.apache.hudi.common.model.HoodieCommitMetadata;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.common.table.timeline.HoodieInstant;
import org.apache.hudi.common.util.Option;
import org.apache.hudi.dataframe.ingest.api.IngestException;
import org.apache.hudi.table.HoodieTable;

/**
 * Refuses a round's commit if another runner has committed since the round read the checkpoint. Hudi calls this under
 * the table's lock. Its own strategies compare only file groups, and would let two runners insert the same rows.
 */
public final class CommitFence implements ConflictResolutionStrategy {
    /** Hudi makes the instance by name, and commits on the thread that saves. */
    private static final ThreadLocal<Guard> CURRENT = new ThreadLocal<>();

    private record Guard(Checkpoint before, Checkpoint after, ConflictResolutionStrategy usual) {}

    /** Runs the save that leads from one checkpoint to the next. Every other conflict is left to the usual strategy. */
    static void around(Checkpoint before, Checkpoint after, ConflictResolutionStrategy usual, Runnable save) {
        CURRENT.set(new Guard(before, after, usual));
        try {
            save.run();
        } finally {
            CURRENT.remove();
        }
    }

    private static Guard guard() {
        return Objects.requireNonNull(CURRENT.get(), "CommitFence works only within a round of Ingest");
    }

    @Override
    public Stream<HoodieInstant> getCandidateInstants(
            HoodieTableMetaClient table, HoodieInstant current, Option<HoodieInstant> lastSuccessful) {
        Guard guard = guard();
        Checkpoint stored = CheckpointCommit.latest(table)
                .flatMap(CheckpointCommit::checkpoint)
                .orElse(Checkpoint.NONE);
        // The round's own checkpoint is there when an inline table service commits.
        if (!List.of(guard.before().id(), guard.after().id()).contains(stored.id())) {
            throw new IngestException(
                    "Another runner has committed round " + stored.round() + " since this round began.");
        }
        return guard.usual().getCandidateInstants(table, current, lastSuccessful);
    }

    @Override
    public boolean hasConflict(ConcurrentOperation own, ConcurrentOperation other) {
        return guard().usual().hasConflict(own, other);
    }

    @Override
    @SuppressWarnings("rawtypes") // As inherited.
    public Option<HoodieCommitMetadata> resolveConflict(
            HoodieTable table, ConcurrentOperation own, ConcurrentOperation other) {
        return guard().usual().resolveConflict(table, own, other);
    }

    @Override
    public boolean isPreCommitRequired() {
        return guard().usual().isPreCommitRequired();
    }
}
