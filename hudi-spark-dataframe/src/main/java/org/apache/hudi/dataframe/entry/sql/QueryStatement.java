package org.apache.hudi.dataframe.entry.sql;

import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.hudi.DataSourceWriteOptions;
import org.apache.hudi.dataframe.accounting.AffectedRows;
import org.apache.hudi.dataframe.entry.Writes;
import org.apache.hudi.dataframe.planning.Decision;
import org.apache.hudi.dataframe.planning.RowForm;
import org.apache.hudi.dataframe.planning.WriteRequest;
import org.apache.hudi.dataframe.reasons.Refusal;
import org.apache.hudi.dataframe.shim.Scala;
import org.apache.hudi.exception.HoodieException;
import org.apache.spark.sql.SaveMode;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.command.DataWritingCommand;
import org.apache.spark.sql.hudi.ProvidesHoodieConfig;
import org.apache.spark.sql.hudi.command.InsertIntoHoodieTableCommand;
import org.apache.spark.sql.hudi.command.InsertIntoHoodieTableCommand$;
import scala.Option;
import scala.Tuple4;

/**
 * {@code INSERT}, {@code UPDATE} and {@code DELETE}: each is a query of the rows to write.
 */
record QueryStatement(SqlTable table, DataWritingCommand legacy, Function<SqlTable, WriteRequest> request)
        implements Statement {
    static QueryStatement insert(SqlTable table, InsertIntoHoodieTableCommand insert) {
        return new QueryStatement(table, insert, now -> {
            CurrentTable current = new CurrentTable(now, insert.logicalRelation());
            SaveMode mode = insert.overwrite() ? SaveMode.Overwrite : SaveMode.Append;
            LogicalPlan query = current.rebind(insert.query());
            WriteRequest write = insertRequest(now, query, Scala.javaMap(insert.partitionSpec()), mode, Map.of());
            return current.guard(write.withOptions(Attempts.optionsOfOne(write.options())));
        });
    }

    static WriteRequest insertRequest(
            SqlTable table,
            LogicalPlan query,
            Map<String, Option<String>> partitions,
            SaveMode mode,
            Map<String, String> extraOptions) {
        ProvidesHoodieConfig hudi = InsertIntoHoodieTableCommand$.MODULE$;
        Tuple4<SaveMode, Object, Object, Option<String>> scope = mode == SaveMode.Overwrite
                ? hudi.deduceOverwriteConfig(
                        table.spark(), table.catalog(), Scala.map(partitions), Scala.map(extraOptions))
                : new Tuple4<>(SaveMode.Append, false, false, Option.empty());
        if (scope._4().isDefined()) {
            requireSeparable(table, scope._4().get());
        }
        boolean wholeTable = (Boolean) scope._2();
        boolean somePartitions = (Boolean) scope._3();
        Map<String, String> options = Scala.javaMap(hudi.buildHoodieInsertConfig(
                table.catalog(),
                table.spark(),
                somePartitions,
                wholeTable,
                Scala.map(partitions),
                Scala.map(extraOptions),
                scope._4()));
        return table.request(scope._1(), options, table.aligned(query), RowForm.PLAIN);
    }

    /** Hudi joins the partitions to overwrite with commas, and splits them again. */
    private static void requireSeparable(SqlTable table, String partitions) {
        List<String> stored =
                partitions.contains(",") ? Scala.list(table.catalog().getPartitionPaths()) : List.of();
        for (String partition : stored) {
            if (partition.contains(",") && ("," + partitions + ",").contains("," + partition + ",")) {
                throw new HoodieException(Refusal.AMBIGUOUS_PARTITION.message("Cannot overwrite the partition '"
                        + partition + "' by name, as Hudi would split the name at its comma. Set "
                        + DataSourceWriteOptions.OVERWRITE_MODE().key() + "=DYNAMIC. Nothing was written."));
            }
        }
    }

    @Override
    public Decision preview() {
        return Writes.decide(request.apply(table));
    }

    @Override
    public AffectedRows run() {
        return Attempts.run(table, now -> {
            AffectedRows affected = now.report(Writes.write(request.apply(now)), Scala.javaMap(legacy.metrics()));
            now.refresh();
            return legacy instanceof InsertIntoHoodieTableCommand insert && insert.overwrite()
                    ? affected.ofOverwrite()
                    : affected;
        });
    }
}
