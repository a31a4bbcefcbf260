package org.apache.hudi.dataframe.files.statistics;

import java.util.List;
import org.apache.hudi.client.WriteStatus;
import org.apache.hudi.common.model.HoodieDeltaWriteStat;
import org.apache.hudi.common.model.HoodieWriteStat;
import org.apache.spark.TaskContext;

/** Bounds the statistics that the tasks of one commit hand to the driver. */
public final class HandedStatistics {
    /** Of the metadata table. Each takes about a kilobyte on the driver. A commit with more is left to Hudi's jobs. */
    public static final int MOST_RECORDS = 200_000;

    /** How many times its even part of the commit's statistics one task may hand over. */
    private static final long UNEVENNESS = 4;

    private HandedStatistics() {}

    /** For the running task's files. The driver has no use for those of a large commit. Hudi's jobs read them from the footers. */
    public static void withholdSurplus(List<WriteStatus> written) {
        List<HoodieWriteStat> bases = written.stream()
                .map(WriteStatus::getStat)
                .filter(file -> file.getColumnStats().isPresent() && !(file instanceof HoodieDeltaWriteStat))
                .toList();
        long ranges = bases.stream()
                .mapToLong(file -> file.getColumnStats().get().size())
                .sum();
        if (ranges * TaskContext.get().numPartitions() > UNEVENNESS * MOST_RECORDS) {
            bases.forEach(HoodieWriteStat::removeRecordStats);
        }
    }
}
