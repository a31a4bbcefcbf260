package org.apache.hudi.dataframe.entry.sql;

import static org.apache.spark.sql.functions.lit;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.hudi.DataSourceWriteOptions;
import org.apache.hudi.common.model.WriteOperationType;
import org.apache.hudi.config.HoodieWriteConfig;
import org.apache.hudi.dataframe.accounting.AffectedRows;
import org.apache.hudi.dataframe.entry.Writes;
import org.apache.hudi.dataframe.plan.Input;
import org.apache.hudi.dataframe.planning.Decision;
import org.apache.hudi.dataframe.planning.Fallbacks;
import org.apache.hudi.dataframe.planning.Planner;
import org.apache.hudi.dataframe.planning.RowForm;
import org.apache.hudi.dataframe.planning.WriteRequest;
import org.apache.hudi.dataframe.reasons.Reason;
import org.apache.hudi.dataframe.reasons.Refusal;
import org.apache.hudi.dataframe.shim.Datasets;
import org.apache.hudi.dataframe.shim.LogicalPlans;
import org.apache.hudi.dataframe.shim.Scala;
import org.apache.hudi.exception.HoodieNotSupportedException;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SaveMode;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GetStructField;
import org.apache.spark.sql.catalyst.plans.logical.Assignment;
import org.apache.spark.sql.hudi.command.UpdateHoodieTableCommand;

/** An {@code UPDATE} that assigns a partition column, and so may take rows to other partitions. */
record MovingUpdate(SqlTable table, UpdateHoodieTableCommand legacy) implements Statement {
    static boolean isOne(SqlTable table, UpdateHoodieTableCommand update) {
        return Scala.list(update.ut().assignments()).stream()
                .anyMatch(assignment -> assignsPartition(table, assignment));
    }

    /** Whether it assigns a partition field, or the struct that holds one. */
    static boolean assignsPartition(SqlTable table, Assignment assignment) {
        String assigned = name(Assignments.unnamed(assignment.key())).toLowerCase(Locale.ROOT) + ".";
        return Arrays.stream(table.catalog().partitionFields())
                .anyMatch(field -> (field.toLowerCase(Locale.ROOT) + ".").startsWith(assigned));
    }

    private static String name(Expression place) {
        if (place instanceof GetStructField field) {
            return name(field.child()) + "." + field.extractFieldName();
        }
        return place instanceof Attribute column ? column.name() : place.sql();
    }

    @Override
    public Decision preview() {
        return new Attempt(table).sketch();
    }

    @Override
    public AffectedRows run() {
        return Attempts.run(table, now -> new Attempt(now).run());
    }

    private final class Attempt {
        private final SqlTable now;
        private final RowChanges changes;
        private final Map<String, String> options;
        private final Target target;
        private final TargetScans scans;

        Attempt(SqlTable now) {
            this.now = now;
            requireNative(Fallbacks.ofJoin(now.config()));
            this.changes = RowChanges.of(now, legacy.ut().table());
            this.options = Attempts.optionsOfOne(Scala.javaMap(legacy.buildHoodieConfig(now.catalog())));
            options.put(DataSourceWriteOptions.OPERATION().key(), WriteOperationType.UPSERT.value());
            if (now.config().getRecordKeyFields().isEmpty()) {
                // Otherwise Hudi turns the upsert of a table without a key into an insert.
                options.put(HoodieWriteConfig.SPARK_SQL_MERGE_INTO_PREPPED_KEY, "true");
            }
            WriteRequest columns = request(
                    Datasets.of(now.spark(), LogicalPlans.noRows(Target.columns(changes.target()))), RowForm.PLAIN);
            this.target = new Target(now, changes.target(), Planner.draft(columns));
            this.scans = new TargetScans(target);
        }

        Decision.Native sketch() {
            return accepted(request(Effects.asTheyAre(effects()), RowForm.MERGED));
        }

        AffectedRows run() {
            // The columns alone decide, and a refusal must come before any job.
            accepted(request(Effects.none(target), RowForm.MERGED));
            try (HeldRows held = new HeldRows()) {
                Arrivals.Settled settled = new Arrivals(target, scans, held).settle(effects(), Arrivals.Doubt.NONE);
                WriteRequest request = changes.current()
                        .guard(request(settled.rows(), RowForm.MERGED), scans)
                        .refusedIf(held::sawChange);
                AffectedRows written = now.report(Writes.write(accepted(request)), Scala.javaMap(legacy.metrics()));
                now.refresh();
                return settled.affected().orElse(written);
            }
        }

        private Dataset<Row> effects() {
            Stream<Column> flags =
                    Stream.of(lit(false).as(Input.DELETE_COLUMN), lit(true).as(Effects.MAY_MOVE));
            return Effects.only(
                    target,
                    scans.where(changes.condition(legacy))
                            .select(Stream.concat(changes.updated(legacy), flags)
                                    .toArray(Column[]::new)));
        }

        private WriteRequest request(Dataset<Row> rows, RowForm form) {
            return now.request(
                    SaveMode.Append, options, now.aligned(rows.queryExecution().analyzed()), form);
        }
    }

    private static Decision.Native accepted(WriteRequest request) {
        Decision decision = Writes.decide(request);
        if (decision instanceof Decision.FallsBack fallback) {
            requireNative(fallback.reasons());
        }
        return (Decision.Native) decision;
    }

    private static void requireNative(List<Reason> obstacles) {
        if (!obstacles.isEmpty()) {
            throw new HoodieNotSupportedException(Refusal.PARTITION_MOVE.message(
                    "Cannot assign a partition column, since the UPDATE needs the legacy writer for "
                            + Reason.joined(obstacles)
                            + ". Delete the rows and insert them again. Nothing was written."));
        }
    }
}
