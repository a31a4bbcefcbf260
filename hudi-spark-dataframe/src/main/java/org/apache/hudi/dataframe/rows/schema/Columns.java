package org.apache.hudi.dataframe.rows.schema;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.apache.hudi.dataframe.shim.Catalyst;
import org.apache.hudi.dataframe.shim.Scala;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.types.StructType;

/** Finds the columns that options name. */
public final class Columns {
    private Columns() {}

    /** The columns of a plan, by name. */
    public static Function<String, Optional<Expression>> of(List<Attribute> output) {
        Map<String, Expression> columns = new HashMap<>();
        output.forEach(column -> columns.put(column.name(), column));
        return name -> Optional.ofNullable(columns.get(name));
    }

    /** The columns of a row of this type, by name, bound to their position. */
    public static Function<String, Optional<Expression>> of(StructType row) {
        return name ->
                ordinal(row, name).map(i -> new BoundReference(i, row.apply(i).dataType(), true));
    }

    /** Takes some of the columns of a row, by name. */
    public static UnsafeProjection projection(StructType row, StructType wanted) {
        return UnsafeProjection.create(Scala.seq(Arrays.stream(wanted.fieldNames())
                .map(name -> of(row).apply(name).orElseThrow())
                .toList()));
    }

    /** A field named as Hudi names it: a column, then struct fields, with dots between them. */
    public static Optional<Expression> path(Function<String, Optional<Expression>> columns, String path) {
        String[] names = path.split("\\.", -1);
        Optional<Expression> field = columns.apply(names[0]);
        for (String name : Arrays.copyOfRange(names, 1, names.length)) {
            field = field.flatMap(parent -> parent.dataType() instanceof StructType struct
                    ? ordinal(struct, name).map(i -> Catalyst.field(parent, i))
                    : Optional.empty());
        }
        return field;
    }

    private static Optional<Integer> ordinal(StructType struct, String name) {
        return struct.getFieldIndex(name).isDefined() ? Optional.of(struct.fieldIndex(name)) : Optional.empty();
    }
}
