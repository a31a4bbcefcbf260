package org.apache.hudi.dataframe.benchmark;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.hudi.common.model.HoodieCommitMetadata;
import org.apache.hudi.common.model.HoodieWriteStat;
import org.apache.hudi.common.model.WriteOperationType;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.common.table.timeline.HoodieInstant;
import org.apache.hudi.common.table.timeline.HoodieTimeline;
import org.apache.hudi.common.table.timeline.TimelineUtils;
import org.apache.hudi.common.util.ParquetUtils;
import org.apache.hudi.dataframe.commit.WriteSummary;
import org.apache.hudi.hadoop.fs.HadoopFSUtils;
import org.apache.hudi.parquet.io.HoodieParquetBinaryCopyBase;
import org.apache.hudi.storage.StoragePath;
import org.apache.spark.sql.SparkSession;

/** The commits of one timed call, oldest first, which show who did its work. */
record Commits(HoodieTableMetaClient table, List<HoodieCommitMetadata> metadata) {
    private static final ObjectMapper JSON = new ObjectMapper();

    static Commits last(int count, SparkSession spark, Path path) {
        HoodieTableMetaClient table = HoodieTableMetaClient.builder()
                .setConf(HadoopFSUtils.getStorageConf(spark.sessionState().newHadoopConf()))
                .setBasePath(path.toString())
                .build();
        HoodieTimeline timeline = table.getCommitsTimeline().filterCompletedInstants();
        List<HoodieInstant> instants = timeline.getInstants();
        List<HoodieCommitMetadata> metadata = new ArrayList<>();
        try {
            for (HoodieInstant instant : instants.subList(Math.max(0, instants.size() - count), instants.size())) {
                metadata.add(TimelineUtils.getCommitMetadata(instant, timeline));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return new Commits(table, metadata);
    }

    /** A service that finds nothing to do leaves the right rows too. */
    void requireLastBy(WriteOperationType service) {
        WriteOperationType last = newest().getOperationType();
        if (last != service) {
            throw new IllegalStateException("The last commit is of " + last + ", not of " + service + ".");
        }
    }

    void requireNative() {
        for (HoodieCommitMetadata commit : metadata) {
            JsonNode reason = summary(commit).get("hudiHandleReason");
            if (reason != null) {
                throw new IllegalStateException("Hudi's handle wrote the files of " + commit.getOperationType()
                        + ", for " + reason.asText() + ".");
            }
        }
    }

    /** Where Hudi's strategy cannot copy bytes it rewrites the rows, and says so only in its log. */
    void requireCopiedBytes() {
        for (HoodieWriteStat file : newest().getWriteStats()) {
            StoragePath path = new StoragePath(table.getBasePath(), file.getPath());
            if (new ParquetUtils()
                    .readFooter(table.getStorage(), false, path, HoodieParquetBinaryCopyBase.ORIGINAL_CREATED_BY_KEY)
                    .isEmpty()) {
                throw new IllegalStateException("Hudi did not write " + path + " by copying bytes.");
            }
        }
    }

    /** Summed over the commits. */
    Map<String, Long> phaseMillis() {
        Map<String, Long> phases = new LinkedHashMap<>();
        for (HoodieCommitMetadata commit : metadata) {
            summary(commit)
                    .path("phaseMillis")
                    .properties()
                    .forEach(phase ->
                            phases.merge(phase.getKey(), phase.getValue().asLong(), Long::sum));
        }
        return phases;
    }

    private HoodieCommitMetadata newest() {
        return metadata.get(metadata.size() - 1);
    }

    private static JsonNode summary(HoodieCommitMetadata commit) {
        String summary = commit.getMetadata(WriteSummary.KEY);
        if (summary == null) {
            throw new IllegalStateException(
                    "The native writer did not make the commit of " + commit.getOperationType() + ".");
        }
        try {
            return JSON.readTree(summary);
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }
}
