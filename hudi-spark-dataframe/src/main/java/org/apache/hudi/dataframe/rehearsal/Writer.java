package org.apache.hudi.dataframe.rehearsal;

import java.util.Map;
import java.util.Optional;
import org.apache.commons.io.function.Uncheck;
import org.apache.hudi.common.table.timeline.HoodieInstant;
import org.apache.hudi.common.table.timeline.HoodieTimeline;
import org.apache.hudi.common.table.timeline.TimelineUtils;
import org.apache.hudi.dataframe.commit.WriteSummary;
import org.apache.hudi.dataframe.planning.DataFrameOptions;
import org.apache.spark.sql.SparkSession;

/** The two writers of a Hudi table, and how to tell afterwards which one wrote. */
public enum Writer {
    LEGACY,
    NATIVE;

    /** The write options that choose this writer and allow no other. */
    public Map<String, String> options() {
        return this == NATIVE
                ? Map.of(DataFrameOptions.ENABLE, "true", DataFrameOptions.FALLBACK, "fail")
                : Map.of(DataFrameOptions.ENABLE, "false");
    }

    /** The JSON summary of the table's last commit, if the native writer made that commit. */
    public static Optional<String> lastSummary(SparkSession spark, String tablePath) {
        HoodieTimeline commits =
                Tables.open(spark, tablePath).getCommitsTimeline().filterCompletedInstants();
        return commits.lastInstant().toJavaOptional().flatMap(commit -> summary(commit, commits));
    }

    static Optional<String> summary(HoodieInstant commit, HoodieTimeline commits) {
        return Optional.ofNullable(Uncheck.get(() -> TimelineUtils.getCommitMetadata(commit, commits))
                .getMetadata(WriteSummary.KEY));
    }
}
