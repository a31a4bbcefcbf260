package org.apache.hudi.dataframe.files;

import java.io.Serializable;
import java.util.Arrays;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.function.Supplier;
import org.apache.hudi.config.HoodieWriteConfig;
import org.apache.hudi.dataframe.accounting.Counts;
import org.apache.hudi.dataframe.accounting.Tally;
import org.apache.hudi.dataframe.files.pages.PageMergeHandle;
import org.apache.hudi.dataframe.plan.MergeRules;
import org.apache.hudi.dataframe.plan.Promotion;
import org.apache.hudi.dataframe.planning.WriteSettings;
import org.apache.hudi.dataframe.stages.WriteContext;
import org.apache.hudi.dataframe.table.SliceReader;
import org.apache.hudi.dataframe.table.StoredKeyReader;
import org.apache.hudi.dataframe.table.TableSnapshot;
import org.apache.hudi.table.HoodieTable;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** What all tasks of a write share. Nothing in it grows with the number of files. */
public final class FileContext implements Serializable {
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

    /** Whether each change replaces its stored row whatever their ordering values. */
    final boolean replacesExactly;

    /** Whether changes come with the positions of their stored rows. */
    final boolean hasPositions;

    /** Whether every stored file is written anew, because a column's type changes. */
    final boolean convertsFiles;

    final boolean createsByPage;

    /** Whether the page-level merge gives the right rows for this write, and whether it is the usual way. */
    final boolean canMergeByPage;

    final boolean mergesByPage;

    /** The placeholder for an unchanged value, where Hudi cannot be left to replace it. */
    final @Nullable String unavailableValue;

    private final @Nullable StoredKeyReader storedKeys;

    /** Changes have their positions if tagging scanned the stored keys. */
    public FileContext(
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
        this.replacesExactly = settings.replacesExactly();
        this.hasPositions = scanned && settings.deduplicates();
        Optional<String> obstacle = PageMergeHandle.obstacle(
                config, table.getMetaClient().getTableConfig(), write.spark().hadoopConfiguration());
        this.createsByPage = obstacle.isEmpty() && !rules.usesPayload();
        this.canMergeByPage = replacesExactly ? obstacle.isEmpty() : createsByPage && (deletesByKey || !rules.folds());
        // Hudi's handle merges the new keys that a batch repeats, where pages would store each of them.
        boolean picksWinners = changesRows
                && (settings.deduplicates() || settings.prepped() || settings.merged())
                && config.isFileGroupReaderBasedMergeHandle();
        this.mergesByPage = appendsBlindly ? createsByPage : picksWinners && canMergeByPage;

        Optional<Promotion> conversion = settings.conversion().filter(promotion -> !snapshot.isEmpty());
        if (conversion.isPresent() && !canMergeByPage) {
            throw conversion
                    .get()
                    .refusal("the stored values must be converted, which is not possible with "
                            + obstacle.orElse("partial updates or a payload class"));
        }
        this.convertsFiles = conversion.isPresent();
        boolean hasBinary = Arrays.stream(dataType.fields())
                .anyMatch(field -> field.dataType().equals(DataTypes.BinaryType));
        this.unavailableValue = rules.unavailableValue()
                .filter(value -> !deletesByKey && (rules.usesPayload() || hasBinary))
                .orElse(null);
        if (snapshot.isEmpty()) {
            this.storedKeys = null;
        } else {
            this.storedKeys = settings.namesStoredRows()
                    ? StoredKeyReader.withSequenceNumbers(write, snapshot)
                    : StoredKeyReader.of(write, snapshot);
        }
        double fileBytesPerByte =
                createsByPage || bucketed ? 0 : sampledRatio.get().orElse(0);
        this.hudi = new HudiHandles(write, table, rewritesFiles && !mergesByPage, fileBytesPerByte);
    }

    /** For a task that has a stored file group. */
    StoredKeyReader storedKeys() {
        return Objects.requireNonNull(storedKeys);
    }

    SliceReader slices() {
        return storedKeys().slices();
    }
}
