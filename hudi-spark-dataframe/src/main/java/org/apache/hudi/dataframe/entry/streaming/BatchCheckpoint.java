package org.apache.hudi.dataframe.entry.streaming;

import java.io.IOException;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import org.apache.hudi.DataSourceWriteOptions;
import org.apache.hudi.HoodieSparkSqlWriter;
import org.apache.hudi.HoodieStreamingSink;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.common.table.timeline.HoodieInstant;
import org.apache.hudi.common.table.timeline.HoodieInstantTimeGenerator;
import org.apache.hudi.common.table.timeline.HoodieTimeline;
import org.apache.hudi.common.util.CommitUtils;
import org.apache.hudi.common.util.Option;
import org.apache.hudi.exception.HoodieIOException;

/**
 * Tells from a table's commits whether it holds a micro-batch. Each commit of a stream has two entries in its extra
 * metadata: Hudi's, with the batch's number alone, and one that names the batch in full. Both are stored formats.
 */
record BatchCheckpoint(String identifier, String prefix, long startedMillis) {
    /** Follows the prefix that makes Hudi copy an option into the commit, which it does for every operation. */
    private static final String KEY = "hoodie.dataframe.stream.batch";

    private static final DateTimeFormatter INSTANT_TIME =
            DateTimeFormatter.ofPattern(HoodieInstantTimeGenerator.MILLIS_INSTANT_TIMESTAMP_FORMAT);

    /** The write options that put both entries into the batch's commit. */
    Map<String, String> options(MicroBatch batch) {
        return Map.ofEntries(
                Map.entry(HoodieSparkSqlWriter.SPARK_STREAMING_BATCH_ID(), String.valueOf(batch.batchId())),
                Map.entry(DataSourceWriteOptions.COMMIT_METADATA_KEYPREFIX().key(), prefix),
                Map.entry(prefix + KEY, batch.toJson()));
    }

    boolean isCommitted(MicroBatch batch, HoodieTableMetaClient table) {
        String planned = INSTANT_TIME.format(Instant.ofEpochMilli(batch.plannedMillis())
                .atZone(table.getTableConfig().getTimelineTimezone().getZoneId()));
        HoodieTimeline active = table.getActiveTimeline().getCommitsTimeline();
        return holds(active, batch, planned)
                || (active.isBeforeTimelineStarts(planned)
                        && holds(table.getArchivedTimeline(planned).getCommitsTimeline(), batch, planned));
    }

    private boolean holds(HoodieTimeline commits, MicroBatch batch, String planned) {
        Predicate<HoodieInstant> isOfBatch = commit -> {
            Map<String, String> entries = extraMetadata(commits, commit);
            return entries.keySet().stream()
                    .filter(key -> key.endsWith(KEY))
                    .findAny()
                    .map(key -> batch.toJson().equals(entries.get(key)))
                    // Hudi's entry names no query. It is this one's if an earlier run made it after planning the batch.
                    .orElseGet(() -> batch.plannedMillis() < startedMillis
                            && commit.requestedTime().compareTo(planned) >= 0
                            && hasNumber(entries, batch));
        };
        return commits.filterCompletedInstants().getReverseOrderedInstants().anyMatch(isOfBatch);
    }

    private boolean hasNumber(Map<String, String> entries, MicroBatch batch) {
        String numbers = entries.get(HoodieStreamingSink.SINK_CHECKPOINT_KEY());
        Option<String> number = numbers == null ? Option.empty() : CommitUtils.readCheckpointValue(numbers, identifier);
        return String.valueOf(batch.batchId()).equals(number.orElse(null));
    }

    private static Map<String, String> extraMetadata(HoodieTimeline commits, HoodieInstant commit) {
        try {
            return Objects.requireNonNullElse(commits.readCommitMetadata(commit).getExtraMetadata(), Map.of());
        } catch (IOException e) {
            throw new HoodieIOException("Cannot read " + commit + " to see which micro-batch it holds", e);
        }
    }
}
