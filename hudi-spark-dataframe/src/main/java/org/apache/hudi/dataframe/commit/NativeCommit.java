package org.apache.hudi.dataframe.commit;

import java.util.List;
import java.util.Map;
import org.apache.hudi.DataSourceWriteOptions;
import org.apache.hudi.config.HoodieWriteConfig;
import org.apache.hudi.dataframe.planning.WriteRequest;
import org.apache.hudi.dataframe.planning.WriteSettings;
import org.apache.hudi.dataframe.stages.WriteContext;
import org.apache.hudi.dataframe.table.TableSnapshot;
import org.apache.hudi.exception.HoodieWriteConflictException;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/** One attempt at a write, inside Hudi's own writer. */
public final class NativeCommit {
    /** The stages from the input to the routing shuffle. */
    public interface Stages {
        RoutedBatch route(WriteContext write, TableSnapshot snapshot, String instant);
    }

    private NativeCommit() {}

    /** Read as Hudi's writer reads it: from the write's own options. */
    public static int conflictRetries(WriteSettings settings) {
        String retries = settings.request().options().get(HoodieWriteConfig.NUM_RETRIES_ON_CONFLICT_FAILURES.key());
        return retries != null && settings.config().getWriteConcurrencyMode().supportsMultiWriter()
                ? Integer.parseInt(retries)
                : 0;
    }

    public static WriteOutcome run(WriteSettings settings, Stages stages) {
        WriteRequest request = settings.request();
        Map<String, String> options = request.hudiOptions();
        // Hudi's retry would use the client again after closing it.
        options.computeIfPresent(HoodieWriteConfig.NUM_RETRIES_ON_CONFLICT_FAILURES.key(), (key, retries) -> "0");
        if (settings.knownKeys() != WriteSettings.KnownKeys.KEEP) {
            // The plan applies the policy. Hudi's own look-up fails under a global index, even for no rows.
            options.put(
                    DataSourceWriteOptions.OPERATION().key(),
                    settings.operation().value());
            options.put(DataSourceWriteOptions.INSERT_DROP_DUPS().key(), "false");
            options.put(
                    DataSourceWriteOptions.INSERT_DUP_POLICY().key(), DataSourceWriteOptions.NONE_INSERT_DUP_POLICY());
        }
        Dataset<Row> noRows = request.spark()
                .createDataFrame(List.<Row>of(), (settings.merged() ? request.data() : request.rows()).schema());

        Safeguards.optionsFor(settings.target().parameters()).forEach(settings.config()::setValue);
        DataFrameWriteClient<?> client =
                new DataFrameWriteClient<>(settings, (snapshot, instant) -> route(stages, settings, snapshot, instant));
        boolean keptByStream = false;
        try {
            WriteOutcome outcome = StockWriter.write(request, options, noRows, client);
            keptByStream = request.streaming().isPresent();
            return outcome;
        } catch (RuntimeException e) {
            throw client.hasCommitted() ? Failures.afterCommit(e) : e;
        } finally {
            if (!keptByStream) {
                client.close();
            }
        }
    }

    private static RoutedBatch route(Stages stages, WriteSettings settings, TableSnapshot snapshot, String instant) {
        // The table's config is taken anew: starting the commit may have upgraded it.
        WriteContext write =
                WriteContext.of(settings, snapshot.table().getMetaClient().getTableConfig());
        try {
            return stages.route(write, snapshot, instant);
        } catch (HoodieWriteConflictException retriable) {
            throw retriable;
        } catch (Exception e) {
            throw Failures.beforeWriting(write.settings().operation(), instant, e);
        }
    }
}
