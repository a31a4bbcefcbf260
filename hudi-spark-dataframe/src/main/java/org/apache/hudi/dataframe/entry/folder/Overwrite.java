package org.apache.hudi.dataframe.entry.folder;

import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.hudi.DataSourceUtils;
import org.apache.hudi.HoodieSparkSqlWriter.StreamingWriteParams;
import org.apache.hudi.client.transaction.TransactionManager;
import org.apache.hudi.common.table.HoodieTableConfig;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.common.util.Option;
import org.apache.hudi.config.HoodieClusteringConfig;
import org.apache.hudi.config.HoodieWriteCommitCallbackConfig;
import org.apache.hudi.config.HoodieWriteConfig;
import org.apache.hudi.dataframe.commit.Announcement;
import org.apache.hudi.dataframe.commit.WriteOutcome;
import org.apache.hudi.dataframe.plan.TableRead;
import org.apache.hudi.dataframe.planning.Retries;
import org.apache.hudi.dataframe.planning.WriteRequest;
import org.apache.hudi.dataframe.planning.WriteTarget;
import org.apache.hudi.dataframe.shim.HudiInternals;
import org.apache.hudi.dataframe.shim.HudiLine;
import org.apache.hudi.exception.HoodieIOException;
import org.apache.hudi.hive.HiveSyncConfigHolder;
import org.apache.hudi.storage.HoodieStorage;
import org.apache.hudi.storage.StoragePath;
import org.apache.hudi.storage.hadoop.HoodieHadoopStorage;
import org.apache.hudi.sync.common.HoodieSyncConfig;
import org.apache.spark.sql.hudi.command.SqlKeyGenerator;

/**
 * {@code SaveMode.Overwrite} of a table that exists. Hudi would first delete the folder. Here either writer makes the
 * new table in a folder of its own, and a {@link TableSwap} then puts it in place.
 */
public record Overwrite(WriteRequest request, String path, Folder table) {
    private static final Map<String, String> WHILE_STAGED = Map.of(
            // These must see the final path, so they are told after the swap.
            HiveSyncConfigHolder.HIVE_SYNC_ENABLED.key(), "false",
            HoodieSyncConfig.META_SYNC_ENABLED.key(), "false",
            HoodieWriteCommitCallbackConfig.TURN_CALLBACK_ON.key(), "false",
            // The plan of a table service names files by absolute path, so none may be left pending.
            HoodieClusteringConfig.SCHEDULE_INLINE_CLUSTERING.key(), "false",
            HudiLine.IGNORE_FAILURES_AFTER_COMMIT.key(), "false",
            HoodieWriteConfig.FAIL_ON_INLINE_TABLE_SERVICE_EXCEPTION.key(), "true");

    private Overwrite(WriteRequest request, String path) throws IOException {
        this(request, path, Folder.at(request.spark(), path));
    }

    /** Whether Hudi would delete the request's folder. */
    public static boolean replacesTable(WriteRequest request) {
        String path = path(request);
        if (path.isEmpty() || !WriteTarget.startsAnew(request)) {
            return false;
        }
        try {
            return Folder.at(request.spark(), path).has(HoodieTableMetaClient.METAFOLDER_NAME);
        } catch (IOException e) {
            throw new HoodieIOException("Cannot look for a table at " + path, e);
        }
    }

    /** For a request that {@link #replacesTable replaces a table}. The writer is given it with another path. */
    public static WriteOutcome run(WriteRequest request, Function<WriteRequest, WriteOutcome> writer) {
        String path = path(request);
        try {
            return new Overwrite(request, path).run(writer);
        } catch (IOException e) {
            throw new HoodieIOException("Cannot overwrite " + path + ", so it keeps its table: " + e.getMessage(), e);
        }
    }

    /** Finishes or undoes an overwrite of the request's table whose driver has died. */
    public static void recover(WriteRequest request) {
        String path = path(request);
        try {
            if (!path.isEmpty() && Folder.at(request.spark(), path).has(TableSwap.STAGING)) {
                new Overwrite(request, path).recover();
            }
        } catch (IOException e) {
            throw new HoodieIOException("Cannot end the interrupted overwrite of " + path, e);
        }
    }

    private static String path(WriteRequest request) {
        return request.options().getOrDefault("path", "");
    }

