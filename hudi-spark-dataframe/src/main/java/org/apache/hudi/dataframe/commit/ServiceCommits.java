package org.apache.hudi.dataframe.commit;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.hudi.client.SparkRDDTableServiceClient;
import org.apache.hudi.client.WriteStatus;
import org.apache.hudi.client.embedded.EmbeddedTimelineService;
import org.apache.hudi.common.config.ConfigProperty;
import org.apache.hudi.common.data.HoodieData;
import org.apache.hudi.common.model.HoodieCommitMetadata;
import org.apache.hudi.common.model.HoodieWriteStat;
import org.apache.hudi.common.model.WriteOperationType;
import org.apache.hudi.common.util.Option;
import org.apache.hudi.config.HoodieClusteringConfig;
import org.apache.hudi.config.HoodieWriteConfig;
import org.apache.hudi.dataframe.accounting.Count;
import org.apache.hudi.dataframe.accounting.Counts;
import org.apache.hudi.dataframe.accounting.PhaseClock;
import org.apache.hudi.dataframe.accounting.Phases;
import org.apache.hudi.dataframe.planning.ServicePlans;
import org.apache.hudi.dataframe.reasons.Reason;
import org.apache.hudi.dataframe.reasons.Refusal;
import org.apache.hudi.dataframe.services.Compaction;
import org.apache.hudi.dataframe.services.PageClusteringStrategy;
import org.apache.hudi.dataframe.services.ServiceWork;
import org.apache.hudi.dataframe.table.TableSnapshot;
import org.apache.hudi.exception.HoodieCommitException;
import org.apache.hudi.internal.schema.utils.SerDeHelper;
import org.apache.hudi.metadata.MetadataPartitionType;
import org.apache.hudi.table.HoodieTable;
import org.apache.hudi.table.action.HoodieWriteMetadata;
import org.apache.spark.api.java.JavaRDD;

/** Hudi's client for table services, which still plans, locks, commits and rolls back. Their files are written by pages. */
@SuppressWarnings({"serial", "rawtypes"}) // Never leaves the driver. Hudi's methods have raw types.
final class ServiceCommits<T> extends SparkRDDTableServiceClient<T> {
    /** A service whose files are written, or left to Hudi's tasks, and whose commit is to come. */
    private record Running(ServiceWork work, Phases phases, boolean fitsDriver) {}

    private final DriverEngine engine;
    private final Map<String, Running> running = new HashMap<>();

    ServiceCommits(DriverEngine engine, HoodieWriteConfig config, Option<EmbeddedTimelineService> server) {
        super(engine, config, server);
        this.engine = engine;
    }

    /** The strategy is named only now, since Hudi copies its name into a plan, which anyone must be able to run. */
    @Override
    public HoodieWriteMetadata<JavaRDD<WriteStatus>> cluster(String instant, boolean complete) {
        if (ServicePlans.chosenStrategy(config).isPresent()) {
            return super.cluster(instant, complete);
        }
        ConfigProperty<String> strategy = HoodieClusteringConfig.EXECUTION_STRATEGY_CLASS_NAME;
        config.setValue(strategy, PageClusteringStrategy.class.getName());
        try {
            return super.cluster(instant, complete);
        } finally {
            config.setValue(strategy, strategy.defaultValue());
        }
    }

