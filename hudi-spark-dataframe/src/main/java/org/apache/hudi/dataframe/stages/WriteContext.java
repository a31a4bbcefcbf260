package org.apache.hudi.dataframe.stages;

import java.time.Duration;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.apache.hudi.common.table.timeline.HoodieTimeline;
import org.apache.hudi.dataframe.accounting.Ledger;
import org.apache.hudi.dataframe.accounting.PhaseClock;
import org.apache.hudi.dataframe.accounting.Phases;
import org.apache.hudi.dataframe.plan.WritePlan;
import org.apache.hudi.dataframe.table.TableSnapshot;
import org.apache.spark.SparkContext;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/**
 * What the stages of one attempt to write share, on the driver.
 *
 * @param instant goes into generated keys
 * @param table asked only by an operator that runs
 */
public record WriteContext(
        WritePlan plan,
        Dataset<Row> rows,
        String instant,
        Supplier<TableSnapshot> table,
        Ledger ledger,
        Phases phases) {

    /** {@code sourceChanged} says whether something that the rows were planned from has since been evaluated to other rows. */
    public static WriteContext of(
            WritePlan plan,
            Dataset<Row> rows,
            String instant,
            Supplier<TableSnapshot> table,
            BooleanSupplier sourceChanged,
            PhaseClock clock) {
        SparkContext spark = rows.sparkSession().sparkContext();
        return new WriteContext(
                plan, rows, instant, table, new Ledger(spark, sourceChanged), new Phases(spark, plan.table(), clock));
    }

    public static WriteContext toDescribe(WritePlan plan, Dataset<Row> rows) {
        Supplier<TableSnapshot> unopened = () -> {
            throw new IllegalStateException("Cannot run a plan that was built to be shown");
        };
        return of(
                plan,
                rows,
                HoodieTimeline.INIT_INSTANT_TS,
                unopened,
                () -> false,
                new PhaseClock(Phases.Phase.PLAN, Duration.ZERO));
    }

    public JavaSparkContext spark() {
        return JavaSparkContext.fromSparkContext(rows.sparkSession().sparkContext());
    }
}
