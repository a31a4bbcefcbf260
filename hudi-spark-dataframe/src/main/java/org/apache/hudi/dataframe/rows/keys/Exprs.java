package org.apache.hudi.dataframe.rows.keys;

import java.util.List;
import org.apache.hudi.dataframe.shim.Scala;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.Coalesce;
import org.apache.spark.sql.catalyst.expressions.Concat;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.unsafe.types.UTF8String;
import scala.Option;

/** Short forms of Spark's string expressions. */
final class Exprs {
    private Exprs() {}

    static Expression text(String constant) {
        return new Literal(UTF8String.fromString(constant), DataTypes.StringType);
    }

    static Expression castToText(Expression value) {
        return new Cast(value, DataTypes.StringType, Option.empty());
    }

    static Expression concat(List<Expression> parts) {
        if (parts.isEmpty()) {
            return text("");
        }
        return parts.size() == 1 ? parts.get(0) : new Concat(Scala.seq(parts));
    }

    static Expression orElse(Expression value, Expression ifNull) {
        return value.nullable() ? new Coalesce(Scala.seqOf(value, ifNull)) : value;
    }
}
