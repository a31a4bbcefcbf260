package org.apache.hudi.dataframe.entry;

import java.util.Set;
import java.util.function.Supplier;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.execution.datasources.SaveIntoDataSourceCommand;
import org.apache.spark.sql.sources.CreatableRelationProvider;

/** Gives a {@code df.write.format("hudi").save} another data source in place of Hudi's. */
public final class RedirectSaves extends Rule<LogicalPlan> {
    /** By exact name: a subclass is someone else's source, or ours on a second pass. */
    private static final Set<String> STOCK_SOURCES =
            Set.of("org.apache.hudi.DefaultSource", "org.apache.hudi.BaseDefaultSource");

    private final Supplier<CreatableRelationProvider> source;

    public RedirectSaves(Supplier<CreatableRelationProvider> source) {
        this.source = source;
    }

    @Override
    public LogicalPlan apply(LogicalPlan plan) {
        if (plan instanceof SaveIntoDataSourceCommand save
                && STOCK_SOURCES.contains(save.dataSource().getClass().getName())) {
            return new SaveIntoDataSourceCommand(save.query(), source.get(), save.options(), save.mode());
        }
        return plan;
    }
}
