package org.apache.hudi.dataframe.entry.sql;

import static org.apache.spark.sql.functions.lit;

import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.apache.hudi.common.model.HoodieRecord;
import org.apache.hudi.dataframe.plan.WritePlan;
import org.apache.hudi.dataframe.rows.schema.Columns;
import org.apache.hudi.dataframe.shim.Catalyst;
import org.apache.hudi.dataframe.shim.LogicalPlans;
import org.apache.hudi.dataframe.shim.Scala;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.hudi.HoodieSqlCommonUtils;
import org.apache.spark.sql.types.StructType;

/**
 * The table that a statement joins or moves rows of, in terms of its keys and partitions.
 *
 * @param plan its current rows, with the meta columns
 * @param write the plan of a write of its columns
 */
record Target(SqlTable table, LogicalPlan plan, WritePlan write) {
    /** The columns of a table, without the meta columns. */
    static List<Attribute> columns(LogicalPlan plan) {
        return Scala.list(plan.output()).stream()
                .filter(column -> !HoodieSqlCommonUtils.isMetaField(column.name()))
                .toList();
    }

    List<Attribute> columns() {
        return columns(plan);
    }

    StructType rowType() {
        return LogicalPlans.noRows(columns()).schema();
    }

    Optional<Attribute> column(String name) {
        return table.find(plan, name);
    }

    boolean globalIndex() {
        return write.scope() == WritePlan.Scope.TABLE;
    }

    /** Whether an index knows each key by itself, whatever its partition. */
    boolean indexesKeysAlone() {
        return globalIndex() || write.commit().keepsGlobalRecordIndex();
    }

    boolean hasKey() {
        return table.config().getRecordKeyFields().isPresent();
    }

    List<String> keyFields() {
        return List.of(table.config().getRecordKeyFields().orElse(new String[0]));
    }

    List<String> partitionFields() {
        return List.of(table.config().getPartitionFields().orElse(new String[0]));
    }

    /** Without nested fields. */
    List<Attribute> keyColumns() {
        return keyFields().stream().flatMap(name -> column(name).stream()).toList();
    }

    /** A nested field counts as the column that holds it. */
    List<Attribute> partitionColumns() {
        return partitionFields().stream()
                .flatMap(name -> column(name.split("\\.", -1)[0]).stream())
                .distinct()
                .toList();
    }

    Column storedKey() {
        return table.config().populateMetaFields()
                ? meta(HoodieRecord.RECORD_KEY_METADATA_FIELD)
                : key(column -> column);
    }

    Column storedPath() {
        return table.config().populateMetaFields()
                ? meta(HoodieRecord.PARTITION_PATH_METADATA_FIELD)
                : path(column -> column);
    }

    Column meta(String name) {
        return Catalyst.column(column(name).orElseThrow());
    }

    /** The partition path of a row with these values in the table's columns. */
    Column path(Function<Attribute, Expression> values) {
        List<Attribute> used = partitionColumns();
        return Catalyst.column(write.input()
                .keys()
                .partitionPath(name -> column(name).filter(used::contains).map(values)));
    }

    Column key(Function<Attribute, Expression> values) {
        return Catalyst.column(
                write.input().keys().recordKey(name -> column(name).map(values).orElseThrow()));
    }

    /** Finds the table's columns by name, in other rows that have them. */
    static Function<Attribute, Expression> columnsOf(Dataset<Row> rows) {
        Function<String, Optional<Expression>> byName = Columns.of(Catalyst.output(rows));
        return column -> byName.apply(column.name()).orElseThrow();
    }

    /** Whether one of these rows asks for its key to be deleted, as by {@code _hoodie_is_deleted}. */
    Column isDeleteMarker(Dataset<Row> rows) {
        return write.rules()
                .isDelete(Columns.of(Catalyst.output(rows)))
                .map(Catalyst::column)
                .orElse(lit(false));
    }
}
