package org.apache.hudi.dataframe.entry.sql;

import java.util.Arrays;
import java.util.List;
import org.apache.hudi.dataframe.rows.schema.WriterSchemaProjection;
import org.apache.hudi.dataframe.shim.Catalyst;
import org.apache.hudi.dataframe.shim.Scala;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.KnownNullable;
import org.apache.spark.sql.catalyst.expressions.objects.AssertNotNull;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import scala.Option;

/** Declares a query's columns with the nullability and metadata that a table gives them. */
final class Retyping {
    private Retyping() {}

    /** Columns go by position. A null fails the query where the type allows none. */
    static Dataset<Row> to(StructType type, Dataset<Row> rows) {
        List<Attribute> input = Catalyst.output(rows);
        Column[] columns = new Column[input.size()];
        Arrays.setAll(columns, i -> column(input.get(i), type.apply(i)));
        return rows.select(columns);
    }

    private static Column column(Attribute input, StructField field) {
        Expression value = input;
        if (!input.dataType().equals(field.dataType())) {
            value = Cast.canCast(input.dataType(), field.dataType())
                    ? new Cast(input, field.dataType(), Option.empty())
                    : WriterSchemaProjection.narrowed(input, field);
        }
        if (field.nullable() != value.nullable()) {
            value = field.nullable() ? new KnownNullable(value) : new AssertNotNull(value, Scala.seqOf(field.name()));
        }
        return Catalyst.column(value).as(field.name(), field.metadata());
    }
}
