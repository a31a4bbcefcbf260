package org.apache.hudi.dataframe.entry.sql;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.hudi.DataSourceWriteOptions;
import org.apache.hudi.dataframe.planning.WriteRequest;
import org.apache.hudi.dataframe.shim.Catalyst;
import org.apache.hudi.dataframe.shim.Datasets;
import org.apache.hudi.dataframe.shim.Scala;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SaveMode;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.hudi.HoodieSqlCommonUtils;
import org.apache.spark.sql.hudi.command.DeleteHoodieTableCommand;
import org.apache.spark.sql.hudi.command.UpdateHoodieTableCommand;
import scala.Option;

/** The rows that an {@code UPDATE} or {@code DELETE} writes. Their meta columns say which stored row each one is. */
record RowChanges(SqlTable table, CurrentTable current, List<Attribute> analyzed, LogicalPlan target) {
    static RowChanges of(SqlTable table, LogicalPlan analyzedTarget) {
        CurrentTable current = new CurrentTable(table, analyzedTarget);
        List<Attribute> analyzed = Scala.list(analyzedTarget.output());
        return new RowChanges(table, current, analyzed, current.inPlaceOf(analyzed));
    }

    static WriteRequest update(SqlTable table, UpdateHoodieTableCommand command) {
        return of(table, command.ut().table()).update(command);
    }

    static WriteRequest delete(SqlTable table, DeleteHoodieTableCommand command) {
        return command.query() instanceof Filter filter
                ? of(table, filter.child()).delete(command, filter.condition())
                : of(table, command.query()).delete(command, Literal.TrueLiteral());
    }

    private WriteRequest update(UpdateHoodieTableCommand command) {
        Dataset<Row> rows = matching(condition(command), updated(command));
        return request(
                Scala.javaMap(command.buildHoodieConfig(table.catalog())),
                table.aligned(rows.queryExecution().analyzed()));
    }

    /** Over the columns of {@link #target}. */
    Expression condition(UpdateHoodieTableCommand command) {
        Option<Expression> condition = command.ut().condition();
        return current.rebind(condition.getOrElse(Literal::TrueLiteral), analyzed, target);
    }

    /** The columns of a row after the update. */
    Stream<Column> updated(UpdateHoodieTableCommand command) {
        Assignments assignments = new Assignments(table);
        Map<ExprId, Expression> values =
                assignments.ofUpdate(Scala.list(command.ut().assignments()).stream()
                        .map(assignment -> current.rebind(assignment, analyzed, target))
                        .toList());
        return columns().map(column -> {
            Expression value = values.get(column.exprId());
            return Catalyst.column(value == null ? column : assignments.keepingKey(column, value))
                    .as(column.name());
        });
    }

    private WriteRequest delete(DeleteHoodieTableCommand command, Expression condition) {
        List<String> key = List.of(table.catalog().primaryKeys());
        Stream<Attribute> needed = columns()
                .filter(column -> !hasMetaColumns()
                        || HoodieSqlCommonUtils.isMetaField(column.name())
                        || key.contains(column.name())
                        || condition.references().contains(column));
        return request(
                Scala.javaMap(command.config()),
                matching(current.rebind(condition, analyzed, target), needed.map(Catalyst::column)));
    }

    private Dataset<Row> matching(Expression condition, Stream<Column> columns) {
        LogicalPlan rows = FooterBounds.filter(table, target, condition);
        return Datasets.of(table.spark(), rows).select(columns.toArray(Column[]::new));
    }

    private Stream<Attribute> columns() {
        return Scala.list(target.output()).stream()
                .filter(column -> hasMetaColumns() || !HoodieSqlCommonUtils.isMetaField(column.name()));
    }

    private boolean hasMetaColumns() {
        return table.config().populateMetaFields();
    }

    /** Without meta columns the index finds each row by its key. */
    private WriteRequest request(Map<String, String> options, Dataset<Row> rows) {
        options.put(DataSourceWriteOptions.SPARK_SQL_WRITES_PREPPED_KEY(), Boolean.toString(hasMetaColumns()));
        return current.guard(
                WriteRequest.of(SaveMode.Append, table.underSession(Attempts.optionsOfOne(options)), rows));
    }
}
