package org.apache.hudi.dataframe.files;

import java.util.List;
import java.util.Optional;
import org.apache.hudi.client.WriteStatus;
import org.apache.hudi.common.model.FileSlice;
import org.apache.hudi.dataframe.accounting.Count;
import org.apache.hudi.dataframe.accounting.Counts;
import org.apache.hudi.dataframe.files.pages.Destination;
import org.apache.hudi.dataframe.files.pages.PageMergeHandle;
import org.apache.hudi.dataframe.files.pages.SliceCopy;
import org.apache.hudi.dataframe.files.pages.TaskHeap;
import org.apache.hudi.dataframe.files.statistics.HandedStatistics;
import org.apache.hudi.dataframe.shim.LogMerge;
import org.apache.hudi.dataframe.table.SliceReader;

/** Gives a file group a new base file: the pages of the last one, with its logs folded in. */
public final class CompactionTask {
    private CompactionTask() {}

    public static WriteStatus run(ServiceContext service, FileSlice slice, Counts counts) {
        Destination to = service.destination();
        try (LogMerge logs = service.slices().logs(slice)) {
            if (slice.getBaseFile().isEmpty()) {
                counts.increment(Count.FILES_CREATED);
                return write(logs, PageMergeHandle.create(to, slice.getPartitionPath(), slice.getFileId()), counts);
            }
            counts.increment(Count.FILES_MERGED_BY_PAGE);
            Optional<PageMergeHandle> next = PageMergeHandle.merge(
                    to, slice.getPartitionPath(), slice.getBaseFile().get());
            if (next.isPresent()) {
                return write(logs, next.get(), counts);
            }
            try (SliceCopy copy = SliceCopy.of(to, service.slices(), SliceReader.baseAlone(slice))) {
                return write(logs, copy.merge(), counts);
            }
        } finally {
            TaskHeap.release();
        }
    }

    private static WriteStatus write(LogMerge logs, PageMergeHandle file, Counts counts) {
        try (file) {
            logs.applyTo(file);
            WriteStatus status = file.finish(counts);
            logs.describe(status.getStat());
            counts.add(Count.INPUT, status.getStat().getTotalLogRecords());
            HandedStatistics.withholdSurplus(List.of(status));
            return status;
        }
    }
}