    private WriteOutcome run(Function<WriteRequest, WriteOutcome> writer) throws IOException {
        TableSwap swap = new TableSwap(table, UUID.randomUUID().toString());
        WriteOutcome outcome;
        try {
            outcome = writer.apply(staged(swap.stagedPath()));
            if (!outcome.succeeded()) {
                swap.discard();
                return outcome;
            }
            keepKeyGenerator(swap.stagedPath());
            locked(folder -> {
                resumeBegunSwaps();
                swap.run();
            });
        } catch (Exception | Error failure) {
            try {
                Parallel.uninterrupted(swap, TableSwap::discard);
            } catch (IOException | RuntimeException e) {
                failure.addSuppressed(e);
            }
            throw failure;
        }
        Announcement.make(
                request.spark(), config(), parameters(), outcome, request.rows().schema());
        return outcome;
    }

    /**
     * A statement would store SQL's wrapper in place of the table's key generator. A write to the path would then print
     * other keys, and store every row a second time.
     */
    private void keepKeyGenerator(String stagedPath) {
        if (!request.options().containsKey(SqlKeyGenerator.ORIGINAL_KEYGEN_CLASS_NAME())) {
            return;
        }
        HoodieStorage storage = new HoodieHadoopStorage(table.storage());
        Properties old = HoodieTableConfig.loadFromHoodieProps(storage, path).getProps();
        Set<String> keys = Set.of(
                HoodieTableConfig.KEY_GENERATOR_TYPE.key(),
                HoodieTableConfig.KEY_GENERATOR_CLASS_NAME.key(),
                HoodieTableConfig.PARTITION_FIELDS.key());
        Properties kept = new Properties();
        keys.stream().filter(old::containsKey).forEach(key -> kept.put(key, old.get(key)));
        HoodieTableConfig.updateAndDeleteProps(
                storage,
                new StoragePath(stagedPath, HoodieTableMetaClient.METAFOLDER_NAME),
                kept,
                keys.stream().filter(key -> !old.containsKey(key)).collect(Collectors.toSet()));
    }

    private void recover() throws IOException {
        locked(folder -> {
            resumeBegunSwaps();
            // With several writers, an overwrite that has not begun its swap may still be writing.
            if (!Retries.allowSeveralWriters(parameters())) {
                for (TableSwap abandoned : TableSwap.allIn(folder)) {
                    abandoned.discard();
                }
                folder.deleteIfEmpty(List.of(TableSwap.STAGING));
            }
        });
    }

    private void resumeBegunSwaps() throws IOException {
        for (TableSwap swap : TableSwap.allIn(table)) {
            if (swap.hasBegun()) {
                swap.resume();
            }
        }
    }

    /** Under the table's lock, if the write has a lock provider. */
    private void locked(Parallel.Step<Folder> change) throws IOException {
        try (TransactionManager lock = new TransactionManager(config(), new HoodieHadoopStorage(table.storage()))) {
            lock.beginStateChange(Option.empty(), Option.empty());
            try {
                Parallel.uninterrupted(table, change);
            } finally {
                lock.endStateChange(Option.empty());
            }
        }
    }

    private WriteRequest staged(String stagedPath) {
        Map<String, String> options = new HashMap<>(request.options());
        // The old table's properties may have been their source.
        options.putAll(request.dataFrameOptions().spelled());
        options.putAll(WHILE_STAGED);
        options.put("path", stagedPath);
        options.put(HoodieWriteConfig.BASE_PATH.key(), stagedPath);
        // A stream's asynchronous services would outlive the staged path.
        Optional<StreamingWriteParams> streaming = request.streaming()
                .map(stream -> new StreamingWriteParams(
                        scala.Option.empty(), scala.Option.empty(), scala.Option.empty(), stream.extraPreCommitFn()));
        return new WriteRequest(
                request.mode(),
                options,
                request.rows(),
                request.catalogSchema(),
                streaming,
                request.form(),
                request.sourceChanged(),
                TableRead.NONE);
    }

    private Map<String, String> parameters() {
        return HudiInternals.parameters(request.hudiOptions(), null, request.mode(), request.streaming());
    }

    private HoodieWriteConfig config() {
        Map<String, String> parameters = parameters();
        // An append may leave the name to the table's properties, which are not there during a swap.
        String name = parameters.getOrDefault(HoodieWriteConfig.TBL_NAME.key(), "");
        return DataSourceUtils.createHoodieConfig(null, path, name, parameters);
    }
}
