package org.apache.hudi.dataframe.routing;

import java.io.IOException;
import java.util.Optional;
import org.apache.hudi.client.transaction.ConcurrentOperation;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.common.table.timeline.HoodieInstant;
import org.apache.hudi.common.table.timeline.HoodieTimeline;
import org.apache.hudi.dataframe.plan.Input;
import org.apache.hudi.dataframe.plan.WritePlan;
import org.apache.hudi.dataframe.reasons.Refusal;
import org.apache.hudi.dataframe.shim.Schemas;
import org.apache.hudi.dataframe.table.TableSnapshot;
import org.apache.hudi.exception.HoodieIOException;
import org.apache.hudi.exception.HoodieWriteConflictException;
import org.apache.hudi.index.bucket.BucketIdentifier;
import org.apache.spark.unsafe.types.UTF8String;

/**
 * Checks the commits between a statement's read of its table and the start of its write. Hudi looks for conflicts only
 * among those that follow.
 */
public final class LaterCommits {
    private LaterCommits() {}

    /** For a write that only starts files. */
    public static void requireNoConflict(HoodieTimeline read, TableSnapshot snapshot, WritePlan plan) {
        requireNoConflict(read, snapshot, plan, new Workload(0, 0));
    }

    /** Throws {@link HoodieWriteConflictException} if the write could undo one of them. */
    public static void requireNoConflict(
            HoodieTimeline read, TableSnapshot snapshot, WritePlan plan, Workload changes) {
        HoodieTableMetaClient table = snapshot.table().getMetaClient();
        HoodieTimeline now = table.getCommitsTimeline().filterCompletedInstants();
        Optional<HoodieInstant> last = read.lastInstant().toJavaOptional();
        if (last.isPresent() && !now.containsInstant(last.get().requestedTime())) {
            throw conflict(last.get(), "has left the timeline");
        }
        for (HoodieInstant commit : now.getInstants()) {
            if (read.containsInstant(commit.requestedTime())) {
                continue;
            }
            if (plan.overwrites() || touches(commit, table, plan, changes)) {
                throw conflict(commit, "has changed the same files");
            }
            if (last.isPresent() && !Schemas.atCommit(table, commit).equals(Schemas.atCommit(table, last.get()))) {
                throw conflict(commit, "has changed the schema");
            }
        }
    }

    private static boolean touches(
            HoodieInstant commit, HoodieTableMetaClient table, WritePlan plan, Workload changes) {
        // A key that looks new may be one that the commit has deleted.
        boolean revives = plan.changesRows() || plan.input().form() == Input.Form.MERGED;
        boolean revivesAnywhere = revives
                && plan.scope() == WritePlan.Scope.TABLE
                && changes.partitions().values().stream().anyMatch(partition -> partition.newKeys.rows > 0);
        return operation(commit, table).getMutatedPartitionAndFileIds().stream().anyMatch(group -> {
            Workload.Partition partition = changes.partitions().get(UTF8String.fromString(group.getLeft()));
            String file = plan.files().bucketed()
                    ? BucketIdentifier.bucketIdStr(BucketIdentifier.bucketIdFromFileId(group.getRight()))
                    : group.getRight();
            return revivesAnywhere
                    || (partition != null
                            && ((revives && partition.newKeys.rows > 0)
                                    || partition.files.containsKey(UTF8String.fromString(file))
                                    || partition.files.containsKey(UTF8String.fromString(group.getRight()))));
        });
    }

    public static ConcurrentOperation operation(HoodieInstant commit, HoodieTableMetaClient table) {
        try {
            return new ConcurrentOperation(commit, table);
        } catch (IOException e) {
            throw new HoodieIOException("Cannot read commit " + commit.requestedTime(), e);
        }
    }

    public static HoodieWriteConflictException conflict(HoodieInstant commit, String what) {
        return new HoodieWriteConflictException(Refusal.TABLE_CHANGED.message("Commit " + commit.requestedTime() + " "
                + what + " since the statement read the table. Nothing was written: run the statement again."));
    }
}