    /** Hudi calls this once a service is inflight, with tasks that have not written a file yet. */
    @Override
    protected HoodieWriteMetadata<HoodieData<WriteStatus>> partialUpdateTableMetadata(
            HoodieTable table,
            HoodieWriteMetadata<HoodieData<WriteStatus>> begun,
            String instant,
            WriteOperationType operation) {
        if (operation == WriteOperationType.LOG_COMPACT) {
            return super.partialUpdateTableMetadata(table, begun, instant, operation);
        }
        ServiceWork work = operation == WriteOperationType.COMPACT
                ? Compaction.takeOver(table, instant, begun)
                : begun instanceof PageClusteringStrategy.Result ours
                        ? ours.work()
                        : new ServiceWork.ByHudi(
                                ServicePlans.chosenStrategy(config).orElseThrow());
        Phases phases = new Phases(
                engine.getJavaSparkContext().sc(),
                config.getTableName(),
                new PhaseClock(Phases.Phase.WRITE, Duration.ZERO));
        boolean fitsDriver = false;
        if (work instanceof ServiceWork.ByPages) {
            List<HoodieWriteStat> files = phases.run(
                    Phases.Phase.WRITE,
                    () -> begun.getWriteStatuses().map(WriteStatus::getStat).collectAsList());
            phases.clock().enter(Phases.Phase.COMMIT);
            fitsDriver = fitsDriver(table, operation, files);
        }
        running.put(instant, new Running(work, phases, fitsDriver));
        return fitsDriver ? begun : super.partialUpdateTableMetadata(table, begun, instant, operation);
    }

    /** A clustering gives a record index an entry for every row. */
    private static boolean fitsDriver(
            HoodieTable<?, ?, ?, ?> table, WriteOperationType operation, List<HoodieWriteStat> files) {
        if (operation == WriteOperationType.CLUSTER
                && MetadataPartitionType.RECORD_INDEX.isMetadataPartitionAvailable(table.getMetaClient())) {
            return false;
        }
        try (TableSnapshot before = new TableSnapshot(table)) {
            return MetadataRecords.fit(before, files, 0);
        }
    }

    @Override
    protected void finalizeWrite(HoodieTable table, String instant, List<HoodieWriteStat> files) {
        engine.withoutSmallJobs(() -> super.finalizeWrite(table, instant, MarkerSpellings.of(files)));
    }

    /** Hudi calls this under the lock, just before it stores the commit. */
    @Override
    protected void writeToMetadataTable(
            HoodieTable table, String instant, HoodieCommitMetadata commit, List<HoodieWriteStat> streamed) {
        Running service = running.remove(instant);
        if (service != null) {
            seal(service, commit);
        }
        if (service == null || !service.fitsDriver()) {
            super.writeToMetadataTable(table, instant, commit, streamed);
        } else if (!MetadataCommit.run(engine, config, instant, commit, List.of())) {
            writeTableMetadata(table, instant, commit);
        }
    }

    private void seal(Running service, HoodieCommitMetadata commit) {
        List<HoodieWriteStat> files = commit.getWriteStats();
        Counts counts = new Counts();
        Optional<Reason> hudisHandle = Optional.empty();
        if (service.work() instanceof ServiceWork.ByPages pages) {
            counts.add(pages.counts().get());
            if (commit.getOperationType() == WriteOperationType.CLUSTER) {
                requireAllRows(counts.get(Count.INPUT), files);
            }
            // Readers take the ids of a file's columns from its commit.
            if (pages.history() != null) {
                commit.addMetadata(SerDeHelper.LATEST_SCHEMA, pages.history());
            }
        } else {
            hudisHandle = Optional.of(((ServiceWork.ByHudi) service.work()).reason());
            boolean clusters = commit.getOperationType() == WriteOperationType.CLUSTER;
            counts.add(clusters ? Count.FILES_CREATED : Count.FILES_MERGED_BY_HUDI, files.size());
            files.forEach(file -> counts.add(Count.INPUT, clusters ? file.getNumWrites() : file.getTotalLogRecords()));
        }
        commit.addMetadata(
                WriteSummary.KEY, new WriteSummary(counts::get, files, hudisHandle, service.phases()).toJson());
    }

    private void requireAllRows(long read, List<HoodieWriteStat> files) {
        long written = files.stream().mapToLong(HoodieWriteStat::getNumWrites).sum();
        if (read != written) {
            throw new HoodieCommitException(
                    Refusal.ROWS_UNACCOUNTED.message("Cannot commit the clustering of " + config.getTableName() + ": "
                            + read + " rows were read but " + written + " written. Nothing was committed."));
        }
    }
}
