package org.apache.hudi.dataframe.commit;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.hudi.callback.common.WriteStatusValidator;
import org.apache.hudi.client.HoodieWriteResult;
import org.apache.hudi.client.TableWriteStats;
import org.apache.hudi.client.WriteStatus;
import org.apache.hudi.common.data.HoodieData;
import org.apache.hudi.common.model.HoodieCommitMetadata;
import org.apache.hudi.common.model.HoodieKey;
import org.apache.hudi.common.model.HoodieRecord;
import org.apache.hudi.common.model.HoodieWriteStat;
import org.apache.hudi.common.model.WriteOperationType;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.common.table.timeline.HoodieActiveTimeline;
import org.apache.hudi.common.util.CollectionUtils;
import org.apache.hudi.common.util.Option;
import org.apache.hudi.common.util.collection.Pair;
import org.apache.hudi.data.HoodieJavaRDD;
import org.apache.hudi.dataframe.accounting.AffectedRows;
import org.apache.hudi.dataframe.accounting.PhaseClock;
import org.apache.hudi.dataframe.accounting.Phases;
import org.apache.hudi.dataframe.plan.WritePlan;
import org.apache.hudi.dataframe.planning.Decision;
import org.apache.hudi.dataframe.planning.WriteRequest;
import org.apache.hudi.dataframe.reasons.Refusal;
import org.apache.hudi.dataframe.stages.WriteContext;
import org.apache.hudi.dataframe.table.TableSnapshot;
import org.apache.hudi.exception.HoodieCommitException;
import org.apache.hudi.exception.HoodieException;
import org.apache.hudi.exception.HoodieWriteConflictException;
import org.apache.hudi.metadata.HoodieTableMetadataUtil;
import org.apache.hudi.metadata.RecordIndexMapper;
import org.apache.hudi.table.BulkInsertPartitioner;
import org.apache.hudi.table.HoodieTable;
import org.apache.hudi.table.action.HoodieWriteMetadata;
import org.apache.hudi.table.marker.DirectWriteMarkers;
import org.apache.hudi.table.marker.WriteMarkersFactory;
import org.apache.spark.SparkContext;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.internal.SQLConf;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Hudi's write client, with the plan in place of the RDD writer. The legacy writer drives it with an empty DataFrame,
 * so that table creation, the timeline, the metadata table, table services and catalog sync all stay Hudi's.
 */
@SuppressWarnings("unchecked") // The inherited createTable has raw types.
final class DataFrameWriteClient<T> extends ServiceClient<T> {
    private static final long serialVersionUID = 1L;
    private static final Logger LOG = LoggerFactory.getLogger(DataFrameWriteClient.class);

    private final transient Decision.Native decision;
    private final transient Function<WriteContext, WriteFiles> pipeline;
    private final transient PhaseClock clock;
    private transient @Nullable DataFrameCommitExecutor<T> written;

    @SuppressWarnings("rawtypes") // As Hudi declares them.
    private transient List<HoodieRecord> indexEntries = List.of();

    private transient AffectedRows affected = AffectedRows.UNKNOWN;
    private transient boolean committed;
    private transient boolean closed;

    DataFrameWriteClient(Decision.Native decision, Function<WriteContext, WriteFiles> pipeline, PhaseClock clock) {
        super(
                decision.request().spark().sparkContext(),
                decision.plan().commit().config());
        this.decision = decision;
        this.pipeline = pipeline;
        this.clock = clock;
    }

    @Override
    public JavaRDD<WriteStatus> upsert(JavaRDD<HoodieRecord<T>> none, String instant) {
        return write(WriteOperationType.UPSERT, instant).getWriteStatuses();
    }

    @Override
    public JavaRDD<WriteStatus> upsertPreppedRecords(JavaRDD<HoodieRecord<T>> none, String instant) {
        return write(WriteOperationType.UPSERT_PREPPED, instant).getWriteStatuses();
    }

    @Override
    public JavaRDD<WriteStatus> insert(JavaRDD<HoodieRecord<T>> none, String instant) {
        return write(WriteOperationType.INSERT, instant).getWriteStatuses();
    }

    @Override
    @SuppressWarnings("rawtypes") // As inherited.
    public JavaRDD<WriteStatus> bulkInsert(
            JavaRDD<HoodieRecord<T>> none, String instant, Option<BulkInsertPartitioner> unused) {
        return write(WriteOperationType.BULK_INSERT, instant).getWriteStatuses();
    }

    @Override
    public HoodieWriteResult insertOverwrite(JavaRDD<HoodieRecord<T>> none, String instant) {
        return write(WriteOperationType.INSERT_OVERWRITE, instant);
    }

