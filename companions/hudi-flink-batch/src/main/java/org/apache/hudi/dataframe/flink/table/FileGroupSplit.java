package org.apache.hudi.dataframe.flink.table;

import java.util.List;
import org.apache.flink.api.connector.source.SourceSplit;
import org.jspecify.annotations.Nullable;

/** The files of one file group. It has its own snapshot, since a restored job is built at a later one. */
public record FileGroupSplit(
        Snapshot snapshot,
        String partition,
        String fileId,
        @Nullable String baseFile,
        List<String> logFiles,
        long bytes,
        long rowsEmitted)
        implements SourceSplit {

    @Override
    public String splitId() {
        return partition + "/" + fileId;
    }

    public FileGroupSplit after(long rows) {
        return new FileGroupSplit(snapshot, partition, fileId, baseFile, logFiles, bytes, rows);
    }
}
