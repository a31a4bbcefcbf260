package org.apache.hudi.dataframe.stages.dedup;

import java.util.ArrayList;
import java.util.List;
import org.apache.hudi.config.HoodieWriteConfig;
import org.apache.hudi.dataframe.plan.MergeRules;
import org.apache.hudi.dataframe.planning.WriteSettings;
import org.apache.hudi.dataframe.shim.Catalyst;
import org.apache.hudi.dataframe.stages.RowStage;
import org.apache.hudi.dataframe.stages.WriteContext;
import org.apache.hudi.dataframe.stages.input.BatchColumn;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.types.StructType;

/** Reduces the batch to one row for each record. Takes rows shuffled by key, and gives them sorted by key. */
public final class Dedup {
    private Dedup() {}

    public static SparkPlan apply(WriteContext write, SparkPlan rows) {
        WriteSettings settings = write.settings();
        MergeRules rules = write.rules();
        List<BatchColumn> identity = new ArrayList<>(BatchColumn.identity(settings.globalIndex()));
        if (settings.merged()) {
            identity.add(BatchColumn.SEQUENCE_NUMBER);
        }
        boolean folds = rules.folds() && !settings.deletes();
        List<BatchColumn> order = new ArrayList<>(identity);
        if (folds && settings.deduplicates() && rules.unavailableValue().isPresent()) {
            // An unavailable value stands for that of the version just before it, wherever that is in the input.
            order.add(BatchColumn.ORDERING);
        }
        order.add(BatchColumn.INPUT_POSITION);
        SparkPlan sorted = Catalyst.sort(
                order.stream()
                        .map(column -> Catalyst.ascending(column.in(rows)))
                        .toList(),
                rows);
        if (!settings.deduplicates()) {
            return sorted;
        }

        HoodieWriteConfig config = write.config();
        StructType type = rows.schema();
        Reduction.Rule rule = folds ? () -> new Fold(config, rules, type) : () -> new LatestWins(rules, type);
        return new RowStage(
                folds ? "HoodieFold" : "HoodieKeepLatest",
                rows.output(),
                sorted,
                new Reduction(identity, rule, write.ledger().open()));
    }
}
