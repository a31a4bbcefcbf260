package org.apache.hudi.dataframe.entry.sql;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.hudi.dataframe.reasons.Refusal;
import org.apache.hudi.dataframe.shim.Catalyst;
import org.apache.hudi.dataframe.shim.Scala;
import org.apache.hudi.exception.HoodieException;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.CreateNamedStruct;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GetStructField;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.plans.logical.Assignment;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.hudi.HoodieSqlCommonUtils;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** Turns the assignments of a statement, which may name fields of structs, into values for whole columns. */
record Assignments(SqlTable table) {
    /** @param path the position of a field at each depth below the column */
    private record Assigned(List<Integer> path, Expression value) {
        Assigned below() {
            return new Assigned(path.subList(1, path.size()), value);
        }
    }

    /** Hudi's analyzer gives a name to each field that stands alone in an assignment. */
    static Expression unnamed(Expression part) {
        return part instanceof Alias named ? named.child() : part;
    }

    Map<ExprId, Expression> ofUpdate(List<Assignment> assignments) {
        Map<ExprId, Expression> values = new HashMap<>();
        byColumn(assignments)
                .forEach((column, assigned) -> values.put(column.exprId(), value(column.name(), column, assigned)));
        return values;
    }

    Map<ExprId, Expression> ofInsert(List<Assignment> assignments) {
        Map<ExprId, Expression> values = new HashMap<>();
        byColumn(assignments)
                .forEach((column, assigned) -> values.put(
                        column.exprId(), value(column.name(), new Literal(null, column.dataType()), assigned)));
        return values;
    }

    /** The new value of a column, which fails the statement for a row whose key it would change. */
    Expression keepingKey(Attribute column, Expression value) {
        Column checked = Catalyst.column(value);
        for (String field : table.catalog().primaryKeys()) {
            List<String> path = List.of(field.split("\\.", -1));
            if (!(Boolean) table.conf().resolver().apply(path.get(0), column.name())) {
                continue;
            }
            Column before = Catalyst.column(column);
            Column after = Catalyst.column(value);
            for (String part : path.subList(1, path.size())) {
                before = before.getField(part);
                after = after.getField(part);
            }
            Column refusal = RowRefusal.of(
                    Refusal.IDENTITY_ASSIGNED,
                    "Cannot change " + field + " of the row where it is ",
                    before,
                    ", since it is a key field. Delete the row and insert it again");
            checked = functions.when(after.eqNullSafe(before), checked).otherwise(refusal);
        }
        return Catalyst.expression(checked);
    }

    private static Map<Attribute, List<Assigned>> byColumn(List<Assignment> assignments) {
        Map<ExprId, Attribute> columns = new HashMap<>();
        Map<Attribute, List<Assigned>> assigned = new HashMap<>();
        for (Assignment assignment : assignments) {
            List<Integer> path = new ArrayList<>();
            Expression place = unnamed(assignment.key());
            for (; place instanceof GetStructField field; place = field.child()) {
                path.add(0, field.ordinal());
            }
            if (!(place instanceof Attribute column)) {
                throw refusal(unnamed(assignment.key()).sql()
                        + ": only a column or a field of a struct can be assigned. Assign the whole list or map");
            }
            if (HoodieSqlCommonUtils.isMetaField(column.name())) {
                throw new HoodieException(Refusal.IDENTITY_ASSIGNED.message(
                        "Cannot assign to " + column.name() + ": Hudi sets the meta columns itself"));
            }
            assigned.computeIfAbsent(columns.computeIfAbsent(column.exprId(), id -> column), first -> new ArrayList<>())
                    .add(new Assigned(path, assignment.value()));
        }
        return assigned;
    }

    /** A struct that is null becomes one whose other fields are null. */
    private Expression value(String name, Expression old, List<Assigned> assigned) {
        if (assigned.isEmpty()) {
            return old;
        }
        if (assigned.stream().anyMatch(one -> one.path().isEmpty())) {
            if (assigned.size() > 1) {
                throw refusal(name + " more than once, whole or in part. Keep one of the assignments");
            }
            return new AssignedValue(table.conf(), name, old.dataType())
                    .of(assigned.get(0).value());
        }
        List<Expression> fields = new ArrayList<>();
        StructField[] type = ((StructType) old.dataType()).fields();
        for (int i = 0; i < type.length; i++) {
            int position = i;
            List<Assigned> within = assigned.stream()
                    .filter(one -> one.path().get(0) == position)
                    .map(Assigned::below)
                    .toList();
            fields.add(Literal.create(type[i].name(), DataTypes.StringType));
            fields.add(value(name + "." + type[i].name(), Catalyst.field(old, i), within));
        }
        return new CreateNamedStruct(Scala.seq(fields));
    }

    private static HoodieException refusal(String whatAndCure) {
        return new HoodieException(
                Refusal.BAD_ASSIGNMENT.message("Cannot assign to " + whatAndCure + ". Nothing was written."));
    }
}
