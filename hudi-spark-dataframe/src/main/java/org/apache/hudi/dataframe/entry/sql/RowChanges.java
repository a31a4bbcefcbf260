package org.apache.hudi.dataframe.entry.sql;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.hudi.DataSourceWriteOptions;
import org.apache.hudi.dataframe.planning.WriteRequest;
import org.apache.hudi.dataframe.reasons.Refusal;
import org.apache.hudi.dataframe.shim.Catalyst;
import org.apache.hudi.dataframe.shim.Datasets;
import org.apache.hudi.dataframe.shim.LogicalPlans;
import org.apache.hudi.dataframe.shim.Scala;
import org.apache.hudi.exception.HoodieException;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SaveMode;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.plans.logical.Assignment;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.hudi.HoodieSqlCommonUtils;
import org.apache.spark.sql.hudi.command.DeleteHoodieTableCommand;
import org.apache.spark.sql.hudi.command.UpdateHoodieTableCommand;
import scala.Option;

/** The rows that an {@code UPDATE} or {@code DELETE} writes. Their meta columns say which stored row each one is. */
record RowChanges(SqlTable table, CurrentTable current, List<Attribute> analyzed, LogicalPlan target) {
    private static RowChanges of(SqlTable table, LogicalPlan analyzedTarget) {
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
        Map<ExprId, Expression> values = new HashMap<>();
        for (Assignment assignment : Scala.list(command.ut().assignments())) {
            Attribute column = current.assigned((Attribute) assignment.key(), target);
            if (HoodieSqlCommonUtils.isMetaField(column.name())) {
                throw new HoodieException(Refusal.IDENTITY_ASSIGNED.message(
                        "Cannot assign to " + column.name() + ": Hudi sets the meta columns itself"));
            }
            Expression value =
                    new AssignedValue(table.conf(), column).of(current.rebind(assignment.value(), analyzed, target));
            values.putIfAbsent(column.exprId(), keepingIdentity(column, value));
        }
        Option<Expression> condition = command.ut().condition();
        Stream<Column> updated = columns()
                .map(column -> Catalyst.column(values.getOrDefault(column.exprId(), column))
                        .as(column.name()));
        Dataset<Row> rows = matching(condition.getOrElse(Literal::TrueLiteral), updated);
        return request(
                Scala.javaMap(command.buildHoodieConfig(table.catalog())),
                table.aligned(rows.queryExecution().analyzed()));
    }

    private WriteRequest delete(DeleteHoodieTableCommand command, Expression condition) {
        List<String> key = List.of(table.catalog().primaryKeys());
        Stream<Attribute> needed = columns()
                .filter(column -> !hasMetaColumns()
                        || HoodieSqlCommonUtils.isMetaField(column.name())
                        || key.contains(column.name())
                        || condition.references().contains(column));
        return request(Scala.javaMap(command.config()), matching(condition, needed.map(Catalyst::column)));
    }

    /** Hudi refuses an assignment to a key or partition column, but not one to the struct that holds such a field. */
    private Expression keepingIdentity(Attribute column, Expression value) {
        Column checked = Catalyst.column(value);
        for (String field : Stream.of(
                        table.catalog().primaryKeys(), table.catalog().partitionFields())
                .flatMap(Arrays::stream)
                .filter(name -> name.startsWith(column.name() + "."))
                .toList()) {
            Column before = Catalyst.column(column);
            Column after = Catalyst.column(value);
            for (String part : field.substring(column.name().length() + 1).split("\\.", -1)) {
                before = before.getField(part);
                after = after.getField(part);
            }
            String refusal = "Cannot change " + field + ", a key or partition field, by UPDATE. Delete the row and"
                    + " insert it again. Nothing was written.";
            Expression failure = LogicalPlans.failure(Refusal.IDENTITY_ASSIGNED.message(refusal), value.dataType());
            checked = functions.when(after.eqNullSafe(before), checked).otherwise(Catalyst.column(failure));
        }
        return Catalyst.expression(checked);
    }

    private Dataset<Row> matching(Expression condition, Stream<Column> columns) {
        Filter rows = new Filter(current.rebind(condition, analyzed, target), target);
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
