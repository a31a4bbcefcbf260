package org.apache.hudi.dataframe.stages;

import org.apache.hudi.common.table.HoodieTableConfig;
import org.apache.hudi.config.HoodieWriteConfig;
import org.apache.hudi.dataframe.accounting.Ledger;
import org.apache.hudi.dataframe.accounting.Phases;
import org.apache.hudi.dataframe.plan.MergeRules;
import org.apache.hudi.dataframe.planning.WriteSettings;
import org.apache.spark.SparkContext;
import org.apache.spark.api.java.JavaSparkContext;

/** What the stages of one attempt to write share, on the driver. */
public record WriteContext(WriteSettings settings, MergeRules rules, Ledger ledger, Phases phases) {
    public static WriteContext of(WriteSettings settings, HoodieTableConfig table) {
        MergeRules rules = new MergeRules(settings.config(), table);
        SparkContext spark = settings.request().spark().sparkContext();
        return new WriteContext(
                settings,
                rules,
                new Ledger(spark, settings.request().sourceChanged()),
                new Phases(spark, settings.config().getTableName()));
    }

    public HoodieWriteConfig config() {
        return settings.config();
    }

    public JavaSparkContext spark() {
        return JavaSparkContext.fromSparkContext(settings.request().spark().sparkContext());
    }
}
