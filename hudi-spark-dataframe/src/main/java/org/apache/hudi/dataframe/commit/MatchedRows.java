package org.apache.hudi.dataframe.commit;

import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.hudi.client.transaction.ConcurrentOperation;
import org.apache.hudi.common.model.HoodieWriteStat;
import org.apache.hudi.common.model.WriteOperationType;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.common.table.timeline.HoodieInstant;
import org.apache.hudi.common.table.timeline.HoodieTimeline;
import org.apache.hudi.common.util.collection.Pair;
import org.apache.hudi.dataframe.routing.LaterCommits;

/**
 * Hudi finds a conflict only between writes to one file group. A statement that has matched rows also depends on those
 * that it has left alone, and on the keys that it has not found.
 *
 * @param before the table's commits when the rows were matched
 * @param readAny whether the statement has read any of some partitions, besides those that it writes to
 */
record MatchedRows(HoodieTimeline before, Predicate<Set<String>> readAny) {
    /** These change files, but no rows. */
    private static final Set<WriteOperationType> SERVICES =
            Set.of(WriteOperationType.COMPACT, WriteOperationType.LOG_COMPACT, WriteOperationType.CLUSTER);

    /**
     * Must be called under the table's lock.
     *
     * @param searched where the write has looked for its keys. A late row leaves no file there
     */
    void requireUnchanged(HoodieTableMetaClient table, List<HoodieWriteStat> written, Set<String> searched) {
        table.reloadActiveTimeline();
        for (HoodieInstant commit :
                table.getCommitsTimeline().filterCompletedInstants().getInstants()) {
            if (before.containsInstant(commit.requestedTime())) {
                continue;
            }
            ConcurrentOperation other = LaterCommits.operation(commit, table);
            Set<String> partitions = other.getMutatedPartitionAndFileIds().stream()
                    .map(Pair::getLeft)
                    .collect(Collectors.toSet());
            if (!SERVICES.contains(other.getOperationType())
                    && !partitions.isEmpty()
                    && (written.stream().map(HoodieWriteStat::getPartitionPath).anyMatch(partitions::contains)
                            || !Collections.disjoint(searched, partitions)
                            || readAny.test(partitions))) {
                throw LaterCommits.conflict(commit, "has changed a partition in which rows were matched");
            }
        }
    }
}
