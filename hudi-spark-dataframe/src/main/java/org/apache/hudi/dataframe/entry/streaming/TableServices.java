package org.apache.hudi.dataframe.entry.streaming;

import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import org.apache.hudi.async.AsyncClusteringService;
import org.apache.hudi.async.AsyncCompactService;
import org.apache.hudi.client.SparkRDDWriteClient;
import org.apache.hudi.common.config.TypedProperties;
import org.apache.hudi.common.engine.EngineProperty;
import org.apache.hudi.common.util.Option;
import org.apache.hudi.config.HoodieWriteConfig;
import org.apache.hudi.dataframe.commit.ServiceClient;
import org.apache.hudi.dataframe.commit.WriteOutcome;
import org.apache.hudi.dataframe.entry.TableService;
import org.apache.hudi.dataframe.planning.WriteTarget;
import org.apache.hudi.exception.HoodieException;
import org.apache.hudi.storage.StoragePath;
import org.apache.spark.SparkContext;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.SQLExecution;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import scala.Function1;
import scala.runtime.BoxedUnit;

/**
 * Runs the compactions and clusterings that a stream's commits schedule, beside the stream. Spark never tells a sink
 * that its stream has ended, so nothing here outlives its work: each run has a client and a thread of its own.
 */
final class TableServices {

    private record Lane(String path, TableService kind) {}

    /** The last run queued in this JVM. A restarted stream queues behind the runs that its predecessor left. */
    private static final Map<Lane, CompletableFuture<Void>> QUEUED = new ConcurrentHashMap<>();

    private static final Logger LOG = LoggerFactory.getLogger(TableServices.class);

    private final SparkSession spark;
    private final String path;
    private final Set<TableService> resumed = new HashSet<>();
    private volatile @Nullable HoodieException failure;

    TableServices(SparkSession spark, String path) {
        this.spark = spark;
        this.path = path;
    }

    /** As in Hudi, a failed service ends the stream at its next batch. */
    void requireHealthy() {
        HoodieException failed = failure;
        if (failed != null) {
            throw failed;
        }
    }

    /** A failed attempt may have scheduled a run that nobody queued, so the next batch takes up all that are pending. */
    void attemptFailed() {
        resumed.clear();
    }

    Batch nextBatch() {
        return new Batch();
    }

    /** Closes the client of one write, which Hudi leaves open when a service is asynchronous. */
    final class Batch implements AutoCloseable {
        private final Set<TableService> enabled = new HashSet<>();
        private @Nullable SparkRDDWriteClient<?> client;

        /** Hudi calls it before it writes, if the service is asynchronous. */
        Function1<SparkRDDWriteClient<?>, BoxedUnit> hook(TableService kind) {
            return opened -> {
                enabled.add(kind);
                client = opened;
                return BoxedUnit.UNIT;
            };
        }

        void finished(WriteOutcome outcome) {
            SparkRDDWriteClient<?> used = client;
            if (used == null) {
                return;
            }
            for (TableService kind : enabled) {
                Option<String> scheduled =
                        kind == TableService.COMPACTION ? outcome.compactionInstant() : outcome.clusteringInstant();
                // The first batch also takes up what an earlier run of the stream left pending.
                boolean first = resumed.add(kind);
                if (first || scheduled.isPresent()) {
                    TypedProperties props =
                            TypedProperties.copy(used.getConfig().getProps());
                    queue(kind, props, instant -> first || scheduled.get().equals(instant));
                }
            }
        }

        @Override
        public void close() {
            if (client != null) {
                client.close();
            }
        }
    }

    private void queue(TableService kind, TypedProperties props, Predicate<String> wanted) {
        Lane lane = new Lane(new StoragePath(path).toString(), kind);
        CompletableFuture<Void> done = new CompletableFuture<>();
        CompletableFuture<Void> before = QUEUED.put(lane, done);
        String name = kind.name().toLowerCase(Locale.ROOT);
        Runnable work = () -> {
            try {
                runPending(kind, props, wanted);
            } catch (Exception | LinkageError e) {
                failure = new HoodieException("Asynchronous " + name + " of " + path + " failed", e);
                LOG.error("A table service failed.", failure);
            } finally {
                QUEUED.remove(lane, done);
                done.complete(null);
            }
        };
        Thread thread = new Thread(work, "hoodie-dataframe-" + name);
        thread.setDaemon(true);
        CompletableFuture<Void> unused =
                (before == null ? CompletableFuture.<Void>completedFuture(null) : before).thenRun(thread::start);
    }

    private void runPending(TableService kind, TypedProperties props, Predicate<String> wanted) {
        // The thread inherits the stream's job group, which stopping the stream cancels.
        SparkContext context = spark.sparkContext();
        context.clearJobGroup();
        context.setLocalProperty(SQLExecution.EXECUTION_ID_KEY(), null);
        List<String> instants = WriteTarget.openTable(spark, path).stream()
                .flatMap(table -> kind.pending(table).stream())
                .filter(wanted)
                .toList();
        for (String instant : instants) {
            HoodieWriteConfig config =
                    HoodieWriteConfig.newBuilder().withProperties(props).build();
            try (ServiceClient<?> client = new ServiceClient<>(context, config)) {
                if (kind == TableService.COMPACTION) {
                    client.getEngineContext()
                            .setProperty(EngineProperty.COMPACTION_POOL_NAME, AsyncCompactService.COMPACT_POOL_NAME);
                } else {
                    client.getEngineContext()
                            .setProperty(
                                    EngineProperty.CLUSTERING_POOL_NAME, AsyncClusteringService.CLUSTERING_POOL_NAME);
                }
                kind.run(client, instant);
            }
        }
    }
}
