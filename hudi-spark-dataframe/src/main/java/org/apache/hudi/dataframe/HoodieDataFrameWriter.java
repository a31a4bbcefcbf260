package org.apache.hudi.dataframe;

import java.util.Optional;
import org.apache.hudi.dataframe.batch.BatchProfile;
import org.apache.hudi.dataframe.batch.KeyShuffle;
import org.apache.hudi.dataframe.batch.KeyedRows;
import org.apache.hudi.dataframe.commit.NativeCommit;
import org.apache.hudi.dataframe.commit.NewPartitions;
import org.apache.hudi.dataframe.commit.RoutedBatch;
import org.apache.hudi.dataframe.commit.WriteFiles;
import org.apache.hudi.dataframe.config.WriteOutcome;
import org.apache.hudi.dataframe.config.WriteRequest;
import org.apache.hudi.dataframe.config.WriteSettings;
import org.apache.hudi.dataframe.config.WriteTarget;
import org.apache.hudi.dataframe.dedup.Dedup;
import org.apache.hudi.dataframe.entry.NativeWriter;
import org.apache.hudi.dataframe.entry.NativeWriter.Choice;
import org.apache.hudi.dataframe.gate.Gate;
import org.apache.hudi.dataframe.index.Tagging;
import org.apache.hudi.dataframe.plan.WriteContext;
import org.apache.hudi.dataframe.resolve.Resolve;
import org.apache.hudi.dataframe.routing.HoodieRoutingShuffle;
import org.apache.hudi.dataframe.routing.LaterCommits;
import org.apache.hudi.dataframe.table.TableSnapshot;
import org.apache.hudi.exception.HoodieWriteConflictException;
import org.apache.spark.sql.execution.SparkPlan;

/** The native write: its stages in order. Internal; the public way in is {@code df.write.format("hudi")}. */
public final class HoodieDataFrameWriter implements NativeWriter {
    @Override
    public Choice choose(WriteRequest request) {
        Gate.Verdict verdict = Gate.decide(request);
        if (verdict instanceof Gate.Native accepted) {
            return new Choice.Native(() -> write(accepted.settings()), () -> sketch(accepted.settings()));
        }
        return verdict instanceof Gate.HandedOver handedOver
                ? new Choice.HandedOver(handedOver.reason())
                : new Choice.Fallback(((Gate.Fallback) verdict).reasons());
    }

    /** Keys, dedup, tag, resolve, route. The commit then writes the files. */
    private static RoutedBatch route(WriteContext write, TableSnapshot snapshot, String instant) {
        SparkPlan rows = KeyedRows.of(write, instant);
        boolean tags = !snapshot.isEmpty() && Tagging.isNeeded(write.settings());
        boolean shufflesByKey = tags || write.settings().deduplicates();
        Optional<Tagging.StoredKeys> stored = Optional.empty();
        if (shufflesByKey) {
            KeyShuffle batch = new KeyShuffle(write, rows);
            BatchProfile profile = batch.runMapStage();
            NewPartitions.requireInsideTable(write.settings(), snapshot, profile.partitions());
            rows = Dedup.apply(write, batch.read());
            stored = tags ? Tagging.locate(write, snapshot, batch, profile) : stored;
        }
        HoodieRoutingShuffle shuffle = new HoodieRoutingShuffle(write, resolve(write, rows, stored), !shufflesByKey);
        HoodieRoutingShuffle.MapOutput routed = shuffle.runMapStage();
        write.settings()
                .request()
                .read()
                .ifPresent(read -> LaterCommits.requireNoConflict(read, snapshot, write.settings(), routed.workload()));
        return new RoutedBatch(
                write, shuffle, routed, stored.map(Tagging.StoredKeys::scanned).orElse(false));
    }

    private static SparkPlan resolve(WriteContext write, SparkPlan rows, Optional<Tagging.StoredKeys> stored) {
        return stored.map(keys -> Resolve.tagged(write, Tagging.join(write, rows, keys.locations()), keys.scanned()))
                .orElseGet(() -> Resolve.untagged(write, rows));
    }

    /** The same operators as {@link #route} builds, with no stage run. */
    private static String sketch(WriteSettings settings) {
        WriteContext write = WriteContext.of(settings, settings.target().tableConfig());
        SparkPlan rows = KeyedRows.of(write, "");
        boolean tags = settings.target().table().isPresent() && Tagging.isNeeded(settings);
        Optional<Tagging.StoredKeys> stored = Optional.empty();
        if (tags || settings.deduplicates()) {
            KeyShuffle batch = new KeyShuffle(write, rows);
            rows = Dedup.apply(write, batch.read());
            stored = tags ? Optional.of(new Tagging.StoredKeys(Tagging.sketch(write, batch), false)) : stored;
        }
        return new WriteFiles(write, new HoodieRoutingShuffle(write, resolve(write, rows, stored), false)).treeString();
    }

    private static WriteOutcome write(WriteSettings first) {
        WriteSettings settings = first;
        for (int retries = NativeCommit.conflictRetries(first); ; retries--) {
            try {
                return NativeCommit.run(settings, HoodieDataFrameWriter::route);
            } catch (HoodieWriteConflictException conflict) {
                if (retries <= 0) {
                    throw conflict;
                }
                // The writer that won may have changed the schema too.
                settings = WriteSettings.of(new WriteTarget(first.request()));
            }
        }
    }
}
