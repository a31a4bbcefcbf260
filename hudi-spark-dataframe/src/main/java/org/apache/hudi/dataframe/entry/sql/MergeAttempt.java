package org.apache.hudi.dataframe.entry.sql;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.hudi.DataSourceWriteOptions;
import org.apache.hudi.common.model.WriteOperationType;
import org.apache.hudi.config.HoodieIndexConfig;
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
import org.apache.spark.sql.hudi.command.MergeIntoHoodieTableCommand;

/** Plans a {@code MERGE INTO} against its table as it is now, and runs that plan once. */
final class MergeAttempt {
    private final SqlTable table;
    private final MergeIntoHoodieTableCommand legacy;
    private final CurrentMerge current;
    private final Map<String, String> options;
    private final Merge merge;
    private final TargetScans scans;
    private final Optional<MergeAsUpsert> upsert;

    /** @param affected present if the writer would count the rows otherwise than SQL */
    private record Evaluated(Decision decision, Optional<AffectedRows> affected) {}

    MergeAttempt(SqlTable table, MergeIntoHoodieTableCommand legacy) {
        this.table = table;
        this.legacy = legacy;
        MergeIntoTable analyzed = SelfMerge.repaired(legacy.mergeInto());
        MergeLimits.requireDistinctColumns(analyzed);
        this.current = CurrentMerge.of(table, analyzed);
        MergeIntoTable plan = current.plan();
        this.options = Attempts.optionsOfOne(nativeOptions(table, plan));
        Dataset<Row> noRows = Datasets.of(table.spark(), LogicalPlans.noRows(Target.columns(plan.targetTable())));
        this.merge =
                Merge.of(plan, new Target(table, plan.targetTable(), Planner.draft(request(noRows, RowForm.PLAIN))));
        this.scans = new TargetScans(merge.target());
        this.upsert = MergeAsUpsert.of(merge);
        if (table.catalog().orderingFields().isEmpty()
                || merge.target().write().matches().newPartition() == Matches.NewPartition.MOVES) {
            // Hudi combines only by an ordering field here, and so may store a new key twice.
            options.put(HoodieWriteConfig.COMBINE_BEFORE_UPSERT.key(), "true");
        }
    }

    Decision preview() {
        return decide(() -> new MergeJoin(merge, scans).sketch());
    }

    private Decision decide(Supplier<Dataset<Row>> joined) {
        Decision decision = sketch(joined);
        if (decision instanceof Decision.FallsBack fallback) {
            MergeLimits.requireLegacyCanRun(merge, fallback.reasons());
            LegacyMerge.validate(current.command(table.conf()), table.catalog());
        }
        return decision;
    }

    AffectedRows run() {
        // The columns alone decide, and planning the join takes time.
        Decision sketched = decide(() -> Effects.none(merge.target()));
        try (HeldRows held = new HeldRows()) {
            Evaluated evaluated =
                    sketched instanceof Decision.Native ? evaluate(held) : new Evaluated(sketched, Optional.empty());
            if (evaluated.decision() instanceof Decision.Native accepted) {
                AffectedRows written = table.report(Writes.write(accepted), Scala.javaMap(legacy.metrics()));
                table.refresh();
                return evaluated.affected().orElse(written);
            }
            MergeIntoHoodieTableCommand command = current.command(table.conf());
            AffectedRows affected = table.runByHudi(evaluated.decision(), command);
            Scala.javaMap(command.metrics())
                    .forEach((name, metric) -> legacy.metrics().apply(name).set(metric.value()));
            return affected;
        }
    }

    private Decision sketch(Supplier<Dataset<Row>> joined) {
        List<Reason> reasons =
                Fallbacks.ofMerge(table.config(), merge.target().write().input().keySettings());
        if (!reasons.isEmpty()) {
            return new Decision.FallsBack(reasons);
        }
        if (upsert.isPresent()) {
            return Writes.decide(request(upsert.get(), merge.source()));
        }
        reasons = Fallbacks.ofJoin(table.config());
        return reasons.isEmpty()
                ? Writes.decide(request(joined.get(), RowForm.MERGED))
                : new Decision.FallsBack(reasons);
    }

    private Evaluated evaluate(HeldRows held) {
        if (upsert.isEmpty()) {
            return join(merge.source(), held);
        }
        Dataset<Row> source = merge.source();
        if (!upsert.get().indexFindsEveryMatch()) {
            source = held.hold(held.watch(source));
            Optional<String> missed = upsert.get().missed(source, scans);
            if (missed.isPresent()) {
                MergeLimits.requireJoin(missed.get(), Fallbacks.ofJoin(table.config()));
                return join(source, held);
            }
        }
        return new Evaluated(Writes.decide(request(upsert.get(), source).refusedIf(held::sawChange)), Optional.empty());
    }

    private Evaluated join(Dataset<Row> source, HeldRows held) {
        Arrivals.Settled settled = new MergeJoin(merge, scans).run(source, held);
        WriteRequest request = current.table().guard(request(settled.rows(), RowForm.MERGED), scans);
        return new Evaluated(Writes.decide(request.refusedIf(held::sawChange)), settled.affected());
    }

    /** The index matches when the write starts, so only what a query has read before can be out of date by then. */
    private WriteRequest request(MergeAsUpsert upsert, Dataset<Row> source) {
        WriteRequest request = request(upsert.rows(source), upsert.form());
        if (current.table().isQueried() || !upsert.indexFindsEveryMatch()) {
            request = current.table().guard(request);
        }
        boolean everywhere = merge.target().globalIndex()
                || !upsert.indexFindsEveryMatch()
                || current.table().isQueried();
        return request.matchedIn(partitions -> everywhere);
    }

    private WriteRequest request(Dataset<Row> rows, RowForm form) {
        return table.request(SaveMode.Append, options, rows, form);
    }

    /** Hudi's, without its payload: the clauses are applied before the write, so rows merge by the table's own rules. */
    private static Map<String, String> nativeOptions(SqlTable table, MergeIntoTable plan) {
        Map<String, String> options = LegacyMerge.options(new MergeIntoHoodieTableCommand(plan), table.catalog());
        Stream.of(
                        HoodieWriteConfig.WRITE_PAYLOAD_CLASS_NAME,
                        HoodieWriteConfig.RECORD_MERGE_IMPL_CLASSES,
                        HoodieWriteConfig.RECORD_MERGE_STRATEGY_ID,
                        HoodieWriteConfig.RECORD_MERGE_MODE,
                        DataSourceWriteOptions.INSERT_DUP_POLICY())
                .forEach(option -> options.remove(option.key()));
        options.put(DataSourceWriteOptions.INSERT_DROP_DUPS().key(), "false");
        // Otherwise a row would stay in a partition whose value it no longer has, where a filter misses it.
        options.putIfAbsent(HoodieIndexConfig.RECORD_INDEX_UPDATE_PARTITION_PATH_ENABLE.key(), "true");
        boolean inserts = plan.matchedActions().isEmpty()
                && plan.notMatchedBySourceActions().isEmpty()
                && table.catalog().orderingFields().isEmpty();
        WriteOperationType operation = inserts ? WriteOperationType.INSERT : WriteOperationType.UPSERT;
        options.put(DataSourceWriteOptions.OPERATION().key(), operation.value());
        options.put(DataSourceWriteOptions.TABLE_TYPE().key(), table.catalog().tableTypeName());
        return options;
    }
}
