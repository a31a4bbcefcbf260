package org.apache.hudi.dataframe;

import java.util.Optional;
import org.apache.hudi.dataframe.commit.NativeCommit;
import org.apache.hudi.dataframe.commit.NewPartitions;
import org.apache.hudi.dataframe.commit.RoutedBatch;
import org.apache.hudi.dataframe.commit.WriteFiles;
import org.apache.hudi.dataframe.commit.WriteOutcome;
import org.apache.hudi.dataframe.entry.NativeWriter;
import org.apache.hudi.dataframe.entry.NativeWriter.Choice;
import org.apache.hudi.dataframe.planning.Gate;
import org.apache.hudi.dataframe.planning.WriteRequest;
import org.apache.hudi.dataframe.planning.WriteSettings;
import org.apache.hudi.dataframe.planning.WriteTarget;
import org.apache.hudi.dataframe.routing.HoodieRoutingShuffle;
import org.apache.hudi.dataframe.routing.LaterCommits;
import org.apache.hudi.dataframe.stages.WriteContext;
import org.apache.hudi.dataframe.stages.dedup.Dedup;
import org.apache.hudi.dataframe.stages.input.BatchProfile;
import org.apache.hudi.dataframe.stages.input.KeyShuffle;
import org.apache.hudi.dataframe.stages.input.KeyedRows;
import org.apache.hudi.dataframe.stages.locate.Locate;
import org.apache.hudi.dataframe.stages.resolve.Resolve;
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
        boolean tags = !snapshot.isEmpty() && Locate.isNeeded(write.settings());
        boolean shufflesByKey = tags || write.settings().deduplicates();
        Optional<Locate.StoredKeys> stored = Optional.empty();
        if (shufflesByKey) {
            KeyShuffle batch = new KeyShuffle(write, rows);
            BatchProfile profile = batch.runMapStage();
            NewPartitions.requireInsideTable(write.settings(), snapshot, profile.partitions());
            rows = Dedup.apply(write, batch.read());
            stored = tags ? Locate.locate(write, snapshot, batch, profile) : stored;
        }
        HoodieRoutingShuffle shuffle = new HoodieRoutingShuffle(write, resolve(write, rows, stored), !shufflesByKey);
        HoodieRoutingShuffle.MapOutput routed = shuffle.runMapStage();
        write.settings()
                .request()
                .read()
                .ifPresent(read -> LaterCommits.requireNoConflict(read, snapshot, write.settings(), routed.workload()));
        return new RoutedBatch(
                write, shuffle, routed, stored.map(Locate.StoredKeys::scanned).orElse(false));
    }

    private static SparkPlan resolve(WriteContext write, SparkPlan rows, Optional<Locate.StoredKeys> stored) {
        return stored.map(keys -> Resolve.tagged(write, Locate.join(write, rows, keys.locations()), keys.scanned()))
                .orElseGet(() -> Resolve.untagged(write, rows));
    }

    /** The same operators as {@link #route} builds, with no stage run. */
    private static String sketch(WriteSettings settings) {
        WriteContext write = WriteContext.of(settings, settings.target().tableConfig());
        SparkPlan rows = KeyedRows.of(write, "");
        boolean tags = settings.target().table().isPresent() && Locate.isNeeded(settings);
        Optional<Locate.StoredKeys> stored = Optional.empty();
        if (tags || settings.deduplicates()) {
            KeyShuffle batch = new KeyShuffle(write, rows);
            rows = Dedup.apply(write, batch.read());
            stored = tags ? Optional.of(new Locate.StoredKeys(Locate.sketch(write, batch), false)) : stored;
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
