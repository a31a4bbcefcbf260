package org.apache.hudi.dataframe.write;

import java.io.Serializable;
import java.util.OptionalDouble;
import java.util.function.Supplier;
import org.apache.hudi.common.util.StringUtils;
import org.apache.hudi.config.HoodieWriteConfig;
import org.apache.hudi.dataframe.config.MergeRules;
import org.apache.hudi.dataframe.config.WriteSettings;
import org.apache.hudi.dataframe.plan.Counts;
import org.apache.hudi.dataframe.plan.Tally;
import org.apache.hudi.dataframe.plan.WriteContext;
import org.apache.hudi.dataframe.table.StoredKeyReader;
import org.apache.hudi.dataframe.table.TableSnapshot;
import org.apache.hudi.dataframe.write.pages.PageMergeHandle;
import org.apache.hudi.table.HoodieTable;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** What all tasks of a write share. Nothing in it grows with the number of files. */
public final class WriteJob implements Serializable {
    private static final long serialVersionUID = 1L;

    final HoodieTable<?, ?, ?, ?> table;
    final HoodieWriteConfig config;
    final String instant;
    final MergeRules rules;
    final StructType dataType;
    final Tally<Counts> tally;
    final HudiHandles hudi;
    final boolean bucketed;
    final boolean changesRows;
    final boolean deletesByKey;

    /** Whether rows are added to a stored file without a look at its keys. */
    final boolean appendsBlindly;

    final boolean createsByPage;
    final boolean mergesByPage;

    /** Set when changes may come without the position of their stored row, which the task must then find. */
    final @Nullable StoredKeyReader storedKeys;

    /** Changes have their positions if tagging scanned the stored keys. */
    public WriteJob(
            WriteContext write,
            TableSnapshot snapshot,
            String instant,
            boolean scanned,
            boolean rewritesFiles,
            Supplier<OptionalDouble> sampledRatio) {
        WriteSettings settings = write.settings();
        this.table = snapshot.table();
        this.config = write.config();
        this.instant = instant;
        this.rules = write.rules();
        this.dataType = settings.fileType();
        this.tally = write.ledger().open();
        this.bucketed = settings.bucketed();
        this.changesRows = settings.changesRows();
        this.deletesByKey = settings.deletes();
        this.appendsBlindly = !changesRows && config.allowDuplicateInserts();
        this.createsByPage = !rules.usesPayload()
                && PageMergeHandle.obstacle(
                                config,
                                table.getMetaClient().getTableConfig(),
                                write.spark().hadoopConfiguration())
                        .isEmpty();
        double fileBytesPerByte =
                createsByPage || bucketed ? 0 : sampledRatio.get().orElse(0);
        boolean picksWinners = changesRows
                && (settings.deletes() || !rules.folds())
                && (settings.deduplicates() || settings.prepped())
                && config.isFileGroupReaderBasedMergeHandle();
        this.mergesByPage = createsByPage && (appendsBlindly || picksWinners);
        this.storedKeys = rewritesFiles && mergesByPage && !appendsBlindly && !scanned
                ? new StoredKeyReader(write, snapshot)
                : null;
        // Under schema-on-read, only Spark's reader tells a column that was dropped from one added under its name.
        boolean mergesRows = !mergesByPage || StringUtils.nonEmpty(config.getInternalSchema());
        this.hudi = new HudiHandles(write, table, rewritesFiles && mergesRows, fileBytesPerByte);
    }
}
