package org.apache.hudi.dataframe.entry.sql;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.hudi.DataSourceWriteOptions;
import org.apache.hudi.common.model.WriteOperationType;
import org.apache.hudi.config.HoodieWriteConfig;
import org.apache.hudi.dataframe.accounting.AffectedRows;
import org.apache.hudi.dataframe.entry.Writes;
import org.apache.hudi.dataframe.plan.Matches;
import org.apache.hudi.dataframe.planning.Decision;
import org.apache.hudi.dataframe.planning.Fallbacks;
import org.apache.hudi.dataframe.planning.Planner;
import org.apache.hudi.dataframe.planning.RowForm;
import org.apache.hudi.dataframe.planning.WriteRequest;
import org.apache.hudi.dataframe.reasons.Reason;
import org.apache.hudi.dataframe.shim.Datasets;
import org.apache.hudi.dataframe.shim.LegacyMerge;
import org.apache.hudi.dataframe.shim.LogicalPlans;
import org.apache.hudi.dataframe.shim.Scala;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SaveMode;
import org.apache.spark.sql.catalyst.plans.logical.MergeIntoTable;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.hudi.command.MergeIntoHoodieTableCommand;

/** Plans a {@code MERGE INTO} against its table as it is now, and runs that plan once. */
final class MergeAttempt {
    private final SqlTable table;
    private final MergeIntoHoodieTableCommand legacy;
    private final CurrentMerge current;
    private final Map<String, String> options;
    private final Merge merge;
    private final Optional<MergeAsUpsert> upsert;

    MergeAttempt(SqlTable table, MergeIntoHoodieTableCommand legacy) {
        this.table = table;
        this.legacy = legacy;
        MergeIntoTable analyzed = SelfMerge.repaired(legacy.mergeInto());
        MergeLimits.requireSupportedSyntax(analyzed);
        this.current = CurrentMerge.of(table, analyzed);
        MergeIntoTable plan = current.command().mergeInto();
        LegacyMerge hudi = new LegacyMerge(current.command(), table.spark());
        this.options = Attempts.optionsOfOne(withoutPayload(hudi.validatedOptions(table.catalog()), table, plan));
        Dataset<Row> noRows = Datasets.of(table.spark(), LogicalPlans.noRows(Merge.columns(plan)));
        this.merge = Merge.of(plan, hudi, table, Planner.draft(request(noRows, RowForm.PLAIN)));
        MergeLimits.requireKeyInCondition(merge);
        this.upsert = MergeAsUpsert.of(merge);
        if (table.catalog().orderingFields().isEmpty()
                || merge.write().matches().newPartition() == Matches.NewPartition.MOVES) {
            // Hudi combines only by an ordering field here, and so may store a new key twice.
            options.put(HoodieWriteConfig.COMBINE_BEFORE_UPSERT.key(), "true");
        }
    }

    Decision preview() {
        Decision decision = sketch();
        if (decision instanceof Decision.FallsBack fallback) {
            MergeLimits.requireLegacyCanRun(merge, fallback.reasons());
        }
        return decision;
    }

    AffectedRows run() {
        Decision sketched = preview();
        try (HeldRows held = new HeldRows()) {
            Decision decision = sketched instanceof Decision.Native ? evaluate(sketched, held) : sketched;
            if (decision instanceof Decision.Native accepted) {
                AffectedRows affected = table.report(Writes.write(accepted), Scala.javaMap(legacy.metrics()));
                table.refresh();
                return affected;
            }
            if (decision instanceof Decision.FallsBack fallback) {
                Writes.admit(fallback, table.spark(), table.dataFrameOptions());
            }
            current.command().run(table.spark());
            Scala.javaMap(current.command().metrics())
                    .forEach((name, metric) -> legacy.metrics().apply(name).set(metric.value()));
            return AffectedRows.UNKNOWN;
        }
    }

    private Decision sketch() {
        List<Reason> reasons =
                Fallbacks.ofMerge(table.config(), merge.write().input().keySettings());
        if (!reasons.isEmpty()) {
            return new Decision.FallsBack(reasons);
        }

        if (upsert.isPresent()) {
            return Writes.decide(request(upsert.get(), merge.source()));
        }
        reasons = Fallbacks.ofJoin(table.config());
        return reasons.isEmpty()
                ? Writes.decide(request(new MergeJoin(merge).sketch(), RowForm.MERGED))
                : new Decision.FallsBack(reasons);
    }

    private Decision evaluate(Decision sketched, HeldRows held) {
        Dataset<Row> source = merge.source();

        if (upsert.isPresent()) {
            if (upsert.get().indexFindsEveryMatch()) {
                return sketched;
            }
            source = held.hold(held.watch(source));
            Dataset<Row> missed = upsert.get().missed(source);
            if (!Fallbacks.ofJoin(table.config()).isEmpty()) {
                MergeConflicts.requireNone(missed.toDF("message"), functions.col("message"));
            } else if (!missed.isEmpty()) {
                return join(source, held);
            }
            return Writes.decide(request(upsert.get(), source).refusedIf(held::sawChange));
        }
        return join(source, held);
    }

    private Decision join(Dataset<Row> source, HeldRows held) {
        WriteRequest request = request(new MergeJoin(merge).run(source, held), RowForm.MERGED);
        return Writes.decide(current.table().guard(request).refusedIf(held::sawChange));
    }

    /** An upsert matches at its own start, so only a source that reads the table can be out of date. */
    private WriteRequest request(MergeAsUpsert upsert, Dataset<Row> source) {
        WriteRequest request = request(upsert.rows(source), upsert.form());
        return current.sourceReadsTable() ? current.table().guard(request) : request;
    }

    private WriteRequest request(Dataset<Row> rows, RowForm form) {
        return table.request(SaveMode.Append, options, rows, form);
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
        WriteOperationType operation = inserts ? WriteOperationType.INSERT : WriteOperationType.UPSERT;
        options.put(DataSourceWriteOptions.OPERATION().key(), operation.value());
        options.put(DataSourceWriteOptions.TABLE_TYPE().key(), table.catalog().tableTypeName());
        return options;
    }
}
