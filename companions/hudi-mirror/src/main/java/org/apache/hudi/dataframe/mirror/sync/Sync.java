package org.apache.hudi.dataframe.mirror.sync;

import java.io.IOException;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hudi.dataframe.mirror.commit.LostRace;
import org.apache.hudi.dataframe.mirror.commit.Target;
import org.apache.hudi.dataframe.mirror.delta.DeltaMirror;
import org.apache.hudi.dataframe.mirror.footer.Footers;
import org.apache.hudi.dataframe.mirror.iceberg.IcebergMirror;
import org.apache.hudi.dataframe.mirror.table.HudiTable;
import org.apache.hudi.dataframe.mirror.table.Position;
import org.apache.hudi.dataframe.mirror.table.Snapshot;
import org.apache.hudi.exception.HoodieException;
import org.apache.spark.sql.SparkSession;

/**
 * Brings each mirror of a table up to date. A mirror is always read before Hudi's timeline, and its commit fails if it
 * has changed since. So of two syncs at once, the one with the older view of Hudi never comes last.
 */
public final class Sync {
    private static final int ATTEMPTS = 5;

    /** Syncs of one JVM take turns, since not all storage can create a file only if it is absent. */
    private static final Map<Path, Lock> TURNS = new ConcurrentHashMap<>();

    private final Configuration hadoop;
    private final String path;
    private final MirrorOptions options;
    private final Consumer<String> progress;
    private final Map<Format, Outcome> outcomes = new EnumMap<>(Format.class);
    private final Map<Format, Exception> failures = new EnumMap<>(Format.class);

    public Sync(SparkSession spark, String path, MirrorOptions options, Consumer<String> progress) {
        this.hadoop = spark.sessionState().newHadoopConf();
        this.path = path;
        this.options = options;
        this.progress = progress;
    }

    /** Throws if any format has failed, once the others are done. */
    public List<Outcome> run() {
        HudiTable table = HudiTable.open(hadoop, path);
        table.requireMirrorable();
        Footers footers = new Footers(hadoop, table.folder(), progress);
        Lock turn = TURNS.computeIfAbsent(table.folder(), unused -> new ReentrantLock());
        turn.lock();
        try {
            List<Format> left = List.copyOf(options.formats());
            for (int attempt = 0; attempt < ATTEMPTS && !left.isEmpty(); attempt++) {
                attempt(table, left, footers);
                left = left.stream()
                        .filter(format -> failures.get(format) instanceof LostRace)
                        .toList();
            }
        } finally {
            turn.unlock();
        }
        if (!failures.isEmpty()) {
            throw failure(table);
        }
        return new ArrayList<>(outcomes.values());
    }

    private void attempt(HudiTable table, List<Format> formats, Footers footers) {
        Map<Format, Target> targets = new EnumMap<>(Format.class);
        try {
            for (Format format : formats) {
                failures.remove(format);
                progress.accept("Reading the " + format + " metadata of " + table.folder());
                try {
                    targets.put(
                            format,
                            format == Format.ICEBERG
                                    ? IcebergMirror.open(hadoop, table, options.iceberg())
                                    : DeltaMirror.open(hadoop, table));
                } catch (IOException | RuntimeException e) {
                    failures.put(format, e);
                }
            }
            // Mirrors that stand at the same commit share one listing.
            Map<Optional<Position>, Snapshot> snapshots = new HashMap<>();
            targets.forEach((format, target) -> {
                try {
                    CatchUp catchUp = CatchUp.of(format, target, options);
                    Snapshot snapshot =
                            snapshots.computeIfAbsent(catchUp.from(), from -> Snapshot.take(table, from, progress));
                    outcomes.put(format, catchUp.to(snapshot, footers));
                } catch (IOException | RuntimeException e) {
                    failures.put(format, e);
                }
            });
        } finally {
            targets.values().forEach(Target::close);
        }
    }

    private HoodieException failure(HudiTable table) {
        List<String> sentences = new ArrayList<>();
        failures.forEach((format, cause) -> sentences.add("The " + format + " mirror of " + table.folder()
                + " is not up to date: " + (cause instanceof HoodieException ? cause.getMessage() : cause.toString())));
        outcomes.keySet().forEach(format -> sentences.add("The " + format + " mirror is up to date."));
        List<Exception> causes = List.copyOf(failures.values());
        HoodieException failure = new HoodieException(String.join("\n", sentences), causes.get(0));
        causes.stream().skip(1).forEach(failure::addSuppressed);
        return failure;
    }
}
