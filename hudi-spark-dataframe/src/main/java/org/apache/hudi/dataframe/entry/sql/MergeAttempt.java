package org.apache.hudi.dataframe.entry.sql;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.hudi.DataSourceWriteOptions;
import org.apache.hudi.common.model.WriteOperationType;
import org.apache.hudi.config.HoodieWriteConfig;
import org.apache.hudi.dataframe.entry.NativeWriter;
import org.apache.hudi.dataframe.entry.Writes;
import org.apache.hudi.dataframe.planning.RowForm;
import org.apache.hudi.dataframe.planning.WriteRequest;
import org.apache.hudi.dataframe.planning.WriteSettings;
import org.apache.hudi.dataframe.planning.WriteTarget;
import org.apache.hudi.dataframe.shim.Datasets;
import org.apache.hudi.dataframe.shim.Scala;
import org.apache.hudi.dataframe.shim.StockMerge;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SaveMode;
import org.apache.spark.sql.catalyst.plans.logical.LocalRelation;
import org.apache.spark.sql.catalyst.plans.logical.MergeIntoTable;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.hudi.command.MergeIntoHoodieTableCommand;

/** Plans a {@code MERGE INTO} against its table as it is now, and runs that plan once. */
final class MergeAttempt {
    private final SqlTable table;
    private final MergeIntoHoodieTableCommand stock;
    private final CurrentMerge current;
    private final Map<String, String> options;
    private final Merge merge;

    MergeAttempt(SqlTable table, MergeIntoHoodieTableCommand stock) {
        this.table = table;
        this.stock = stock;
        MergeIntoTable analyzed = SelfMerge.repaired(stock).mergeInto();
        MergeLimits.requireSupportedSyntax(analyzed);
        this.current = CurrentMerge.of(table, analyzed);
        MergeIntoTable plan = current.command().mergeInto();
        StockMerge hudi = new StockMerge(current.command(), table.spark());
        this.options = Attempts.optionsOfOne(withoutPayload(hudi.validatedOptions(table.catalog()), table, plan));
        Dataset<Row> noRows =
                Datasets.of(table.spark(), new LocalRelation(Scala.seq(Merge.columns(plan)), Scala.seqOf(), false));
        this.merge = Merge.of(
                plan,
                hudi,
                WriteSettings.of(new WriteTarget(table.request(SaveMode.Append, options, noRows, RowForm.PLAIN))));
        MergeLimits.requireKeyInCondition(merge);
        if (merge.settings().movesRows()) {
            // Hudi combines only by an ordering field here, but a global index holds each key once.
            options.put(HoodieWriteConfig.COMBINE_BEFORE_UPSERT.key(), "true");
        }
    }

    NativeWriter.Choice preview() {
        NativeWriter.Choice choice = sketch();
        if (choice instanceof NativeWriter.Choice.Fallback fallback) {
            MergeLimits.requireLegacyCanRun(merge, fallback.reasons());
        }
        return choice;
    }

    void run() {
        NativeWriter.Choice sketched = preview();
        try (HeldRows held = new HeldRows()) {
            NativeWriter.Choice choice =
                    sketched instanceof NativeWriter.Choice.Native ? evaluate(sketched, held) : sketched;
            Writes.writeIfNative(choice, table.dataFrameOptions())
                    .ifPresentOrElse(
                            outcome -> {
                                table.report(outcome, stock.metrics());
                                table.refresh();
                            },
                            this::runLegacy);
        }
    }

    private NativeWriter.Choice sketch() {
        List<String> reasons = MergeLimits.of(merge);
        if (!reasons.isEmpty()) {
            return new NativeWriter.Choice.Fallback(reasons);
        }
        Optional<MergeAsUpsert> upsert = MergeAsUpsert.of(merge);
        if (upsert.isPresent()) {
            return Writes.choose(request(upsert.get(), merge.source()));
        }
        reasons = MergeLimits.ofJoin(merge);
        return reasons.isEmpty()
                ? Writes.choose(request(new MergeJoin(merge).sketch(), RowForm.MERGED))
                : new NativeWriter.Choice.Fallback(reasons);
    }

    private NativeWriter.Choice evaluate(NativeWriter.Choice sketched, HeldRows held) {
        Dataset<Row> source = merge.source();
        Optional<MergeAsUpsert> upsert = MergeAsUpsert.of(merge);
        if (upsert.isPresent()) {
            if (upsert.get().indexFindsEveryMatch()) {
                return sketched;
            }
            source = held.hold(held.watch(source));
            Dataset<Row> missed = upsert.get().missed(source);
            if (!MergeLimits.ofJoin(merge).isEmpty()) {
                MergeConflicts.requireNone(missed.toDF("message"), functions.col("message"));
            } else if (!missed.isEmpty()) {
                return join(source, held);
            }
            return Writes.choose(request(upsert.get(), source).refusedIf(held::sawChange));
        }
        return join(source, held);
    }

    private NativeWriter.Choice join(Dataset<Row> source, HeldRows held) {
        WriteRequest request = request(new MergeJoin(merge).run(source, held), RowForm.MERGED);
        return Writes.choose(current.table().guard(request).refusedIf(held::sawChange));
    }

    /** An upsert matches at its own start, so only a source that reads the table can be out of date. */
    private WriteRequest request(MergeAsUpsert upsert, Dataset<Row> source) {
        WriteRequest request = request(upsert.rows(source), upsert.form());
        return current.sourceReadsTable() ? current.table().guard(request) : request;
    }

    private WriteRequest request(Dataset<Row> rows, RowForm form) {
        return table.request(SaveMode.Append, options, rows, form);
    }

    private void runLegacy() {
        current.command().run(table.spark());
        Scala.javaMap(current.command().metrics())
                .forEach((name, metric) -> stock.metrics().apply(name).set(metric.value()));
    }

    /** The clauses are applied before the write, so rows merge by the table's own rules. */
    private static Map<String, String> withoutPayload(Map<String, String> legacy, SqlTable table, MergeIntoTable plan) {
        Map<String, String> options = new HashMap<>(legacy);
        Stream.of(
                        HoodieWriteConfig.WRITE_PAYLOAD_CLASS_NAME,
                        HoodieWriteConfig.RECORD_MERGE_IMPL_CLASSES,
                        HoodieWriteConfig.RECORD_MERGE_STRATEGY_ID,
                        HoodieWriteConfig.RECORD_MERGE_MODE,
                        DataSourceWriteOptions.INSERT_DUP_POLICY())
                .forEach(option -> options.remove(option.key()));
        options.put(DataSourceWriteOptions.INSERT_DROP_DUPS().key(), "false");
        boolean inserts = plan.matchedActions().isEmpty()
                && table.catalog().orderingFields().isEmpty();
        options.put(
                DataSourceWriteOptions.OPERATION().key(),
                (inserts ? WriteOperationType.INSERT : WriteOperationType.UPSERT).value());
        options.put(DataSourceWriteOptions.TABLE_TYPE().key(), table.catalog().tableTypeName());
        return options;
    }
}
