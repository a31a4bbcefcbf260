package org.apache.hudi.dataframe.commit;

import java.io.IOException;
import java.util.Map;
import org.apache.hudi.DataSourceUtils;
import org.apache.hudi.callback.common.HoodieWriteCommitCallbackMessage;
import org.apache.hudi.callback.util.HoodieCommitCallbackFactory;
import org.apache.hudi.common.table.timeline.HoodieInstant;
import org.apache.hudi.common.table.timeline.HoodieTimeline;
import org.apache.hudi.common.table.timeline.TimelineUtils;
import org.apache.hudi.common.util.Option;
import org.apache.hudi.config.HoodieWriteConfig;
import org.apache.hudi.dataframe.planning.WriteTarget;
import org.apache.hudi.dataframe.shim.HudiInternals;
import org.apache.hudi.dataframe.shim.HudiTrait;
import org.apache.hudi.exception.HoodieIOException;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructType;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Tells the commit callback and the catalogs of a table that has been swapped in, as Hudi does after a commit. */
public final class Announcement {
    private static final Logger LOG = LoggerFactory.getLogger(Announcement.class);

    private Announcement() {}

    public static void make(
            SparkSession spark,
            HoodieWriteConfig config,
            Map<String, String> parameters,
            WriteOutcome outcome,
            StructType columns) {
        if (config.writeCommitCallbackOn() && outcome.instant().isPresent()) {
            HoodieTimeline commits = WriteTarget.openTable(spark, config.getBasePath())
                    .orElseThrow()
                    .getCommitsTimeline()
                    .filterCompletedInstants()
                    .filter(commit ->
                            commit.requestedTime().equals(outcome.instant().get()));
            commits.firstInstant().ifPresent(commit -> callBack(config, parameters, commit, commits));
        }
        HudiInternals.syncCatalogs(spark, parameters, config.getBasePath(), columns);
    }

    private static void callBack(
            HoodieWriteConfig config, Map<String, String> parameters, HoodieInstant commit, HoodieTimeline commits) {
        try {
            HoodieCommitCallbackFactory.create(config)
                    .call(new HoodieWriteCommitCallbackMessage(
                            commit.requestedTime(),
                            config.getTableName(),
                            config.getBasePath(),
                            TimelineUtils.getCommitMetadata(commit, commits).getWriteStats(),
                            Option.of(commit.getAction()),
                            Option.of(DataSourceUtils.getExtraMetadata(parameters))));
        } catch (IOException e) {
            throw new HoodieIOException("The table is overwritten, but its commit cannot be read for the callback", e);
        } catch (RuntimeException e) {
            if (!HudiTrait.OUTLIVES_CALLBACKS.holds()) {
                throw e;
            }
            LOG.warn("{} is overwritten, but its commit callback has failed.", config.getBasePath(), e);
        }
    }
}
