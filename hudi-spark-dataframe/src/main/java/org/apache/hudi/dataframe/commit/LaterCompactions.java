package org.apache.hudi.dataframe.commit;

import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hudi.common.fs.FSUtils;
import org.apache.hudi.common.model.FileSlice;
import org.apache.hudi.common.model.HoodieWriteStat;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.common.table.timeline.HoodieInstant;
import org.apache.hudi.common.table.timeline.HoodieTimeline;
import org.apache.hudi.common.util.CompactionUtils;
import org.apache.hudi.dataframe.reasons.Refusal;
import org.apache.hudi.exception.HoodieWriteConflictException;
import org.apache.hudi.storage.StoragePath;

/**
 * Hudi lets a compaction be planned beside a running write, since logs find their way to the compacted file. A base file
 * of that write would not: the compaction's, which is later, would hide it.
 */
final class LaterCompactions {
    private LaterCompactions() {}

    /** The file groups with logs, which a compaction may choose, that have been given a base file. */
    static Set<String> atRisk(Stream<FileSlice> changed, List<HoodieWriteStat> written) {
        Set<String> withLogs =
                changed.filter(FileSlice::hasLogFiles).map(FileSlice::getFileId).collect(Collectors.toSet());
        return written.stream()
                .filter(file ->
                        withLogs.contains(file.getFileId()) && FSUtils.isBaseFile(new StoragePath(file.getPath())))
                .map(HoodieWriteStat::getFileId)
                .collect(Collectors.toSet());
    }

    /** Must be called under the table's lock, which planning a compaction takes too. */
    static void requireNone(HoodieTableMetaClient table, String instant, Set<String> rewritten) {
        if (rewritten.isEmpty()) {
            return;
        }
        HoodieTimeline later = table.reloadActiveTimeline()
                .getTimelineOfActions(Set.of(HoodieTimeline.COMPACTION_ACTION, HoodieTimeline.COMMIT_ACTION))
                .findInstantsAfter(instant);
        for (HoodieInstant compaction : later.getInstants()) {
            if (CompactionUtils.getCompactionPlan(table, compaction.requestedTime()).getOperations().stream()
                    .anyMatch(operation -> rewritten.contains(operation.getFileId()))) {
                throw new HoodieWriteConflictException(
                        Refusal.TABLE_CHANGED.message(
                                "Compaction " + compaction.requestedTime()
                                        + " has been planned for a file group that this write has rewritten. Nothing was committed: write again."));
            }
        }
    }
}
