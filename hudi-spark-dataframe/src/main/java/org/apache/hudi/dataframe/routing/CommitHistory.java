package org.apache.hudi.dataframe.routing;

import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import org.apache.hudi.common.fs.FSUtils;
import org.apache.hudi.common.model.HoodieCommitMetadata;
import org.apache.hudi.common.model.HoodieWriteStat;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.common.table.timeline.HoodieTimeline;
import org.apache.hudi.common.table.timeline.TimelineUtils;
import org.apache.hudi.exception.HoodieIOException;
import org.apache.hudi.storage.StoragePath;

/** The latest few commits of a table, each read only when it is asked for. */
record CommitHistory(HoodieTimeline commits, int depth) {

    CommitHistory(HoodieTableMetaClient table, int depth) {
        this(table.getCommitsTimeline().filterCompletedInstants(), depth);
    }

    Stream<HoodieCommitMetadata> latestFirst() {
        return commits.getReverseOrderedInstants().limit(depth).flatMap(instant -> {
            try {
                return Stream.of(TimelineUtils.getCommitMetadata(instant, commits));
            } catch (IOException | HoodieIOException archivedMeanwhile) {
                // Sizes are only an estimate, and have other sources.
                return Stream.empty();
            }
        });
    }

    static List<HoodieWriteStat> baseFiles(HoodieCommitMetadata commit) {
        return commit.getWriteStats().stream()
                .filter(file -> file.getPath() != null && FSUtils.isBaseFile(new StoragePath(file.getPath())))
                .toList();
    }
}