    @Override
    public HoodieWriteResult insertOverwriteTable(JavaRDD<HoodieRecord<T>> none, String instant) {
        return write(WriteOperationType.INSERT_OVERWRITE_TABLE, instant);
    }

    @Override
    public JavaRDD<WriteStatus> delete(JavaRDD<HoodieKey> none, String instant) {
        return write(WriteOperationType.DELETE, instant).getWriteStatuses();
    }

    @Override
    public JavaRDD<WriteStatus> deletePrepped(JavaRDD<HoodieRecord<T>> none, String instant) {
        return write(WriteOperationType.DELETE_PREPPED, instant).getWriteStatuses();
    }

    private HoodieWriteResult write(WriteOperationType operation, String instant) {
        try {
            return run(operation, instant);
        } catch (Exception failure) {
            withdraw(instant, failure);
            throw failure;
        }
    }

    /** Once a table service has committed after a pending instant, Hudi can no longer roll that back, and so takes no write. One that is still requested has no file. */
    private void withdraw(String instant, Exception failure) {
        try {
            HoodieActiveTimeline timeline = createMetaClient(true).getActiveTimeline();
            timeline.filter(pending ->
                            pending.isRequested() && pending.requestedTime().equals(instant))
                    .getInstants()
                    .forEach(timeline::deletePending);
        } catch (RuntimeException e) {
            failure.addSuppressed(e);
        }
    }

    private HoodieWriteResult run(WriteOperationType operation, String instant) {
        HoodieTable<?, ?, ?, ?> table = knowingNewIndexes(initTable(operation, Option.of(instant)));
        if (!decision.plan().changesRows()) {
            table.validateInsertSchema();
        } else if (!decision.plan().deletes()) {
            table.validateUpsertSchema();
        }
        // This fixes what the write will be checked against for conflicts, so the snapshot comes after it.
        preWrite(instant, operation, table.getMetaClient());
        WritePlan plan = decision.planFor(table.getMetaClient());
        WriteRequest request = decision.request();
        try (TableSnapshot snapshot = new TableSnapshot(table)) {
            WriteContext write =
                    WriteContext.of(plan, request.rows(), instant, () -> snapshot, request.sourceChanged(), clock);
            DataFrameCommitExecutor<T> executor = new DataFrameCommitExecutor<>(write, pipeline, request.read());
            HoodieWriteMetadata<HoodieData<WriteStatus>> result = executor.execute();
            written = executor;
            affected = AffectedRows.of(write.ledger());
            JavaRDD<WriteStatus> statuses =
                    postWrite(result.clone(HoodieJavaRDD.getJavaRDD(result.getWriteStatuses())), instant, table);
            return new HoodieWriteResult(statuses, result.getPartitionToReplaceFileIds());
        }
    }

    /** A secondary index that {@code initTable} has just built is unknown to its table, whose handles would skip it. */
    private HoodieTable<?, ?, ?, ?> knowingNewIndexes(HoodieTable<?, ?, ?, ?> table) {
        HoodieTableMetaClient meta = table.getMetaClient();
        boolean stale = meta.getTableConfig().getMetadataPartitions().stream()
                .filter(index -> index.startsWith(HoodieTableMetadataUtil.PARTITION_NAME_SECONDARY_INDEX_PREFIX))
                .anyMatch(index -> meta.getIndexForMetadataPartition(index).isEmpty());
        return stale ? createTable(config) : table;
    }

    @Override
    public boolean commit(
            String instant,
            JavaRDD<WriteStatus> statuses,
            Option<Map<String, String>> extraMetadata,
            String action,
            Map<String, List<String>> replaced,
            Option<BiConsumer<HoodieTableMetaClient, HoodieCommitMetadata>> beforeCommit,
            Option<WriteStatusValidator> validator) {
        DataFrameCommitExecutor<T> batch = written;
        if (batch == null) {
            throw new HoodieCommitException(
                    "Cannot commit " + instant + ": Hudi ran an operation that did not write the batch");
        }
        // Added last: Hudi passes the extra metadata on to the table services that follow the commit.
        BiConsumer<HoodieTableMetaClient, HoodieCommitMetadata> seal = (table, commit) -> {
            batch.seal(table, commit);
            beforeCommit.ifPresent(hook -> hook.accept(table, commit));
        };
        // The tasks of an inline compaction would refuse to write the dates before 1582 that the table holds.
        SparkContext spark = decision.request().spark().sparkContext();
        String calendar = SQLConf.PARQUET_REBASE_MODE_IN_WRITE().key();
        String chosen = spark.getLocalProperty(calendar);
        spark.setLocalProperty(calendar, Objects.requireNonNullElse(chosen, "CORRECTED"));
        try {
            if (!batch.fitsDriver()) {
                return super.commit(instant, statuses, extraMetadata, action, replaced, Option.of(seal), validator);
            }
            HoodieTable<?, ?, ?, ?> table = createTable(config);
            List<HoodieWriteStat> files =
                    config.isGlobalRecordLevelIndexEnabled() ? collectWithIndexEntries(statuses) : batch.files();
            return commitStats(
                    instant,
                    new TableWriteStats(files),
                    extraMetadata,
                    action,
                    replaced,
                    Option.of(seal),
                    /* skipStreamingWritesToMetadataTable= */ true,
                    Option.of(table));
        } finally {
            written = null;
            clock.enter(Phases.Phase.FINISH);
            spark.setLocalProperty(calendar, chosen);
        }
    }

