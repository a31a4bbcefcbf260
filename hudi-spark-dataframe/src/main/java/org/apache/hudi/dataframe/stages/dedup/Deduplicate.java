package org.apache.hudi.dataframe.stages.dedup;

import java.util.ArrayList;
import java.util.List;
import org.apache.hudi.config.HoodieWriteConfig;
import org.apache.hudi.dataframe.plan.MergeRules;
import org.apache.hudi.dataframe.plan.WritePlan;
import org.apache.hudi.dataframe.shim.Catalyst;
import org.apache.hudi.dataframe.stages.RowStage;
import org.apache.hudi.dataframe.stages.WriteContext;
import org.apache.hudi.dataframe.stages.input.BatchColumn;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.types.StructType;

/** Reduces the batch to one row for each record. Takes rows shuffled by key, and gives them sorted by key. */
public final class Deduplicate {
    private Deduplicate() {}

    public static SparkPlan of(WriteContext write, SparkPlan rows) {
        WritePlan plan = write.plan();
        List<BatchColumn> identity = BatchColumn.identity(plan.scope());

        List<BatchColumn> order = new ArrayList<>(identity);
        if (plan.dedup() == WritePlan.Dedup.FOLD_BY_ORDERING) {
            order.add(BatchColumn.ORDERING);
        }
        order.add(BatchColumn.INPUT_POSITION);
        SparkPlan sorted = Catalyst.sort(
                order.stream()
                        .map(column -> Catalyst.ascending(column.in(rows)))
                        .toList(),
                rows);

        HoodieWriteConfig config = plan.commit().config();
        MergeRules rules = plan.rules();
        StructType type = rows.schema();
        if (plan.dedup() == WritePlan.Dedup.NONE) {
            return sorted;
        }
        boolean firstWinsTies = plan.dedup() == WritePlan.Dedup.FIRST_OF_LATEST;
        boolean folds = plan.dedup() != WritePlan.Dedup.LATEST && !firstWinsTies;
        Reduction.Rule rule = () -> folds
                ? new Fold(config, rules, type)
                : firstWinsTies ? LatestWins.of(rules, type).reversed() : LatestWins.of(rules, type);
        return new RowStage(
                folds ? "HoodieFold" : "HoodieKeepLatest",
                sorted,
                new Reduction(identity, rule, write.ledger().open()));
    }
}
