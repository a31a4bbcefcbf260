package org.apache.hudi.dataframe.sql;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.hudi.DataSourceWriteOptions;
import org.apache.hudi.common.model.WriteOperationType;
import org.apache.hudi.config.HoodieWriteConfig;
import org.apache.hudi.dataframe.compat.Datasets;
import org.apache.hudi.dataframe.compat.Scala;
import org.apache.hudi.dataframe.compat.StockMerge;
import org.apache.hudi.dataframe.compat.Versions;
import org.apache.hudi.dataframe.config.RowForm;
import org.apache.hudi.dataframe.config.WriteRequest;
import org.apache.hudi.dataframe.config.WriteSettings;
import org.apache.hudi.dataframe.config.WriteTarget;
import org.apache.hudi.dataframe.entry.NativeWriter;
import org.apache.hudi.dataframe.entry.Writes;
import org.apache.hudi.dataframe.plan.InputWatch;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SaveMode;
import org.apache.spark.sql.catalyst.plans.logical.LocalRelation;
import org.apache.spark.sql.hudi.command.MergeIntoHoodieTableCommand;

/** {@code MERGE INTO}: as an upsert where it is one, and otherwise as a join that gives updates, deletes and inserts. */
record MergeStatement(SqlTable table, MergeIntoHoodieTableCommand stock) implements Statement {
    @Override
    public NativeWriter.Choice preview() {
        return choose(false);
    }

    @Override
    public void run() {
        // A cached copy of the target could be older than the table.
        if (!table.spark()
                .sharedState()
                .cacheManager()
                .lookupCachedData(stock.mergeInto().targetTable())
                .isEmpty()) {
            table.refresh();
        }
        Writes.writeIfNative(choose(true), table.dataFrameOptions())
                .ifPresentOrElse(
                        outcome -> {
                            table.report(outcome, stock.metrics());
                            table.refresh();
                        },
                        () -> stock.run(table.spark()));
    }

    private NativeWriter.Choice choose(boolean mayRunJobs) {
        List<String> untested = Versions.untested(table.spark());
        if (!untested.isEmpty()) {
            return new NativeWriter.Choice.Fallback(untested);
        }
        MergeIntoHoodieTableCommand command = SelfMerge.repaired(stock);
        StockMerge hudi = new StockMerge(command, table.spark());
        Map<String, String> options = withoutPayload(hudi.validatedOptions(table.catalog()));
        Dataset<Row> noRows = Datasets.of(
                table.spark(), new LocalRelation(Scala.seq(Merge.columns(stock.mergeInto())), Scala.seqOf(), false));
        Merge merge = Merge.of(
                command.mergeInto(), hudi, WriteSettings.of(new WriteTarget(request(options, noRows, RowForm.PLAIN))));

        List<String> reasons = MergeLimits.of(merge);
        if (!reasons.isEmpty()) {
            return new NativeWriter.Choice.Fallback(reasons);
        }
        Optional<MergeAsUpsert> upsert = MergeAsUpsert.of(merge);
        if (upsert.isPresent()) {
            return Writes.choose(
                    request(options, upsert.get().rows(), upsert.get().form()));
        }
        reasons = MergeLimits.ofJoin(merge);
        if (!reasons.isEmpty()) {
            return new NativeWriter.Choice.Fallback(reasons);
        }
        MergeJoin join = new MergeJoin(merge, table);
        NativeWriter.Choice sketched = Writes.choose(request(options, join.sketch(), RowForm.MERGED));
        if (!mayRunJobs || !(sketched instanceof NativeWriter.Choice.Native)) {
            return sketched;
        }
        InputWatch watch = new InputWatch(table.spark().sparkContext());
        return join.run(watch)
                .map(rows ->
                        Writes.choose(request(options, rows, RowForm.MERGED).refusedIf(watch::sawChange)))
                .orElseGet(() -> new NativeWriter.Choice.Fallback(
                        List.of("a matched key that the table holds more than once (each copy needs its own values)")));
    }

    private WriteRequest request(Map<String, String> options, Dataset<Row> rows, RowForm form) {
        return table.request(SaveMode.Append, options, rows, form);
    }

    /** The clauses are applied before the write, so rows merge by the table's own rules. */
    private Map<String, String> withoutPayload(Map<String, String> legacy) {
        Map<String, String> options = new HashMap<>(legacy);
        Stream.of(
                        HoodieWriteConfig.WRITE_PAYLOAD_CLASS_NAME,
                        HoodieWriteConfig.RECORD_MERGE_IMPL_CLASSES,
                        HoodieWriteConfig.RECORD_MERGE_STRATEGY_ID,
                        HoodieWriteConfig.RECORD_MERGE_MODE,
                        DataSourceWriteOptions.INSERT_DUP_POLICY())
                .forEach(option -> options.remove(option.key()));
        options.put(DataSourceWriteOptions.INSERT_DROP_DUPS().key(), "false");
        boolean inserts = stock.mergeInto().matchedActions().isEmpty()
                && table.catalog().orderingFields().isEmpty();
        options.put(
                DataSourceWriteOptions.OPERATION().key(),
                (inserts ? WriteOperationType.INSERT : WriteOperationType.UPSERT).value());
        options.put(DataSourceWriteOptions.TABLE_TYPE().key(), table.catalog().tableTypeName());
        return options;
    }
}
