package org.apache.hudi.dataframe.entry.sql;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.hudi.dataframe.accounting.AffectedRows;
import org.apache.hudi.dataframe.shim.Catalyst;
import org.apache.hudi.dataframe.shim.CommandNode;
import org.apache.hudi.dataframe.shim.ResultCommand;
import org.apache.hudi.dataframe.shim.Scala;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.plans.logical.Command;
import org.apache.spark.sql.catalyst.plans.logical.InsertIntoStatement;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.execution.CommandExecutionMode;
import org.apache.spark.sql.execution.command.ExplainCommand;
import org.apache.spark.sql.hudi.command.CallProcedureHoodieCommand;
import org.apache.spark.sql.hudi.command.CreateHoodieTableAsSelectCommand;
import org.apache.spark.sql.hudi.command.DeleteHoodieTableCommand;
import org.apache.spark.sql.hudi.command.InsertIntoHoodieTableCommand;
import org.apache.spark.sql.hudi.command.MergeIntoHoodieTableCommand;
import org.apache.spark.sql.hudi.command.UpdateHoodieTableCommand;
import org.apache.spark.sql.types.StructType;

/** Replaces Hudi's writing commands, an {@code EXPLAIN} of one, and its calls of table services, where the flag is on. */
public final class RedirectStatements extends Rule<LogicalPlan> {
    private final SparkSession spark;

    public RedirectStatements(SparkSession spark) {
        this.spark = spark;
    }

    @Override
    public LogicalPlan apply(LogicalPlan plan) {
        if (plan instanceof ExplainCommand explain) {
            return analyzed(explain.logicalPlan())
                    .map(root -> root instanceof ResultCommand result ? result.command() : root)
                    .flatMap(this::statement)
                    .<LogicalPlan>map(statement -> new CommandNode(
                            explain, Scala.javaMap(explain.metrics()), () -> Explanation.of(spark, explain, statement)))
                    .orElse(plan);
        }
        if (plan instanceof CallProcedureHoodieCommand call) {
            return ServiceCall.of(spark, call)
                    .<LogicalPlan>map(service -> new CommandNode(call, Map.of(), service::run))
                    .orElse(plan);
        }
        return statement(plan)
                .<LogicalPlan>map(statement -> command(plan, statement))
                .orElse(plan);
    }

    private static LogicalPlan command(LogicalPlan legacy, Statement statement) {
        StructType columns = statement instanceof CreateStatement ? new StructType() : AffectedRows.COLUMNS;
        return new CommandNode(legacy, Catalyst.attributes(columns), CommandNode.metricsOf(legacy), () -> {
            Row affected = statement.run().toRow();
            return columns.isEmpty() ? List.of() : List.of(affected);
        });
    }

    private Optional<LogicalPlan> analyzed(LogicalPlan parsed) {
        if (!parsed.exists(node -> node instanceof Command || node instanceof InsertIntoStatement)) {
            return Optional.empty();
        }
        try {
            return Optional.of(spark.sessionState()
                    .executePlan(parsed, CommandExecutionMode.SKIP())
                    .analyzed());
        } catch (Exception invalid) {
            // Spark's own EXPLAIN prints what is wrong with it.
            return Optional.empty();
        }
    }

    Optional<Statement> statement(LogicalPlan plan) {
        if (plan instanceof InsertIntoHoodieTableCommand insert
                && insert.logicalRelation().catalogTable().isDefined()) {
            CatalogTable named = insert.logicalRelation().catalogTable().get();
            return enabled(SqlTable.of(spark, named)).map(table -> QueryStatement.insert(table, insert));
        }
        if (plan instanceof UpdateHoodieTableCommand update) {
            return enabled(SqlTable.of(spark, update.ut().table()))
                    .map(table -> MovingUpdate.isOne(table, update)
                            ? new MovingUpdate(table, update)
                            : new QueryStatement(table, update, now -> RowChanges.update(now, update)));
        }
        if (plan instanceof DeleteHoodieTableCommand delete) {
            return enabled(new SqlTable(delete.catalogTable()))
                    .map(table -> new QueryStatement(table, delete, now -> RowChanges.delete(now, delete)));
        }
        if (plan instanceof MergeIntoHoodieTableCommand merge) {
            return enabled(SqlTable.of(spark, merge.mergeInto().targetTable()))
                    .map(table -> new MergeStatement(table, merge));
        }
        if (plan instanceof CreateHoodieTableAsSelectCommand create) {
            return enabled(CreateStatement.tableOf(spark, create)).map(table -> new CreateStatement(table, create));
        }
        return Optional.empty();
    }

    private static Optional<SqlTable> enabled(SqlTable table) {
        return table.dataFrameOptions().enabled() ? Optional.of(table) : Optional.empty();
    }
}