    /** In one job, since two attempts of a task may have put a key into different files. */
    @SuppressWarnings("rawtypes") // As Hudi declares its records.
    private List<HoodieWriteStat> collectWithIndexEntries(JavaRDD<WriteStatus> statuses) {
        RecordIndexMapper index = new RecordIndexMapper(config);
        List<Pair<HoodieWriteStat, List<HoodieRecord>>> files = statuses.map(status -> Pair.of(
                        status.getStat(),
                        CollectionUtils.toStream(index.apply(status)).collect(Collectors.toList())))
                .collect();
        indexEntries = files.stream().flatMap(file -> file.getRight().stream()).toList();
        return files.stream().map(Pair::getLeft).toList();
    }

    /** The timeline says whether the write is committed: storage can fail in or after a rename that took effect. */
    @Override
    @SuppressWarnings("rawtypes") // As inherited.
    protected void commit(
            HoodieTable table,
            String action,
            String instant,
            HoodieCommitMetadata metadata,
            TableWriteStats files,
            boolean skipStreamingWrites)
            throws IOException {
        try {
            super.commit(table, action, instant, metadata, files, skipStreamingWrites);
        } catch (IOException | RuntimeException e) {
            if (!isComplete(table.getMetaClient(), instant, e)) {
                throw e;
            }
            LOG.warn("Commit {} of {} is complete, though storage reported a failure.", instant, basePath, e);
        }
        committed = true;
        // Hudi does this next, but with a job.
        if (WriteMarkersFactory.get(config.getMarkersType(), table, instant) instanceof DirectWriteMarkers markers) {
            engine().withoutSmallJobs(
                            () -> markers.quietDeleteMarkerDir(context, config.getMarkersDeleteParallelism()));
        }
        clock.enter(Phases.Phase.SERVICES);
    }

    @Override
    @SuppressWarnings("rawtypes") // As inherited.
    protected void writeToMetadataTable(
            boolean skipStreaming,
            HoodieTable table,
            String instant,
            List<HoodieWriteStat> streamed,
            HoodieCommitMetadata commit) {
        if (!skipStreaming || !writeFromDriver(instant, commit)) {
            super.writeToMetadataTable(skipStreaming, table, instant, streamed, commit);
        }
        // Again, since Hudi stores the commit next, and the metadata table takes most of its time.
        Objects.requireNonNull(written).summarize(commit);
    }

    private boolean writeFromDriver(String instant, HoodieCommitMetadata commit) {
        boolean done = MetadataCommit.run(engine(), config, instant, commit, indexEntries);
        if (!done && config.isGlobalRecordLevelIndexEnabled()) {
            throw new HoodieWriteConflictException(Refusal.TABLE_CHANGED.message("The indexes of " + basePath
                    + " have changed during the write. Nothing was committed: write again."));
        }
        return done;
    }

    /** A new table's metadata table starts with a file or two for each index. */
    @Override
    protected void initMetadataTable(Option<String> instant, HoodieTableMetaClient table) {
        Runnable init = () -> super.initMetadataTable(instant, table);
        if (table.getCommitsTimeline().filterCompletedInstants().empty()) {
            engine().withoutSmallJobs(init);
        } else {
            init.run();
        }
    }

    private static boolean isComplete(HoodieTableMetaClient table, String instant, Exception failure) {
        try {
            return table.reloadActiveTimeline().filterCompletedInstants().containsInstant(instant);
        } catch (RuntimeException e) {
            failure.addSuppressed(new HoodieException("Cannot tell whether commit " + instant + " is complete", e));
            return false;
        }
    }

    AffectedRows affected() {
        return affected;
    }

    boolean hasCommitted() {
        return committed;
    }

    @Override
    @SuppressWarnings("rawtypes") // As inherited.
    protected void finalizeWrite(HoodieTable table, String instant, List<HoodieWriteStat> files) {
        engine().withoutSmallJobs(() -> super.finalizeWrite(table, instant, MarkerSpellings.of(files)));
    }

    /** Hudi closes the client on some paths and not on others. */
    @Override
    public void close() {
        if (!closed) {
            closed = true;
            super.close();
        }
    }
}
